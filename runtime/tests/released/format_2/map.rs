//! The stored maps' settings, solids, doors and rooms. Only add to this file.

use navbake_runtime::*;

use super::{LAWN, centimetres, maps, path, request, top};

#[test]
fn it_has_its_settings_agents_and_names() {
    for map in maps() {
        assert_eq!((map.format_version(), map.voxel_size()), (2, 0.1));
        assert_eq!(map.bounds(), [[-3.2; 3], [19.2, 6.4, 12.8]]);
        let body = |it: Walker| [it.height, it.step, it.slope, it.cell_size, it.drop, it.climb, it.jump];
        let agents: Vec<_> =
            map.agents().map(|agent| (agent.name, agent.radius, agent.walker.map(body))).collect();
        assert_eq!(
            agents,
            [("drone", 0.15, None), ("guard", 0.25, Some([1.8, 0.3, 45.0, 0.1, 2.5, 1.2, 1.5]))]
        );
        let count = |kind| map.obstacles().filter(|obstacle| obstacle.kind == kind).count();
        assert_eq!([ObstacleKind::Door, ObstacleKind::Window, ObstacleKind::Prop].map(count), [1, 1, 3]);
        assert_eq!(map.obstacle_info(map.obstacle("Leaf").unwrap()).unwrap().name, "Gate", "a second name");
        assert_eq!((map.markers().len(), map.marker("Perch")), (5, Some([14.5, 2.5, 5.2])));
    }
}

#[test]
fn play_starts_at_its_spawn() {
    for map in maps() {
        let [drone, guard] =
            ["drone", "guard"].map(|name| map.main_region(map.agent(name).unwrap()).unwrap());
        assert_eq!([drone.source, guard.source], [MainSource::Marker("Spawn"); 2]);
        assert_eq!([drone.point, guard.point.map(centimetres)], [[2.0, 0.5, 6.5], [2.0, LAWN, 6.5]]);
        assert!((80.0..160.0).contains(&guard.floor_area) && guard.floor_share > Some(0.7), "{guard:?}");
    }
}

#[test]
fn it_has_its_rooms_and_their_links() {
    for map in maps() {
        let (world, name) = (World::new(&map), |sector| map.sector_info(sector).unwrap().name);
        assert_eq!((map.sectors().len(), map.openings().len()), (3, 3));
        // No wall parts the first two, so only the labels tell them apart.
        let rooms = [1.3, 1.8, 4.5].map(|z| name(world.sector_at([1.0, 1.0, z]).unwrap()));
        assert_eq!(rooms, ["Nook", "Hut", "outdoors-1"]);
        let (hut, guard) = (map.sector("Hut").unwrap(), map.agent("guard").unwrap());
        let links: Vec<_> = map
            .openings_of(hut)
            .map(|link| (name(link.other_side(hut)), link.door, link.fits(guard)))
            .collect();
        let (gate, pane) = (map.obstacle("Gate"), map.obstacle("Pane"));
        for link in [("Nook", None, true), ("outdoors-1", gate, true), ("outdoors-1", pane, false)] {
            assert!(links.contains(&link), "{links:?}");
        }
    }
}

#[test]
fn its_solids_and_props_stand() {
    for map in maps() {
        let world = World::new(&map);
        let (lawn, terrace, ledge) = ([3.0, 6.0], [14.0, 1.5], [15.0, 9.0]);
        assert_eq!([lawn, terrace, ledge].map(|at| top(&world, at)), [(0.1, None), (2.1, None), (1.0, None)]);
        assert_eq!(top(&world, [10.0, 7.0]), (1.1, map.obstacle("Crate")));
        assert_eq!(top(&world, [5.3, 3.3]), (1.0, map.obstacle("Barrel")));
    }
}

#[test]
fn its_gate_bars_both_agents_and_swings_inward() {
    for map in maps() {
        let (mut world, gate) = (World::new(&map), map.obstacle("Gate").unwrap());
        let trips = ["drone", "guard"].map(|agent| request(&map, agent, "Spawn", "Inside"));
        for trip in &trips {
            assert_eq!(path(&world, trip), None);
            let path = path(&world, &trip.clone().doors(Doors::only([gate]))).unwrap();
            assert!(path.waypoints().iter().any(|waypoint| waypoint.door == Some(gate)), "{path:?}");
        }
        world.open(gate).unwrap();
        for trip in &trips {
            let length = path(&world, trip).unwrap().length();
            assert!((4.25..4.8).contains(&length), "{length}");
        }
        assert_eq!(world.ray_cast([3.0, 1.0, 3.0], [0.5, 1.0, 3.0]).unwrap().obstacle, Some(gate));
    }
}

/// A change is built by today's kernels from the stored solids, and must fit the stored cells and chunks around it.
#[test]
fn it_can_still_be_changed_in_play() {
    for map in maps() {
        let mut world = World::new(&map);
        world.open(map.obstacle("Gate").unwrap()).unwrap();
        for agent in ["drone", "guard"] {
            let trip = request(&map, agent, "Spawn", "Inside");
            let plug = world.add(PathfindingObstacle::cuboid([2.0, 2.6, 0.4]).at([2.0, 1.2, 4.1])).unwrap();
            assert_eq!(path(&world, &trip), None);
            world.remove(plug).unwrap();
            assert!(path(&world, &trip).is_some());
        }
    }
}
