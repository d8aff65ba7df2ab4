//! What the stored maps hold, and what they answer. Only add to this file.

use navbake_runtime::*;

use super::{below, maps, request, way};

#[test]
fn it_has_its_settings_agents_and_names() {
    for map in maps() {
        assert_eq!((map.format_version(), map.voxel_size()), (1, 0.2));
        assert_eq!(map.bounds(), [[-12.8, -6.4, -6.4], [19.2, 12.8, 19.2]]);
        let body = |walker: Walker| [walker.height, walker.step, walker.slope, walker.cell_size];
        let agents: Vec<_> =
            map.agents().map(|agent| (agent.name, agent.radius, agent.walker.map(body))).collect();
        assert_eq!(agents, [("drone", 0.1, None), ("guard", 0.1, Some([1.6, 0.4, 45.0, 0.2]))]);
        let count = |kind| map.obstacles().filter(|obstacle| obstacle.kind == kind).count();
        assert_eq!([ObstacleKind::Door, ObstacleKind::Window, ObstacleKind::Prop].map(count), [5, 9, 3]);
        assert_eq!(
            map.obstacle_info(map.obstacle("Crate").unwrap()).unwrap().pose.position,
            [9.0, -0.15, 11.0]
        );
        assert_eq!((map.markers().len(), map.marker("Spawn")), (9, Some([5.0, 1.05, 12.5])));
    }
}

#[test]
fn it_has_its_rooms_and_their_links() {
    for map in maps() {
        let (world, name) = (World::new(&map), |sector| map.sector_info(sector).unwrap().name);
        assert_eq!((map.sectors().len(), map.openings().len()), (12, 20));
        let room = |marker| name(world.sector_at(map.marker(marker).unwrap()).unwrap());
        let markers = ["Spawn", "HallSpot", "KitchenSpot", "VaultSpot", "BathroomSpot"];
        assert_eq!(markers.map(room), ["outdoors-3", "Hall", "Kitchen", "Vault", "room-1"]);
        assert_eq!(world.sector_at([5.0, 5.8, 4.0]), None, "the attic is a pocket");
        let kitchen = map.sector_info(map.sector("Kitchen").unwrap()).unwrap();
        assert!(kitchen.named && !kitchen.outdoors && (kitchen.volume - 30.3).abs() < 0.1, "{kitchen:?}");
        let guard = map.agent("guard").unwrap();
        let links = map
            .openings_of(kitchen.id)
            .map(|link| (name(link.other_side(kitchen.id)), link.door, link.fits(guard)));
        let mut links: Vec<_> = links.collect();
        links.sort_by_key(|link| link.0);
        assert_eq!(
            links,
            [
                ("Hall", map.obstacle("KitchenDoor"), true),
                ("outdoors-3", map.obstacle("KitchenWindow"), false)
            ]
        );
    }
}

#[test]
fn its_walls_and_doors_stand() {
    for map in maps() {
        let (mut world, front) = (World::new(&map), map.obstacle("Front").unwrap());
        assert_eq!(below(&world, [5.0, 1.05, 12.5]), (0.0, None));
        assert_eq!(below(&world, [9.0, 3.0, 11.0]), (1.0, map.obstacle("Crate")));
        assert_eq!(world.ray_cast([5.0, 1.05, 12.5], [5.0, 1.05, 0.0]).unwrap().obstacle, Some(front));
        let to_hall = request(&map, "drone", "Spawn", "HallSpot");
        assert_eq!(way(&world, &to_hall), None);
        world.open(front).unwrap();
        let (length, _) = way(&world, &to_hall).unwrap();
        assert!((8.5..9.5).contains(&length), "{length}");
        assert_eq!(way(&world, &request(&map, "drone", "Spawn", "VaultSpot").doors(Doors::all())), None);
    }
}

#[test]
fn both_agents_find_their_way_through_doors() {
    for map in maps() {
        let through = |agent, to| {
            way(&World::new(&map), &request(&map, agent, "Spawn", to).doors(Doors::all())).unwrap()
        };
        let (length, doors) = through("drone", "KitchenSpot");
        assert!((9.5..12.0).contains(&length) && doors == ["Front", "KitchenDoor"], "{length} {doors:?}");
        let (length, doors) = through("guard", "BathroomSpot");
        assert!((15.0..19.0).contains(&length) && doors == ["Front", "BathroomDoor"], "{length} {doors:?}");
    }
}

#[test]
fn a_field_climbs_its_stairs() {
    for map in maps() {
        let (world, mut field) = (World::new(&map), Field::new());
        let steps = FieldRequest::new(map.agent("guard").unwrap(), Metric::Steps);
        field.run(&world, &steps, &[map.marker("HallSpot").unwrap()]).unwrap();
        let readings = ["LandingSpot", "LivingRoomSpot", "KitchenSpot"]
            .map(|at| field.at(&world, map.marker(at).unwrap()));
        assert_eq!(readings, [Reading::Distance(59.0), Reading::Distance(32.0), Reading::CutOff]);
    }
}

/// A change is built by today's kernels from the stored solids, and must fit the stored cells around it.
#[test]
fn it_can_still_be_changed_in_play() {
    for map in maps() {
        let mut world = World::new(&map);
        for agent in ["drone", "guard"] {
            let next_door = request(&map, agent, "HallSpot", "LivingRoomSpot");
            assert!(way(&world, &next_door).is_some());
            let plug = world.add(PathfindingObstacle::cuboid([0.4, 2.6, 1.4]).at([6.5, 1.2, 7.15])).unwrap();
            assert_eq!(way(&world, &next_door), None);
            world.remove(plug).unwrap();
            assert!(way(&world, &next_door).is_some());
        }
    }
}
