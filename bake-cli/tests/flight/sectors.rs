//! Rooms, their openings, and routes through them.

use std::collections::{BTreeMap, BTreeSet};

use navbake_cli::scene::{Marker, ObstacleKind};
use navbake_runtime::{Doors, PathRequest, PathfindingObstacle, SectorId, World};

use crate::build::{Point, agents, bake, cuboid, options, pierced, scene_of, tagged, wide};
use crate::checks::{Expected, free_point, request};
use crate::edits::Edits;
use crate::house::{self, id, spot, trip};
use crate::levels::RandomLevel;
use crate::seeds::{Outcomes, for_seeds_and};

fn name(sector: SectorId) -> &'static str {
    house::map().sector_info(sector).unwrap().name
}

fn neighbours(world: &World, of: &str) -> BTreeSet<&'static str> {
    let sector = world.map().sector(of).unwrap();
    world
        .neighbours(Default::default(), sector)
        .iter()
        .map(|opening| name(opening.other_side(sector)))
        .collect()
}

fn route(world: &World, request: &PathRequest) -> Option<Vec<(&'static str, Option<&'static str>)>> {
    let door = |door| house::map().obstacle_info(door).unwrap().name;
    Some(world.sector_route(request)?.iter().map(|step| (name(step.sector), step.door.map(door))).collect())
}

#[test]
fn each_room_of_the_house_is_its_own_sector_and_volumes_name_them() {
    let world = house::world();
    for room in ["Hall", "Kitchen", "LivingRoom", "Vault", "Landing", "MainBedroom"] {
        assert_eq!(world.sector_at(spot(&format!("{room}Spot"))).map(name), Some(room));
    }
    let sectors: BTreeSet<_> =
        world.map().markers().map(|marker| world.sector_at(marker.position).unwrap()).collect();
    assert_eq!(sectors.len(), world.map().markers().len());
    assert_eq!(world.map().sectors().filter(|sector| !sector.outdoors).count(), 8);
    assert_eq!(world.sector_at([2.0, 0.0, 4.0]).map(name), Some("Kitchen"), "a point on the floor");
    assert_eq!(
        world.sector_at([2.95, 0.9, 2.6]).filter(|&sector| name(sector) != "Kitchen"),
        None,
        "in the fridge"
    );
    assert_eq!(world.sector_at([9.0, 0.3, 11.0]), None, "in the crate");
}

#[test]
fn an_opening_knows_its_door_its_place_and_who_fits() {
    let (map, [small, large]) = (house::map(), agents(house::map()).try_into().unwrap());
    for (door, middle) in
        [("Front", [5.0, 1.1, 7.9]), ("KitchenDoor", [3.5, 1.1, 5.55]), ("BathroomDoor", [3.5, 3.8, 2.05])]
    {
        let openings: Vec<_> = map.openings().filter(|opening| opening.door == Some(id(door))).collect();
        let [opening] = openings[..] else { panic!("{door} has the openings {openings:?}") };
        assert!(wide(opening.position).distance(wide(middle)) < 0.3, "{opening:?}");
        assert!((opening.size[1] - 2.2).abs() < 0.35, "{opening:?}");
        assert!(opening.fits(small) && !opening.fits(large), "{opening:?}");
    }
}

#[test]
fn neighbours_and_routes_follow_the_doors() {
    let mut world = house::world();
    assert_eq!(neighbours(&world, "Hall"), ["Landing", "LivingRoom"].into());
    assert_eq!(route(&world, &trip("KitchenSpot", "MainBedroomSpot")), None);
    let expected = [
        ("Kitchen", None),
        ("Hall", Some("KitchenDoor")),
        ("Landing", None),
        ("MainBedroom", Some("MainBedroomDoor")),
    ];
    assert_eq!(route(&world, &trip("KitchenSpot", "MainBedroomSpot").doors(Doors::all())).unwrap(), expected);
    world.open(id("KitchenDoor")).unwrap();
    assert_eq!(neighbours(&world, "Hall"), ["Kitchen", "Landing", "LivingRoom"].into());
    world.add(PathfindingObstacle::cuboid([0.2, 2.5, 1.6]).at([6.5, 1.2, 7.15])).unwrap();
    assert_eq!(neighbours(&world, "Hall"), ["Kitchen", "Landing"].into());
    assert_eq!(route(&world, &trip("HallSpot", "HallSpot")).unwrap(), [("Hall", None)]);
}

#[test]
fn a_wall_that_cuts_a_room_in_two_cuts_its_routes() {
    let mut world = house::world();
    let wall = world.add(PathfindingObstacle::cuboid([3.6, 2.7, 0.1]).at([8.2, 1.25, 6.0])).unwrap();
    assert_eq!(route(&world, &trip("HallSpot", "LivingRoomSpot")), None);
    assert_eq!(world.sector_at(spot("LivingRoomSpot")).map(name), Some("LivingRoom"));
    world.remove(wall).unwrap();
    assert_eq!(route(&world, &trip("HallSpot", "LivingRoomSpot")).unwrap().len(), 2);
}

#[test]
fn a_hole_joins_two_rooms_until_it_is_mended() {
    let (mut world, middle) = (house::world(), [3.5, 1.2, 1.1]);
    let hole = world.carve(PathfindingObstacle::cuboid([1.0, 1.2, 1.2]).at(middle)).unwrap();
    assert_eq!(neighbours(&world, "Vault"), ["Hall"].into());
    assert!(neighbours(&world, "Hall").contains("Vault"));
    assert_eq!(route(&world, &trip("HallSpot", "VaultSpot")).unwrap(), [("Hall", None), ("Vault", None)]);
    for x in [3.35, 3.45, 3.5, 3.55, 3.65] {
        assert!(matches!(world.sector_at([x, 1.2, 1.1]).map(name), Some("Hall" | "Vault")), "at x = {x}");
    }
    world.remove(hole).unwrap();
    assert!(neighbours(&world, "Vault").is_empty() && !world.is_reachable(&trip("HallSpot", "VaultSpot")));
}

#[test]
fn a_sealed_space_is_a_pocket_if_it_is_thin_or_no_marker_is_in_it() {
    let (room, slot) = (cuboid([0.0; 3], [3.0; 3]), cuboid([4.0, 0.0, 0.0], [4.4, 3.0, 3.0]));
    let mut scene = scene_of([room, slot].concat());
    let mut sectors = |marker: Option<Point>| {
        scene.markers =
            Vec::from_iter(marker.map(|position| Marker { name: "Spot".into(), position, is_start: false }));
        let world = World::new(&bake(&scene, &options(0.1, None, &[0.0])));
        [[1.5; 3], [4.2, 1.5, 1.5]].map(|point| world.sector_at(point).is_some())
    };
    assert_eq!(sectors(None), [true, false]);
    assert_eq!(sectors(Some([1.5; 3])), [true, false]);
    assert_eq!(sectors(Some([-1.0; 3])), [false, false]);
}

#[test]
fn the_gap_between_two_doors_in_a_row_links_the_rooms() {
    let doorway = [[0.0, 0.0, 1.5], [0.0, 2.0, 2.5]];
    let wall = pierced([[4.0, 0.0, 0.0], [5.0, 3.0, 4.0]], 0, doorway);
    let mut scene = scene_of([cuboid([0.0; 3], [9.0, 3.0, 4.0]), wall].concat());
    for (name, x) in [("Screen", 4.22), ("Front", 4.62)] {
        let leaf = cuboid([x, 0.0, 1.5], [x + 0.05, 2.0, 2.5]);
        scene.obstacles.push(tagged(name, ObstacleKind::Door, leaf, Vec::new()));
    }
    let mut world = World::new(&bake(&scene, &options(0.1, None, &[0.2])));
    ["Screen", "Front"].into_iter().for_each(|name| world.open(world.map().obstacle(name).unwrap()).unwrap());
    let [near, gap, far] = [2.0, 4.45, 7.0].map(|x| world.sector_at([x, 1.0, 2.0]).unwrap());
    assert!(near != far && [near, far].contains(&gap));
    let openings = world.neighbours(Default::default(), near);
    assert_eq!(Vec::from_iter(openings.iter().map(|opening| opening.other_side(near))), [far]);
}

#[test]
fn open_space_near_the_ground_is_cut_to_a_bounded_size() {
    let map = bake(&scene_of(cuboid([-60.0, 0.0, -60.0], [60.0, 0.0, 60.0])), &options(0.25, None, &[0.0]));
    let world = World::new(&map);
    for (x, z) in (-5..=5).flat_map(|x| (-5..=5).map(move |z| (x, z))) {
        let sector = world.sector_at([x as f32 * 11.0, 1.0, z as f32 * 11.0]).unwrap();
        let [min, max] = map.sector_info(sector).unwrap().bounds;
        assert!(max[0] - min[0] <= 48.0 && max[2] - min[2] <= 48.0, "{min:?} to {max:?}");
    }
}

#[test]
fn every_free_voxel_outside_a_pocket_has_a_sector_and_openings_join_them() {
    let mut pockets = Outcomes::default();
    for_seeds_and(10, &[546], |rng| {
        let mut level = RandomLevel::small(rng);
        level.scene.obstacles.retain(|obstacle| obstacle.part.name.starts_with("Leaf"));
        let world = World::new(&level.bake());
        let (map, expected) = (world.map(), Expected::for_each_agent(&level, &world).remove(0));
        let sector_at = |voxel: glam::IVec3| world.sector_at(level.metres(voxel.as_dvec3() + 0.5));
        let (mut is_pocket, mut touching) = (BTreeMap::new(), BTreeSet::new());
        for (voxel, label) in expected.components.iter().filter(|&(_, label)| label != 0) {
            let sector = sector_at(voxel);
            assert_eq!(*is_pocket.entry(label).or_insert(sector.is_none()), sector.is_none(), "at {voxel}");
            let free = glam::IVec3::AXES
                .into_iter()
                .map(|step| voxel + step)
                .filter(|&next| expected.blocked.get(next) == Some(false));
            touching
                .extend(free.filter_map(sector_at).zip(sector.into_iter().cycle()).filter(|(a, b)| a != b));
        }
        is_pocket.values().for_each(|&is_pocket| _ = pockets.note(is_pocket));
        for (a, b) in touching {
            assert!(
                map.openings_of(a).any(|opening| opening.other_side(a) == b),
                "no opening joins {a:?} and {b:?}"
            );
        }
        for sector in map.sectors() {
            assert_eq!(world.sector_at(sector.inside), Some(sector.id), "{sector:?}");
            assert_eq!(map.sector(sector.name), Some(sector.id));
        }
    });
    pockets.assert_both(5);
}

#[test]
fn a_route_exists_when_a_path_does_and_steps_between_neighbours() {
    let mut long = Outcomes::default();
    for_seeds_and(20, &[258, 516], |rng| {
        let level = RandomLevel::small(rng);
        let mut edits = Edits::new(&level, &level.bake());
        (0..rng.u8(..10)).for_each(|_| edits.step(rng));
        let world = &edits.world;
        for agent in agents(world.map()).repeat(20) {
            let [Some(from), Some(to)] = [(); 2].map(|()| free_point(&level, world, agent, rng)) else {
                continue;
            };
            let (request, ends) = (request(agent, from, to), [from, to].map(|end| world.sector_at(end)));
            let route = world.sector_route(&request);
            assert_eq!(route.is_some(), world.is_reachable(&request));
            let Some(route) = route.filter(|_| !ends.contains(&None)) else { continue };
            assert_eq!(
                [route.first(), route.last()].map(|step| step.map(|step| step.sector)),
                ends,
                "{request:?}"
            );
            long.note(route.len() > 1);
            for (here, next) in route.iter().zip(&route[1..]).map(|(a, b)| (a.sector, b.sector)) {
                let openings = world.neighbours(agent, here);
                assert!(
                    openings.iter().any(|opening| opening.other_side(here) == next),
                    "{request:?}: {route:?}"
                );
            }
        }
    });
    long.assert_both(30);
}
