//! One pilot, whose body has inertia.

use glam::{Vec3, Vec3Swizzles};
use navbake_runtime::PilotState::*;
use navbake_runtime::{PathfindingObstacle, Pilot, Scheduler};

use crate::kit::{RADIUS, Trip, decks, plain, two_rooms};

const TICK: f32 = 1.0 / 60.0;

#[test]
fn a_runner_gets_a_level_heading_up_the_stairs_and_brakes_for_the_plank() {
    let stage = decks(20.0);
    let mut trip = Trip::new(&stage, stage.walker, stage.at(12.0, 0.0, -3.0), stage.at(-4.0, 3.0, 3.0));
    trip.speed = 7.0;
    for steering in trip.go_until(Arrived, 12.0) {
        assert!(
            steering.state != Escaping && steering.heading[1] == 0.0 && !steering.is_stalled,
            "{steering:?}"
        );
    }
    for _ in 0..60 {
        assert_eq!(trip.tick().state, Arrived, "it has overshot");
    }
}

#[test]
fn a_walker_due_north_of_its_target_walks_straight() {
    let stage = plain(9.0);
    let mut trip = Trip::new(&stage, stage.walker, Vec3::new(0.33, 0.0, -7.0), Vec3::new(0.33, 0.0, 7.0));
    assert!(trip.go_until(Arrived, 6.0).iter().all(|steering| steering.heading[0].abs() < 1e-5));
}

#[test]
fn a_walker_goes_round_a_beam_that_is_added_at_chest_height() {
    let stage = plain(9.0);
    let mut trip = Trip::new(&stage, stage.walker, Vec3::X * -7.0, Vec3::X * 7.0);
    trip.go_until(Direct, 0.1);
    trip.world.add(PathfindingObstacle::cuboid([0.2, 0.2, 4.0]).at([0.0, 1.3, 0.0])).unwrap();
    loop {
        let (state, feet) = (trip.tick().state, trip.body.position);
        let from_beam = (feet.xz().abs() - glam::Vec2::new(0.1, 2.0)).max(glam::Vec2::ZERO).length();
        assert!(
            from_beam > 0.95 * RADIUS && matches!(state, Following | Direct | Arrived),
            "{state:?} at {feet}"
        );
        if state == Arrived {
            break;
        }
    }
}

#[test]
fn a_body_that_is_pushed_off_its_line_needs_no_new_search() {
    let stage = two_rooms(4.0, 2.1, 0.0);
    for (agent, height) in [(stage.walker, 0.0), (stage.flyer, 1.0)] {
        let mut trip = Trip::new(&stage, agent, Vec3::new(-8.0, height, 0.0), Vec3::new(6.0, height, 4.0));
        trip.go_until(Following, 1.0);
        trip.budget = 0;
        trip.body.position = Vec3::new(-2.6, height, 1.2);
        assert!(trip.go_until(Arrived, 8.0).iter().all(|steering| steering.state != Waiting));
    }
}

#[test]
fn a_chaser_keeps_moving_while_its_paths_are_sought() {
    let stage = decks(0.0);
    for (agent, height) in [(stage.walker, 0.0), (stage.flyer, 1.0)] {
        // The prey circles both low walls, faster than its chaser.
        let prey =
            |seconds: f32| Vec3::new(5.0 * (0.6 * seconds).cos(), height, 5.0 + 3.0 * (0.6 * seconds).sin());
        let mut trip = Trip::new(&stage, agent, Vec3::new(-8.0, height, -5.0), prey(0.0));
        trip.speed = 1.0;
        trip.budget = 30;
        let mut states = Vec::new();
        for tick in 0..3600 {
            trip.pilot.set_target(prey(tick as f32 * TICK).into());
            states.push(trip.tick().state);
        }
        let count = |state| states[60..].iter().filter(|&&other| other == state).count();
        assert!(
            count(Waiting) == 0 && count(Following) > 300,
            "{} ticks waiting, {} following",
            count(Waiting),
            count(Following)
        );
    }
}

#[test]
fn one_that_something_unknown_holds_up_says_so() {
    let stage = plain(9.0);
    let mut trip = Trip::new(&stage, stage.walker, Vec3::X * -3.0, Vec3::X * 3.0);
    let wall = trip.colliders.add(&crate::shapes::cuboid([0.0, 0.0, -3.0], [1.0, 3.0, 3.0]));
    let stalled = (0..600).position(|_| trip.tick().is_stalled).unwrap();
    assert!((150..220).contains(&stalled), "after {stalled} ticks");
    trip.colliders.is_solid[wall] = false;
    assert!(!trip.go_until(Arrived, 3.0)[30].is_stalled);
}

#[test]
fn a_chaser_closes_in_on_a_player_on_a_crate_in_the_air_or_in_a_cage() {
    let stage = two_rooms(0.2, 2.1, 0.0);
    let chases = [
        (stage.walker, [5.0, 1.0, 0.0], [GaveUp, CutOff], 2.1),
        (stage.walker, [3.0, 2.5, 4.0], [GaveUp, Arrived], 0.3),
        (stage.walker, [3.0, 2.85, 4.0], [GaveUp, CutOff], 0.3),
        (stage.flyer, [5.0, 0.5, 0.0], [GaveUp, CutOff], 2.1),
    ];
    for (agent, player, [by_default, closing_in], nearest) in chases {
        let height = if agent == stage.flyer { 1.0 } else { 0.0 };
        let mut trip = Trip::new(&stage, agent, Vec3::new(1.5, height, -3.0), player.into());
        if agent == stage.walker {
            trip.world.add(PathfindingObstacle::cuboid([3.0, 1.0, 3.0]).at([5.0, 0.5, 0.0])).unwrap();
        } else {
            for (size, offset) in [([0.1, 3.0, 3.0], Vec3::X), ([3.0, 3.0, 0.1], Vec3::Z)] {
                for side in [-1.4, 1.4] {
                    let centre = Vec3::new(5.0, 1.5, 0.0) + offset * side;
                    trip.world.add(PathfindingObstacle::cuboid(size).at(centre.into())).unwrap();
                }
            }
        }
        trip.go_until(by_default, 8.0);
        trip.pilot.options.close_in = true;
        trip.go_until(closing_in, 8.0);
        assert!(
            trip.body.position.xz().distance(Vec3::from(player).xz()) < nearest,
            "{}",
            trip.body.position
        );
    }
}

#[test]
fn a_dropped_pilot_leaves_no_request_behind() {
    let stage = two_rooms(4.0, 2.1, 0.0);
    let (world, mut scheduler) = (stage.world(), Scheduler::new());
    let mut come_and_go = |budget: u32| {
        let mut pilot = Pilot::new(stage.walker);
        pilot.set_target([6.0, 0.0, 4.0]);
        assert_eq!(
            (pilot.update(&world, &mut scheduler, [-6.0, 0.0, 4.0]).state, scheduler.pending()),
            (Waiting, 1)
        );
        scheduler.tick(&world, budget);
        drop(pilot);
        assert_eq!((scheduler.pending(), scheduler.tick(&world, 100)), (0, 0));
    };
    // Its search has not begun, is under way, or has ended.
    let mut round = || [0, 2, 1000].map(&mut come_and_go);
    round();
    let memory = allocation_counter::measure(|| _ = [(); 50].map(|()| round()));
    assert_eq!(memory.bytes_current, 0);
}
