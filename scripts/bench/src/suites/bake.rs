//! Whole bakes, file to file, each in a process of its own so that its peak memory is its own.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use navbake_cli::bake::store;
use navbake_cli::import::{ImportOptions, read_level};

use super::voxelize::rasterizer;
use crate::levels::{Data, baked, on_threads, options};
use crate::report::{best_of, row, table, timed};

/// The argument that makes the benchmark run one bake.
pub const CHILD: &str = "--bake-once";

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_megabytes: f64,
}

/// A line of this process's status, such as `VmHWM`, in megabytes. NaN where there is no `/proc`.
pub fn memory(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line =
        status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().nth(1)?.parse().ok());
    line.unwrap_or(f64::NAN) * 1024.0 / 1e6
}

pub fn child(args: &[String]) -> Result<()> {
    let [scene, map, size, radius, threads] = args else {
        bail!("expected SCENE MAP VOXEL_SIZE RADIUS THREADS")
    };
    let options = options(size.parse()?, radius.parse()?);
    let bake = || {
        store(&baked(&read_level(scene.as_ref(), &ImportOptions::default())?, &options)?, map.as_ref(), false)
    };
    let (written, seconds) = on_threads(threads.parse()?, || timed(bake))?;
    written.map(|_| println!("{seconds} {}", memory("VmHWM")))
}

pub fn bake_once(scene: &Path, map: &Path, size: f64, radius: f32, threads: usize) -> Result<Cost> {
    // A file that has its bytes already would not be synced.
    for stale in [map, &map.with_extension("navcache")] {
        _ = std::fs::remove_file(stale);
    }
    let numbers = [size.to_string(), radius.to_string(), threads.to_string()];
    let output =
        Command::new(std::env::current_exe()?).arg(CHILD).args([scene, map]).args(numbers).output()?;
    ensure!(output.status.success(), "the bake failed: {}", String::from_utf8_lossy(&output.stderr));
    let (seconds, peak) =
        str::from_utf8(&output.stdout)?.trim().split_once(' ').context("the bake printed no figures")?;
    Ok(Cost { seconds: seconds.parse()?, peak_megabytes: peak.parse()? })
}

pub fn run(data: &Data) -> Result<()> {
    let (folder, scene) = (tempfile::tempdir()?, data.path("levels/zdm2.glb"));
    let peer = rasterizer(&data.scene("zdm2")?, 0.05);
    let rasterizing = best_of(5, || peer.run().seconds);
    let mut best = [Cost { seconds: f64::INFINITY, peak_megabytes: 0.0 }; 2];
    for threads in [1, 2].repeat(5) {
        let (cost, best) = (
            bake_once(&scene, &folder.path().join("zdm2.navmap"), 0.05, 0.3, threads)?,
            &mut best[threads - 1],
        );
        *best = Cost {
            seconds: best.seconds.min(cost.seconds),
            peak_megabytes: best.peak_megabytes.max(cost.peak_megabytes),
        };
    }
    let [one, two] = best;
    table("Baking zdm2 at 0.05 m for a flyer of radius 0.3 m, file to file", "Measure | Result");
    row!("One thread | {:.2} s", one.seconds);
    row!("Two threads | {:.2} s, {:.2}x as fast", two.seconds, one.seconds / two.seconds);
    row!("Serial share, by Amdahl's law | {:.1}%", (2.0 * two.seconds / one.seconds - 1.0) * 100.0);
    row!("rerecast, rasterizing only | {rasterizing:.2} s");
    row!("Two threads / rerecast | {:.2}x", two.seconds / rasterizing);
    row!("Peak memory | {:.0} MB", two.peak_megabytes);
    Ok(())
}
