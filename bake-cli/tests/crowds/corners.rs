//! Lone bots on random trips, whose paths graze every kind of corner.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use navbake_runtime::{Area, BotOptions, PathfindingObstacle, PilotState, Traversal, Traversals};

use crate::kit::{Run, Stage, for_each_real_level, seeds};
use crate::shapes::{clutter_parts, cuboid};

/// Each arrives without stalling, and never leaps ahead.
fn assert_lone_bots_arrive(name: &str, stage: &Stage, home: [f32; 3], trips: u64) {
    let home = (Vec3::from(home) + Vec3::Y).into();
    for agent in [stage.walker, stage.flyer] {
        for (speed, tick) in [(1.4, 0.05), (4.0, 1.0 / 60.0)] {
            for trip in 0..trips {
                let mut run = Run::new(stage);
                run.tick = tick;
                let [from, to] = [0, 1].map(|end| {
                    Vec3::from(
                        run.world.random_point(agent, home, Area::Within(50.0), 2 * trip + end).unwrap(),
                    )
                });
                let bot = run.send(BotOptions::new(agent).speed(speed), from, to);
                while run.bot(bot).state != PilotState::Arrived {
                    let before = run.position(bot);
                    run.step();
                    // It may sidestep a corner by a third of a voxel.
                    let has_leapt = run.position(bot).xz().distance(before.xz()) > speed * tick + 0.05;
                    assert!(
                        !run.bot(bot).is_stalled && !has_leapt && run.seconds < 300.0,
                        "{name}, trip {trip} at {speed} m/s: {:?} from {before} after {} s",
                        run.bot(bot),
                        run.seconds
                    );
                }
            }
        }
    }
}

#[test]
fn no_corner_of_the_clutter_holds_a_lone_bot() {
    // Seed 28 has a waypoint that must be hit exactly.
    for seed in seeds(6).chain([28]) {
        let stage = Stage::of(&clutter_parts(&mut Rng::with_seed(seed)), 0.0);
        assert_lone_bots_arrive(&format!("seed {seed}"), &stage, [-5.55, 0.0, -5.55], 150);
    }
}

#[test]
#[ignore = "needs the outside data"]
fn no_corner_of_a_real_level_holds_a_lone_bot() {
    for_each_real_level(|name, stage, home| assert_lone_bots_arrive(name, stage, home, 1000));
}

/// A crate that juts a little from a wall makes the polygons leave out a strip of the ground along that.
#[test]
fn a_walker_stops_where_its_polygons_end_just_short_of_its_way() {
    let floor = cuboid([0.0, -0.2, 0.0], [12.0, 0.0, 8.0]);
    let stage = Stage::of(&[floor, cuboid([5.9, 0.0, -0.2], [6.1, 3.2, 8.2])], 0.0);
    for z in [1.0, 2.0, 4.0, 5.0] {
        let start = |arrive_distance: f32, to: Vec3| {
            let (mut run, mut options) = (Run::new(&stage), BotOptions::new(stage.walker));
            run.world.add(PathfindingObstacle::cuboid([0.4, 3.4, 2.4]).at([6.0, 1.5, 7.0])).unwrap();
            options.pilot.arrive_distance = arrive_distance;
            options.pilot.may_use = Traversals::all();
            let bot = run.send(options, Vec3::new(2.0, 0.0, z), to);
            (run, bot)
        };
        let (beyond, at_wall) = (Vec3::new(10.0, 0.0, z), Vec3::new(5.499, 0.0, z));

        let (mut run, bot) = start(0.25, beyond);
        run.wait(6.0);
        assert!(matches!(run.bot(bot).state, PilotState::CutOff | PilotState::GaveUp), "{:?}", run.bot(bot));

        let (mut run, bot) = start(0.01, at_wall);
        run.wait(6.0);
        for _ in 0..40 {
            run.step();
            assert_eq!(run.bot(bot).state, PilotState::Arrived, "{:?}", run.bot(bot));
        }
        assert!(run.position(bot).distance(at_wall) < 0.2);

        let (mut run, bot) = start(0.25, beyond);
        run.world.add_traversal(Traversal::new("vault", [5.8, 0.0, z], [7.0, 0.0, z])).unwrap();
        let boards = |_| {
            run.step();
            matches!(run.bot(bot).state, PilotState::AtTraversal { .. })
        };
        assert!((0..200).any(boards), "{:?}", run.bot(bot));
    }
}
