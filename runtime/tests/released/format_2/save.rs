//! What the saved world holds: one change of every kind. Only add to this file.

use navbake_runtime::*;

use super::{LAWN, SAVE, is_in, maps, path, request, taken, top};

fn worlds() -> impl Iterator<Item = World> {
    maps().into_iter().map(|map| {
        let restored = World::restore(&map, SAVE).unwrap();
        assert!(restored.missing.is_empty() && restored.dropped.is_empty(), "{restored:?}");
        restored.world
    })
}

#[test]
fn baked_obstacles_are_as_they_were_left() {
    for world in worlds() {
        let baked = |name| world.map().obstacle(name).unwrap();
        let states = ["Gate", "Pane"].map(|name| world.door_state(baked(name)));
        assert_eq!(states, [DoorState::Open, DoorState::Destroyed].map(Some));
        assert_eq!(["Barrel", "Bench"].map(|name| world.pose(baked(name)).is_some()), [false, true]);
        assert_eq!(top(&world, [10.0, 6.8]), (0.1, None));
        assert_eq!(top(&world, [8.0, 6.85]), (1.1, Some(baked("Crate"))));
    }
}

#[test]
fn added_shapes_keep_their_places_and_handles() {
    for mut world in worlds() {
        let handle = |bits| Some(ObstacleId::from_bits(bits));
        // Only its turn brings the box here.
        let (cuboid, sphere, capsule, mesh, copy) =
            ([2.0, 9.2], [4.0, 8.0], [6.0, 8.0], [8.0, 8.0], [10.5, 8.5]);
        assert_eq!(
            [cuboid, sphere, capsule, mesh, copy].map(|at| top(&world, at)),
            [(6.3, handle(1)), (5.5, handle(2)), (5.9, handle(3)), (5.1, handle(4)), (5.1, handle(5))]
        );
        assert_eq!(world.add(PathfindingObstacle::sphere(0.1)).ok(), handle(11));
    }
}

#[test]
fn the_hole_opens_the_roof() {
    for mut world in worlds() {
        assert_eq!(top(&world, [2.0, 1.0]), (0.1, None));
        world.remove(ObstacleId::from_bits(6)).unwrap();
        assert!(top(&world, [2.0, 1.0]).0 > 2.7);
    }
}

#[test]
fn areas_are_painted_moved_and_removed() {
    for mut world in worlds() {
        let mut names: Vec<_> = world.areas().iter().map(|shape| shape.area).collect();
        names.sort_unstable();
        assert_eq!(names, ["Fire", "Mud", "Oil", "Pond", "Road"]);
        let (fire, oil) = ([11.5, LAWN, 5.0], [12.0, LAWN, 7.8]);
        assert!(is_in(&world, "guard", "Fire", fire) && is_in(&world, "guard", "Oil", oil));
        assert_eq!([3.5, 5.5].map(|z| is_in(&world, "guard", "Mud", [8.5, LAWN, z])), [true, false]);
        world.remove(ObstacleId::from_bits(7)).unwrap();
        assert!(!is_in(&world, "guard", "Fire", fire) && is_in(&world, "guard", "Oil", oil));
    }
}

#[test]
fn baked_traversals_are_as_they_were_left() {
    for mut world in worlds() {
        let [hatch, ladder, zip] =
            ["Hatch", "Ladder", "Zip"].map(|name| world.map().traversal(name).unwrap());
        assert!(world.is_traversal_on(hatch) && world.traversal(zip).is_none());
        let up = request(world.map(), "guard", "Spawn", "Lookout").may_use(Traversals::only(["ladder"]));
        assert_eq!(path(&world, &up), None);
        world.switch_traversal(ladder, true).unwrap();
        assert!(path(&world, &up).is_some());
    }
}

#[test]
fn added_traversals_keep_their_terms_and_handles() {
    let rope = Traversal::new("grapple", [12.0, LAWN, 6.5], [14.0, 2.03, 5.2]);
    let rope = rope.name("rope").cost(7.0).both_ways(true).agent("guard");
    let lift = Traversal::new("lift", [12.0, LAWN, 3.7], [12.0, 2.03, 1.0]);
    for world in worlds() {
        let [first, second] = [633_414, 720_401].map(TraversalId::from_bits);
        assert_eq!([first, second].map(|id| world.traversal(id)), [Some(&rope), Some(&lift)]);
        assert_eq!([first, second].map(|id| world.is_traversal_on(id)), [true, false]);
        assert_eq!(taken(&world, "guard", ["Perch", "Spawn"], &["rope"]).as_deref(), Some("grapple"));
    }
}
