//! Lone bots on random trips, whose paths graze every kind of corner.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use navbake_runtime::{Area, BotOptions, PilotState};

use crate::kit::{Run, Stage, for_each_real_level, seeds};
use crate::shapes::clutter_parts;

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
