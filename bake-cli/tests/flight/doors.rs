//! Doors that are opened, and doors that an agent may open on its way.

use navbake_cli::scene::ObstacleKind::Door;
use navbake_runtime::{Change, DoorState, Doors, ObstacleKind, Path, Status, World};

use crate::build::{agents, bake, cuboid, options, pierced, scene_of, tagged};
use crate::checks::{find, free_point, points, request};
use crate::edits::Edits;
use crate::house::{self, id, trip};
use crate::levels::RandomLevel;
use crate::seeds::{Outcomes, for_seeds};

fn door_names(path: &Path) -> Vec<&'static str> {
    let doors = path.waypoints().iter().filter_map(|waypoint| waypoint.door);
    doors.map(|door| house::map().obstacle_info(door).unwrap().name).collect()
}

#[test]
fn opening_a_door_frees_its_opening_and_blocks_where_the_leaf_stands() {
    let mut world = house::world();
    let leaf =
        house::import(&navbake_scenes::house()).obstacles.into_iter().find(|it| it.part.name == "Front");
    let [min, max] = navbake_cli::scene::bounds_of(&leaf.unwrap().open).unwrap();
    let (opening, swung) = ([5.0, 1.1, 7.9], std::array::from_fn(|axis| min[axis].midpoint(max[axis])));
    let state = |world: &World| {
        let [opening, swung] = [opening, swung].map(|point| world.is_free(Default::default(), point));
        (
            world.door_state(id("Front")).unwrap(),
            opening,
            swung,
            world.is_reachable(&trip("Spawn", "HallSpot")),
        )
    };
    assert_eq!(state(&world), (DoorState::Closed, false, true, false));
    world.open(id("Front")).unwrap();
    assert_eq!(state(&world), (DoorState::Open, true, false, true));
    world.close(id("Front")).unwrap();
    assert_eq!(state(&world), (DoorState::Closed, false, true, false));
    world.remove(id("Front")).unwrap();
    assert_eq!(state(&world), (DoorState::Destroyed, true, true, true));
}

#[test]
fn waypoints_name_the_closed_doors_in_order() {
    let (mut world, request) = (house::world(), trip("Spawn", "BathroomSpot").doors(Doors::all()));
    assert_eq!(door_names(&find(&world, &request).1), ["Front", "BathroomDoor"]);
    world.open(id("Front")).unwrap();
    assert_eq!(door_names(&find(&world, &request).1), ["BathroomDoor"]);
}

#[test]
fn an_agent_opens_only_the_doors_that_it_may() {
    let world = house::world();
    let through = |names: &[&str]| {
        let doors = Doors::only(names.iter().map(|name| id(name)));
        let (status, path) = find(&world, &trip("Spawn", "KitchenSpot").doors(doors));
        (status == Status::Found).then(|| door_names(&path))
    };
    assert_eq!(through(&["Front"]), None);
    assert_eq!(through(&["KitchenDoor", "Crate"]), None);
    assert_eq!(through(&["KitchenDoor", "Front"]), Some(vec!["Front", "KitchenDoor"]));
    assert_eq!(through(&["KitchenWindow"]), Some(vec!["KitchenWindow"]));
    let (_, path) = find(&world, &trip("Spawn", "KitchenSpot").doors(Doors::all()));
    assert_eq!(door_names(&path), ["Front", "KitchenDoor"], "all doors are not all windows");
}

#[test]
fn a_path_through_the_house_can_be_flown_by_opening_each_door_at_its_waypoint() {
    let markers: Vec<_> =
        house::map().markers().map(|marker| marker.name).filter(|&name| name != "VaultSpot").collect();
    for (from, to) in markers.iter().flat_map(|from| markers.iter().map(move |to| (from, to))) {
        let mut world = house::world();
        let (status, path) = find(&world, &trip(from, to).doors(Doors::all()));
        assert_eq!(status, Status::Found, "{from} to {to}");
        for pair in path.waypoints().windows(2) {
            pair[0].door.into_iter().for_each(|door| world.open(door).unwrap());
            assert!(
                world.line_of_sight(Default::default(), pair[0].position, pair[1].position),
                "{from} to {to}: {pair:?}"
            );
            assert!(world.is_path_clear(&path));
        }
    }
}

/// Two rooms, joined by a hole from 2 to 4 along z.
fn rooms_with(leaves: Vec<navbake_cli::scene::Obstacle>, radii: &[f32]) -> World {
    let wall = pierced([[5.0, -1.0, -1.0], [5.2, 6.0, 7.0]], 0, [[0.0, 1.0, 2.0], [0.0, 3.0, 4.0]]);
    let mut scene = scene_of([wall, cuboid([0.0; 3], [10.0, 5.0, 6.0])].concat());
    scene.obstacles = leaves;
    World::new(&bake(&scene, &options(0.1, Some([[0.0; 3], [10.0, 5.0, 6.0]]), radii)))
}

#[test]
fn a_path_says_when_its_only_way_meets_the_swing_of_its_door() {
    let (closed, aside) =
        (cuboid([5.0, 1.0, 2.0], [5.2, 3.0, 4.0]), cuboid([5.2, 1.0, 1.8], [7.2, 3.0, 2.0]));
    let across = cuboid([6.5, 0.0, 0.0], [6.7, 5.0, 6.0]);
    for (open, meets) in [(aside, false), (across, true)] {
        let world = rooms_with(vec![tagged("Door", Door, closed.clone(), open)], &[0.2]);
        let request = request(Default::default(), [2.0, 2.0, 3.0], [8.5, 2.0, 3.0]).doors(Doors::all());
        let (status, path) = find(&world, &request);
        assert_eq!((status, path.meets_swing()), (Status::Found, meets));
    }
}

#[test]
fn an_agent_that_needs_both_leaves_fits_a_double_door() {
    let leaf = |name, z: f32| tagged(name, Door, cuboid([5.0, 1.0, z], [5.2, 3.0, z + 1.0]), Vec::new());
    let world = rooms_with(vec![leaf("Left", 2.0), leaf("Right", 3.0)], &[0.7, 1.1]);
    let (agents, doors) = (agents(world.map()), world.map().openings().filter(|it| it.door.is_some()));
    let fits: Vec<_> = doors.map(|opening| [opening.fits(agents[0]), opening.fits(agents[1])]).collect();
    assert_eq!(fits, [[true, false]; 2]);
}

#[test]
fn doors_that_may_be_opened_connect_as_if_they_were_gone() {
    let (mut found, mut named) = (Outcomes::default(), Outcomes::default());
    for_seeds(30, |rng| {
        let level = RandomLevel::small(rng);
        let mut edits = Edits::new(&level, &level.bake());
        (0..rng.u8(..5)).for_each(|_| edits.step(rng));
        let (world, is_all) = (&edits.world, rng.bool());
        let closed =
            world.map().obstacles().filter(|door| world.door_state(door.id) == Some(DoorState::Closed));
        let allowed =
            closed.filter(|door| if is_all { door.kind == ObstacleKind::Door } else { rng.u8(..4) > 0 });
        let allowed: Vec<_> = allowed.map(|door| door.id).collect();
        let doors = if is_all { Doors::all() } else { Doors::only(allowed.clone()) };
        let mut without = world.clone();
        without.apply(allowed.iter().map(|&door| Change::Remove(door))).unwrap();
        for agent in agents(world.map()).repeat(25) {
            let [Some(from), Some(to)] = [(); 2].map(|()| free_point(&level, world, agent, rng)) else {
                continue;
            };
            let (plain, mut flown) = (request(agent, from, to), world.clone());
            let request = plain.clone().doors(doors.clone()).turn_radius(rng.f32() - 0.5);
            let (status, path) = find(world, &request);
            let is_found = found.note(status == Status::Found);
            assert_eq!(
                [world.is_reachable(&request), without.is_reachable(&plain)],
                [is_found; 2],
                "{request:?}"
            );
            assert_eq!(world.is_path_clear(&path), is_found);
            named.note(path.waypoints().iter().any(|waypoint| waypoint.door.is_some()));
            for (waypoint, next) in path.waypoints().iter().zip(points(&path).into_iter().skip(1)) {
                if let Some(door) = waypoint.door {
                    assert!(allowed.contains(&door));
                    _ = flown.remove(door);
                }
                assert!(flown.line_of_sight(agent, waypoint.position, next), "{request:?} gave {path:?}");
            }
        }
    });
    found.assert_both(100);
    named.assert_both(50);
}
