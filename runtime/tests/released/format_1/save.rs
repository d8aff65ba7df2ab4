//! What the saved world holds: one change of every kind. Only add to this file.

use navbake_runtime::*;

use super::{SAVE, below, maps, request, way};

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
        let states = ["Front", "KitchenDoor", "BathroomDoor", "LivingRoomWindow"]
            .map(|name| world.door_state(baked(name)));
        assert_eq!(
            states,
            [DoorState::Open, DoorState::Open, DoorState::Closed, DoorState::Destroyed].map(Some)
        );
        assert_eq!(world.pose(baked("Barrel")), None);
        assert_eq!(below(&world, [9.0, 3.0, 11.0]), (0.0, None));
        assert_eq!(below(&world, [11.0, 5.5, 13.0]), (1.0, Some(baked("Crate"))));
    }
}

#[test]
fn added_shapes_keep_their_places_and_handles() {
    for mut world in worlds() {
        let handle = |bits| Some(ObstacleId::from_bits(bits));
        let (sphere, capsule, mesh, copy) =
            ([-2.0, 5.5, 12.0], [1.0, 5.5, 12.0], [8.0, 5.5, 12.0], [12.0, 5.5, 0.0]);
        assert_eq!(
            [sphere, capsule, mesh, copy].map(|above| below(&world, above)),
            [(4.0, handle(2)), (4.6, handle(3)), (4.2, handle(4)), (4.2, handle(5))]
        );
        assert_eq!(world.add(PathfindingObstacle::sphere(0.1)).ok(), handle(7));
    }
}

#[test]
fn the_turned_box_seals_the_kitchen_and_the_hole_opens_the_vault() {
    for mut world in worlds() {
        let [kitchen, vault] =
            ["KitchenSpot", "VaultSpot"].map(|to| request(world.map(), "drone", "Spawn", to));
        assert_eq!([&kitchen, &vault].map(|to| way(&world, to).is_some()), [false, true]);
        world.apply([1, 6].map(|bits| Change::Remove(ObstacleId::from_bits(bits)))).unwrap();
        assert_eq!([&kitchen, &vault].map(|to| way(&world, to).is_some()), [true, false]);
    }
}
