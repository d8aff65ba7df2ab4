//! The stored walker's floors and leaps. Only add to this file.

use navbake_runtime::*;

use super::{LAWN, centimetres, maps, path, request, taken};

fn floor(world: &World, [x, z]: [f32; 2]) -> Option<f32> {
    world.floor(world.map().agent("guard").unwrap(), [x, 3.0, z]).map(centimetres)
}

#[test]
fn its_floors_have_their_true_heights() {
    for map in maps() {
        let world = World::new(&map);
        let (lawn, road, terrace, ramp) = ([3.0, 6.0], [3.0, 9.1], [14.0, 1.5], [7.0, 1.0]);
        assert_eq!(
            [lawn, road, terrace, ramp].map(|at| floor(&world, at)),
            [LAWN, 0.05, 2.03, 0.53].map(Some)
        );
        assert_eq!(floor(&world, [2.0, 2.0]), None, "the roof is `nofloor`");
    }
}

/// Ground that is built again takes its heights and its `nofloor` from the stored facets.
#[test]
fn its_floors_stay_true_beside_a_change() {
    for map in maps() {
        let mut world = World::new(&map);
        for at in [[7.0, 0.5, 2.6], [1.0, 3.0, 1.0]] {
            world.add(PathfindingObstacle::sphere(0.2).at(at)).unwrap();
        }
        assert_eq!([[7.0, 1.0], [8.0, 3.0]].map(|at| floor(&world, at)), [0.53, LAWN].map(Some));
        assert_eq!(floor(&world, [2.0, 2.0]), None);
    }
}

#[test]
fn a_path_and_a_field_cross_its_chunks() {
    for map in maps() {
        let (world, guard, mut field) = (World::new(&map), map.agent("guard").unwrap(), Field::new());
        let (from, to) = ([3.0, LAWN, 7.9], [13.0, LAWN, 7.9]);
        let across = PathRequest::new(guard, from, [15.0, LAWN, 7.1]);
        let length = path(&world, &across).unwrap().length();
        assert!((12.0..12.6).contains(&length), "{length}");
        field.run(&world, &FieldRequest::new(guard, Metric::Metres), &[from]).unwrap();
        let metres = field.at(&world, to).distance().unwrap();
        assert!((9.8..10.5).contains(&metres), "{metres}");
        assert_eq!(field.at(&world, map.marker("Lookout").unwrap()), Reading::CutOff);
    }
}

#[test]
fn it_has_its_drops_climbs_and_jumps() {
    for map in maps() {
        let world = World::new(&map);
        for (kind, ends) in
            [("drop", ["Lookout", "Spawn"]), ("climb", ["Spawn", "Step"]), ("jump", ["Lookout", "Perch"])]
        {
            assert_eq!(taken(&world, "guard", ends, &[]), None);
            assert_eq!(taken(&world, "guard", ends, &[kind]).as_deref(), Some(kind));
        }
        assert_eq!(taken(&world, "guard", ["Spawn", "Lookout"], &["climb"]), None, "it is too high");
    }
}

#[test]
fn its_leaps_follow_a_change() {
    for map in maps() {
        let mut world = World::new(&map);
        let jump = request(&map, "guard", "Lookout", "Perch").may_use(Traversals::only(["jump"]));
        let fence = world.add(PathfindingObstacle::cuboid([7.0, 5.0, 0.2]).at([14.0, 2.5, 3.6])).unwrap();
        assert_eq!(path(&world, &jump), None);
        world.remove(fence).unwrap();
        assert!(path(&world, &jump).is_some());
    }
}

#[test]
fn a_walker_goes_round_the_open_gate() {
    for map in maps() {
        let mut world = World::new(&map);
        let past = PathRequest::new(map.agent("guard").unwrap(), [0.8, LAWN, 3.2], [2.2, LAWN, 3.2]);
        let closed = path(&world, &past).unwrap().length();
        world.open(map.obstacle("Gate").unwrap()).unwrap();
        let open = path(&world, &past).unwrap().length();
        assert!(closed < 1.5 && (2.0..3.5).contains(&open), "{closed} {open}");
    }
}
