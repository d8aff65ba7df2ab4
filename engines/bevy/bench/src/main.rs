//! Times a tick of 1,000 agents that chase a moving target among pillars: `cargo run --release -p bevy_navbake_bench`.
//!
//! All contestants take turns, so that whatever else the machine does slows them alike.

mod bare;
mod contestant;
mod landmass;
mod level;
mod plugin;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use bevy_math::Vec3;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::contestant::{Contestant, TICK};
use crate::level::Level;

/// The first ticks, in which all ask for their paths, are not timed.
const WARM_UP: usize = 300;
const TICKS: usize = 600;
/// The ticks that one contestant takes in a row, so that it works in a warm cache.
const TURN: usize = 60;
const RUNS: usize = 5;

fn contestants(level: &Level, kind: &str) -> Vec<(&'static str, Box<dyn Contestant>)> {
    let mut all: Vec<(_, Box<dyn Contestant>)> = vec![
        ("the bare crowd", Box::new(bare::Bare::new(level, kind))),
        ("bevy_navbake", Box::new(plugin::game(level, kind))),
    ];
    if kind == "walker" {
        all.push(("bevy_landmass", Box::new(landmass::game(level))));
    }
    all
}

/// What one contestant has shown over all runs.
struct Score {
    name: &'static str,
    /// The least that each tick has taken. Every run plays the same ticks.
    ticks: Vec<Duration>,
    /// How many metres nearer to the target a mean agent has come.
    gain: f32,
}

impl Score {
    fn mean_tick(&self) -> Duration {
        self.ticks[WARM_UP..].iter().sum::<Duration>() / TICKS as u32
    }
}

fn run(level: &Level, kind: &str, scores: &mut Vec<Score>) {
    let mut contestants = contestants(level, kind);
    if scores.is_empty() {
        let ticks = vec![Duration::MAX; WARM_UP + TICKS];
        scores.extend(contestants.iter().map(|&(name, _)| Score { name, ticks: ticks.clone(), gain: 0.0 }));
    }
    let target = |tick: usize| level::target(kind, TICK.as_secs_f32() * tick as f32);
    for first in (0..WARM_UP + TICKS).step_by(TURN) {
        for ((_, contestant), score) in contestants.iter_mut().zip(&mut *scores) {
            for tick in first..first + TURN {
                contestant.prepare(target(tick));
                let start = Instant::now();
                contestant.tick();
                score.ticks[tick] = start.elapsed().min(score.ticks[tick]);
            }
        }
    }
    let end = target(WARM_UP + TICKS);
    let distance =
        |points: Vec<Vec3>| points.iter().map(|point| point.distance(end)).sum::<f32>() / points.len() as f32;
    for ((_, contestant), score) in contestants.iter_mut().zip(scores) {
        score.gain = distance(level.starts(kind)) - distance(contestant.positions());
    }
}

fn main() -> ExitCode {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => {}
        // With no thread of its own, the pool leaves all its work to the caller.
        [flag] if flag == "--one-thread" => {
            ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(0).build());
        }
        _ => {
            eprintln!("error: the only flag is --one-thread");
            return ExitCode::from(2);
        }
    }
    let level = Level::new();
    println!("| Agents | Library | Tick | Over the bare crowd | Gain on the target |\n|---|---|---|---|---|");
    for kind in ["walker", "flyer"] {
        let mut scores = Vec::new();
        for _ in 0..RUNS {
            run(&level, kind, &mut scores);
        }
        for score @ Score { name, gain, .. } in &scores {
            let micros = score.mean_tick().as_micros();
            let ratio = score.mean_tick().div_duration_f32(scores[0].mean_tick());
            println!("| {} {kind}s | {name} | {micros} µs | {ratio:.2}x | {gain:.1} m |", level::AGENTS);
        }
    }
    ExitCode::SUCCESS
}
