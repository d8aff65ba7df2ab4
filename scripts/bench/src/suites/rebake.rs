//! A rebake of the large building after one prop has moved, against a full bake.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use navbake_cli::bake::{Baked, Progress, previous_map, rebake, store};
use navbake_cli::import::Level;
use navbake_scenes::building;

use crate::levels::{Data, level_of, options};
use crate::report::{row, table, timed};

pub fn run(_: &Data) -> Result<()> {
    let (folder, before) = (tempfile::tempdir()?, level_of(&building(2000, 1).model)?);
    let [old, alone, full, partial] =
        ["old", "alone", "full", "partial"].map(|name| folder.path().join(name));
    // Seconds in memory, and from the old file to the new.
    let bake = |level: &Level, from: Option<&Path>, to| -> Result<(Baked, [f64; 2])> {
        let (previous, opening) = timed(|| from.and_then(previous_map));
        let (baked, baking) =
            timed(|| rebake(level, &options(0.1, 0.3), previous.as_ref(), &Progress::hidden()));
        let baked = baked?;
        let (written, writing) = timed(|| store(&baked.map, to, false));
        written.map(|_| (baked, [baking, opening + baking + writing]))
    };
    bake(&before, None, &old)?;
    std::fs::copy(&old, &alone)?;
    let Level::Scene(mut scene) = before else { unreachable!("a model is a scene") };
    let middle = scene.statics.len() / 2;
    let prop = scene.statics[middle..]
        .iter_mut()
        .find(|part| part.triangles.len() > 24)
        .context("the building has no furniture")?;
    prop.triangles.as_flattened_mut().iter_mut().for_each(|corner| corner[0] += 0.5);
    let (name, after) = (prop.name.clone(), Level::Scene(scene));
    let (mut seconds, mut blocks) = ([[f64::INFINITY; 2]; 3], [0; 3]);
    for kind in [0, 1, 2].repeat(5) {
        let (from, to) = [(None, &full), (Some(&*old), &partial), (Some(&*alone), &partial)][kind];
        // A file that has its bytes already would not be synced.
        for stale in [to.clone(), to.with_extension("navcache")] {
            _ = std::fs::remove_file(stale);
        }
        let (baked, taken) = bake(&after, from, to)?;
        seconds[kind] = [0, 1].map(|span| seconds[kind][span].min(taken[span]));
        blocks[kind] = baked.blocks_rebuilt;
        ensure!(
            std::fs::read(&full)? == std::fs::read(to)?,
            "the rebake gave other bytes than the full bake"
        );
    }
    table(
        &format!("Rebaking 2,000 rooms after {name} moved by 0.5 m, import aside"),
        "Measure | Full bake | Rebake | Rebake without the cache",
    );
    row!("Blocks built | {} | {} | {}", blocks[0], blocks[1], blocks[2]);
    for (span, label) in
        ["In memory", "With the old files verified and the new map synced"].into_iter().enumerate()
    {
        let [full, cached, alone] = seconds.map(|seconds| seconds[span] * 1e3);
        let rebake = |time: f64| format!("{time:.0} ms, {:.1}x as fast", full / time);
        row!("{label} | {full:.0} ms | {} | {}", rebake(cached), rebake(alone));
    }
    Ok(())
}
