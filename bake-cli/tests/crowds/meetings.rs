//! Crowds that must get through each other.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;
use navbake_runtime::{AgentId, BotOptions, Motion, Target};

use crate::kit::{Run, Stage, plain, seeds, two_rooms};
use crate::shapes::between;

/// Points that lie 0.8 m apart, 2 to 7 m from the passage, in the room on one side.
fn scatter(random: &mut Rng, stage: &Stage, mouth: f32, count: usize, height: f32) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = Vec::new();
    while points.len() < count {
        let point =
            stage.at(mouth + mouth.signum() * between(random, 2.0, 7.0), height, between(random, -4.0, 4.0));
        if points.iter().all(|other| other.distance(point) > 0.8) {
            points.push(point);
        }
    }
    points
}

/// So many bots each way through the passage of [`two_rooms`].
pub fn both_ways(stage: &Stage, agent: AgentId, length: f32, count: usize, seed: u64) -> Run {
    let (mut random, mut run) = (Rng::with_seed(seed), Run::new(stage));
    let height = if agent == stage.flyer { 1.2 } else { 0.0 };
    for mouth in [-length / 2.0, length / 2.0] {
        let [starts, targets] =
            [mouth, -mouth].map(|mouth| scatter(&mut random, stage, mouth, count, height));
        for (from, to) in starts.into_iter().zip(targets) {
            run.send(BotOptions::new(agent), from, to);
        }
    }
    run
}

/// They arrive in time, each at its own target, and few of their ticks are a zigzag.
#[track_caller]
fn assert_get_through(mut run: Run, seconds: f32, what: &str) {
    run.assert_all_arrive(seconds, what);
    println!(
        "{what}: {:.1} s, nearest {:.3}, swerves {:.4}",
        run.seconds,
        run.nearest,
        run.swerves as f32 / run.moves as f32
    );
    for bot in run.crowd.bots() {
        let Target::Point(target) = bot.target else { panic!("{bot:?}") };
        assert!(Vec3::from(bot.position).distance(target.into()) < 1.0, "{what}: {bot:?}");
    }
    assert!(run.swerves * 50 < run.moves, "{what}: {} swerves in {} moves", run.swerves, run.moves);
}

#[test]
fn ten_each_way_get_through_a_door() {
    for degrees in [0.0, 30.0] {
        let stage = two_rooms(0.2, 2.1, degrees);
        for seed in seeds(50) {
            assert_get_through(
                both_ways(&stage, stage.walker, 0.2, 10, seed),
                45.0,
                &format!("door {degrees}° seed {seed}"),
            );
        }
    }
}

#[test]
fn bodies_that_the_game_moves_just_as_they_are_told_get_through_a_door() {
    let stage = two_rooms(0.2, 2.1, 0.0);
    for seed in seeds(20) {
        let mut run = both_ways(&stage, stage.walker, 0.2, 10, seed);
        for bot in Vec::from_iter(run.crowd.bots()) {
            let options = BotOptions::new(stage.walker).motion(Motion::Physics);
            run.crowd.set_bot_options(&run.world, bot.id, options).unwrap();
        }
        assert_get_through(run, 45.0, &format!("seed {seed}"));
    }
}

#[test]
fn five_each_way_get_through_a_corridor() {
    let stage = two_rooms(10.0, 2.1, 0.0);
    for seed in seeds(20) {
        assert_get_through(
            both_ways(&stage, stage.walker, 10.0, 5, seed),
            60.0,
            &format!("corridor seed {seed}"),
        );
    }
}

#[test]
fn flyers_take_turns_at_a_hatch_and_in_a_duct() {
    for (length, count) in [(0.2, 10), (10.0, 5)] {
        let stage = two_rooms(length, 1.0, 0.0);
        for seed in seeds(10) {
            assert_get_through(
                both_ways(&stage, stage.flyer, length, count, seed),
                70.0,
                &format!("duct {length} m seed {seed}"),
            );
        }
    }
}

#[test]
fn a_hundred_cross_a_circle() {
    let stage = plain(17.0);
    for (radius, tick) in [(15.0, 0.05), (11.0, 0.1), (12.0, 1.0 / 60.0)] {
        let mut run = Run::new(&stage);
        run.tick = tick;
        for index in 0..100 {
            let (sine, cosine) = (index as f32 * TAU / 100.0).sin_cos();
            let from = Vec3::new(cosine, 0.0, sine) * radius;
            run.send(BotOptions::new(stage.walker), from, -from);
        }
        assert_get_through(run, 70.0, &format!("circle {radius} m"));
    }
}

#[test]
fn a_hundred_flyers_cross_a_sphere() {
    let stage = plain(9.0);
    for radius in [3.0, 8.0] {
        let mut run = Run::new(&stage);
        for index in 0..100 {
            // A Fibonacci lattice.
            let (height, (sine, cosine)) =
                ((index as f32 - 49.5) / 50.0, (index as f32 * 2.399_963).sin_cos());
            let out = (Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height) * radius;
            run.send(BotOptions::new(stage.flyer), Vec3::Y * 9.0 + out, Vec3::Y * 9.0 - out);
        }
        assert_get_through(run, 40.0, &format!("sphere {radius} m"));
    }
}
