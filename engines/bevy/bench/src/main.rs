//! Times a tick of 1,000 agents that chase a moving target among pillars: `cargo run --release -p bevy_navbake_bench`.
//!
//! All contestants take each tick in turn, so that whatever else the machine does slows them alike.

mod bare;
mod landmass;
mod level;
mod plugin;

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use crate::level::Level;

const TICK: Duration = Duration::from_micros(16_667);
/// The first ticks, in which all ask for their paths, are not timed.
const WARM_UP: u32 = 300;
const TICKS: u32 = 1200;
const RUNS: usize = 5;

trait Contestant {
    fn tick(&mut self, target: Vec3);
    fn positions(&mut self) -> Vec<Vec3>;
}

/// With what a server has, but for the propagation of transforms, which is the game's cost whoever moves them.
fn server() -> App {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app
}

fn contestants(level: &Level, kind: &str) -> Vec<(&'static str, Box<dyn Contestant>)> {
    let mut all: Vec<(_, Box<dyn Contestant>)> = vec![
        ("the bare crowd, on one thread", Box::new(bare::Bare::new(level, kind))),
        ("bevy_navbake", Box::new(plugin::Plugin::new(level, kind))),
    ];
    if kind == "walker" {
        all.push(("bevy_landmass", Box::new(landmass::Landmass::new(level))));
    }
    all
}

/// The time of a mean tick, and how many metres nearer to the target a mean agent has come.
fn run(level: &Level, kind: &str) -> Vec<(&'static str, Duration, f32)> {
    let mut contestants = contestants(level, kind);
    let mut times = vec![Duration::ZERO; contestants.len()];
    let target = |tick: u32| level::target(kind, (TICK * tick).as_secs_f32());
    // A second at a time, so that each works in a warm cache.
    for first in (0..WARM_UP + TICKS).step_by(60) {
        for ((_, contestant), time) in contestants.iter_mut().zip(&mut times) {
            let start = Instant::now();
            for tick in first..first + 60 {
                contestant.tick(target(tick));
            }
            if first >= WARM_UP {
                *time += start.elapsed();
            }
        }
    }
    let end = target(WARM_UP + TICKS);
    let distance =
        |points: Vec<Vec3>| points.iter().map(|point| point.distance(end)).sum::<f32>() / points.len() as f32;
    let at_first = distance(level.starts(kind));
    let results = contestants.iter_mut().zip(times);
    results
        .map(|((name, contestant), time)| (*name, time / TICKS, at_first - distance(contestant.positions())))
        .collect()
}

fn main() {
    let level = Level::new();
    println!("| Agents | Library | Tick | Over the bare crowd | Gain on the target |\n|---|---|---|---|---|");
    for kind in ["walker", "flyer"] {
        let runs: Vec<_> = (0..RUNS).map(|_| run(&level, kind)).collect();
        let least = |row: usize| runs.iter().map(|run| run[row].1).min().unwrap_or_default();
        for (row, (name, _, gain)) in runs[0].iter().enumerate() {
            let (micros, ratio) = (least(row).as_micros(), least(row).div_duration_f32(least(0)));
            println!("| {} {kind}s | {name} | {micros} µs | {ratio:.2}x | {gain:.1} m |", level::AGENTS);
        }
    }
}
