//! What a tick costs on one thread, with setting every bot's target.
//!
//! Ten times the bots get ten copies of the level and of the chase, so that they are no more crowded.

use anyhow::{Context, Result};
use glam::Vec3;
use navbake_runtime::World;

use super::Choice;
use super::chases::{AIR, Chase, TICKS};
use super::manners::Manners;
use super::ours::{Ours, open_air};
use crate::levels::Data;
use crate::movers::Movers;
use crate::peers::dodgy::DodgyFlyers;
use crate::peers::recast::{DetourCrowd, Input, Pursuit, Sampling, SoloMesh};
use crate::report::{mean, percentile, row, table, timed};
use crate::suites::walkers::bakes::bake;
use crate::suites::walkers::grounds::{GROUNDS, VOXEL_SIZE, WALKER};

/// The first ticks, in which every bot asks for a path at once, are reported apart.
const WARMING_TICKS: usize = 100;
/// Each chase is played this often, and each tick counts with its least time.
const ROUNDS: usize = 3;
const COPIES: usize = 10;
/// Copies are a whole number of these apart, in metres, so that each is cut into the same blocks.
const REGION: f32 = 256.0 * VOXEL_SIZE as f32;

const DETOURS: [(&str, Sampling, Pursuit); 4] = [
    ("DetourCrowd, new requests", Sampling::High, Pursuit::Request),
    ("DetourCrowd, dragged corridors", Sampling::High, Pursuit::Drag),
    ("DetourCrowd, new requests, fewest samples", Sampling::Low, Pursuit::Request),
    ("DetourCrowd, dragged corridors, fewest samples", Sampling::Low, Pursuit::Drag),
];

pub fn run(choice: &Choice, data: &Data) -> Result<()> {
    let has_walkers = choice.has("walkers") || choice.has("many-walkers");
    let has_flyers = choice.has("flyers") || choice.has("many-flyers");
    if has_walkers || has_flyers {
        table(
            "Crowds: the cost of a tick",
            "Bots | Library | Mean µs a bot | Over navbake's 1,000 | Median ms | 99th percentile over median | \
             Worst ms while warming | Mean speed m/s | Metres gained on the target | Nearest two | Jerks a minute",
        );
    }
    if has_walkers {
        compare_walkers(choice, data)?;
    }
    if has_flyers {
        compare_flyers(choice)?;
    }
    Ok(())
}

fn compare_walkers(choice: &Choice, data: &Data) -> Result<()> {
    let ground = GROUNDS.iter().find(|ground| ground.name.contains(&choice.level));
    let ground = ground.with_context(|| format!("there is no level {:?}", choice.level))?;
    let triangles = ground.triangles(data)?;
    let world = World::new(&bake(&triangles)?);
    let mesh = SoloMesh::build(&Input::new(&triangles, WALKER, VOXEL_SIZE as f32))?;
    let chase = Chase::on_foot(&world, &mesh, ground.played_at)?;
    let ours = report(&chase, "navbake", None, || Ours::new(&world, &chase.starts))?;
    if choice.has_peers && choice.has("walkers") {
        for (library, sampling, pursuit) in DETOURS {
            let new = || DetourCrowd::new(&mesh, WALKER.height, &chase.starts, sampling, pursuit);
            report(&chase, library, Some(ours), new)?;
        }
    }
    if choice.has("many-walkers") {
        let corners = || triangles.as_flattened().iter().map(|&corner| Vec3::from(corner));
        let offsets = offsets(corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min));
        let mut copies = Vec::new();
        for offset in &offsets {
            copies.extend(triangles.iter().map(|corners| corners.map(|at| (Vec3::from(at) + offset).into())));
        }
        let (world, chase) = (World::new(&bake(&copies)?), chase.repeated(&offsets));
        report(&chase, "navbake", Some(ours), || Ours::new(&world, &chase.starts))?;
    }
    Ok(())
}

fn compare_flyers(choice: &Choice) -> Result<()> {
    let (world, chase) = (open_air(AIR)?, Chase::in_air()?);
    let ours = report(&chase, "navbake", None, || Ours::new(&world, &chase.starts))?;
    if choice.has_peers && choice.has("flyers") {
        report(&chase, "dodgy_3d", Some(ours), || Ok(DodgyFlyers::new(&chase.starts)))?;
    }
    if choice.has("many-flyers") {
        let offsets = offsets(AIR);
        let (world, chase) = (open_air(offsets[COPIES - 1] + AIR)?, chase.repeated(&offsets));
        report(&chase, "navbake", Some(ours), || Ours::new(&world, &chase.starts))?;
    }
    Ok(())
}

/// Where the copies of something of this size go, in two rows.
fn offsets(size: Vec3) -> Vec<Vec3> {
    let pitch = ((size / REGION).floor() + 1.0) * REGION;
    (0..COPIES).map(|copy| Vec3::new((copy / 2) as f32, 0.0, (copy % 2) as f32) * pitch).collect()
}

/// Prints a row, and returns its mean seconds a bot. `base` is what that is compared with.
fn report<M: Movers>(
    chase: &Chase,
    library: &str,
    base: Option<f64>,
    new: impl Fn() -> Result<M>,
) -> Result<f64> {
    let bots = chase.starts.len();
    let mut seconds = [f64::INFINITY; TICKS];
    let mut manners = Manners::new(chase.is_on_foot);
    for round in 0..ROUNDS {
        let mut movers = new()?;
        // Watching fills the caches with other things, so only the first round does.
        let is_watched = round == 0;
        if is_watched {
            manners.begin(&movers, bots);
        }
        for (tick, least) in seconds.iter_mut().enumerate() {
            let ((), spent) = timed(|| {
                for bot in 0..bots {
                    movers.set_target(bot, chase.target(bot, tick));
                }
                movers.tick();
            });
            *least = least.min(spent);
            if is_watched {
                manners.watch(&movers);
            }
        }
    }
    let (warming, warm) = seconds.split_at(WARMING_TICKS);
    let (each, median) = (mean(warm) / bots as f64, percentile(warm, 0.5));
    row!(
        "{bots} {} | {library} | {:.3} | {:.2} | {:.3} | {:.2} | {:.2} | {:.2} | {:.1} | {:.1}% | {:.2}",
        if chase.is_on_foot { "walkers" } else { "flyers" },
        each * 1e6,
        each / base.unwrap_or(each),
        median * 1e3,
        percentile(warm, 0.99) / median,
        percentile(warming, 1.0) * 1e3,
        manners.mean_speed(),
        metres_gained(chase, &manners.positions),
        manners.nearest_percent(),
        manners.jerks_a_minute()
    );
    Ok(each)
}

/// How much nearer to its target a bot ends than it starts, on average. It shows a library that is fast by
/// leaving its bots without paths.
fn metres_gained(chase: &Chase, ends: &[Vec3]) -> f64 {
    let gain = |bot: usize| {
        let target = chase.target(bot, TICKS - 1);
        f64::from(chase.starts[bot].distance(target) - ends[bot].distance(target))
    };
    mean(&(0..ends.len()).map(gain).collect::<Vec<_>>())
}
