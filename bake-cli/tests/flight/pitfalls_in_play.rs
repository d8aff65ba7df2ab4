//! Scenes that users of other navigation systems have reported as faults: worlds that change.

use navbake_runtime::{AgentId, PathfindingObstacle, Search, Status, World};

use crate::checks::{find, is_solid, request};
use crate::house::{self, id, spot, trip};
use crate::pitfalls::{world_of, zigzag};

#[test]
fn adding_and_removing_crates_that_overlap_leaves_exactly_the_earlier_state() {
    let (mut world, crate_at) = (house::world(), |z| PathfindingObstacle::cuboid([1.0; 3]).at([7.6, 1.2, z]));
    let state = |world: &World| {
        let solids: Vec<_> = (40..80).map(|z| is_solid(world, [7.6, 1.2, z as f32 * 0.1])).collect();
        (solids, find(world, &trip("LivingRoomSpot", "HallSpot")))
    };
    let empty = state(&world);
    let first = world.add(crate_at(6.0)).unwrap();
    let with_first = state(&world);
    let second = world.add(crate_at(6.4)).unwrap();
    assert!(empty != with_first && with_first != state(&world));
    world.remove(second).unwrap();
    assert_eq!(state(&world), with_first);
    world.remove(first).unwrap();
    assert_eq!(state(&world), empty);
}

#[test]
fn a_door_that_closes_makes_the_paths_through_it_stale_and_no_others() {
    let mut world = house::world();
    world.open(id("Front")).unwrap();
    let straight = request(AgentId::default(), [5.0, 1.2, 9.5], [5.0, 1.2, 7.2]);
    let paths = [straight, trip("Spawn", "LivingRoomSpot"), trip("LandingSpot", "HallSpot")]
        .map(|trip| find(&world, &trip).1);
    let clear = |world: &World| paths.each_ref().map(|path| world.is_path_clear(path));
    assert_eq!((paths[0].waypoints().len(), clear(&world)), (2, [true; 3]));
    world.close(id("Front")).unwrap();
    assert_eq!(clear(&world), [false, false, true]);
    // More changes than a world remembers.
    for step in 0..600 {
        if step % 2 == 0 { world.open(id("BathroomDoor")) } else { world.close(id("BathroomDoor")) }.unwrap();
    }
    assert_eq!(clear(&world), [false, false, true]);
    world.open(id("Front")).unwrap();
    assert_eq!(clear(&world), [true; 3]);
}

#[test]
fn a_door_that_closes_at_any_step_of_a_search_ends_it_unreachable() {
    let mut search = Search::new();
    for steps in 1.. {
        let mut world = house::world();
        world.open(id("Front")).unwrap();
        search.start(&trip("Spawn", "LandingSpot"));
        if (0..steps).any(|_| search.advance(&world, 2) != Status::Searching) {
            return assert!(search.status() == Status::Found && steps > 5);
        }
        world.close(id("Front")).unwrap();
        assert_eq!(search.advance(&world, u32::MAX), Status::Unreachable, "after {steps} steps");
    }
}

#[test]
fn a_crate_that_moves_every_frame_does_not_starve_a_search() {
    let (mut world, mut search) = (house::world(), Search::new());
    let mut frames = |moves: bool| {
        search.start(&trip("LivingRoomSpot", "LandingSpot"));
        let frames = (1..5000).find(|&frame| {
            if moves {
                world.move_to(id("Crate"), [9.0 + (frame % 7) as f32 * 0.2, 0.0, 11.0]).unwrap();
            }
            search.advance(&world, 1) != Status::Searching
        });
        (frames.unwrap(), search.path().clone())
    };
    let ((still, path), (busy, same)) = (frames(false), frames(true));
    assert!(still > 10 && busy <= 2 * still, "{still} frames became {busy}");
    assert_eq!(path, same);
}

#[test]
fn a_hundred_bots_learn_without_a_search_that_a_box_or_a_room_is_sealed() {
    let (mut world, mut search) = (house::world(), Search::new());
    assert!(world.is_reachable(&trip("HallSpot", "LivingRoomSpot")));
    world.add(PathfindingObstacle::cuboid([0.2, 2.5, 1.6]).at([6.5, 1.2, 7.15])).unwrap();
    for bot in 0..100u8 {
        let goal = spot(["VaultSpot", "LivingRoomSpot"][usize::from(bot % 2)]);
        search.start(&request(AgentId::default(), [4.4, 1.2, 2.0 + f32::from(bot) * 0.04], goal));
        assert_eq!((search.advance(&world, 1), search.expanded()), (Status::Unreachable, 0));
    }
}

#[test]
fn slices_of_1_75_and_unlimited_give_the_same_path_through_a_maze() {
    let (world, mut search) = (world_of(&zigzag(18), 6.0, &[0.0]), Search::new());
    let [single, frame, whole] = [1, Search::DEFAULT_STEP, u32::MAX].map(|budget| {
        search.start(&request(AgentId::default(), [-5.8, 0.0, 0.0], [5.8, 1.0, 0.0]));
        let steps = (1..).find(|_| search.advance(&world, budget) != Status::Searching).unwrap();
        assert_eq!(search.status(), Status::Found);
        (steps, search.path().clone())
    });
    assert!(single.1 == whole.1 && frame.1 == whole.1);
    assert!(single.0 > search.expanded(), "smoothing counts against the budget too");
    assert!(frame.0 > 1 && whole.0 == 1);
}

#[test]
fn a_cancelled_search_is_idle_and_has_no_path() {
    let (world, mut search) = (house::world(), Search::new());
    search.start(&trip("HallSpot", "LandingSpot"));
    assert_eq!(search.advance(&world, 3), Status::Searching);
    search.cancel();
    assert_eq!((search.advance(&world, u32::MAX), search.path().waypoints().len()), (Status::Idle, 0));
}
