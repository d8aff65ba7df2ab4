//! A rebake of the large building after one prop has moved, against a full bake.

use anyhow::{Context, Result, ensure};
use navbake_cli::bake::{Baked, Progress, rebake};
use navbake_cli::import::Level;
use navbake_cli::output::write_map;
use navbake_runtime::Map;
use navbake_scenes::building;

use crate::levels::{Data, level_of, options};
use crate::report::{row, table, timed};

pub fn run(_: &Data) -> Result<()> {
    let (folder, before) = (tempfile::tempdir()?, level_of(&building(2000, 1).model)?);
    let [old, full, partial] = ["old", "full", "partial"].map(|name| folder.path().join(name));
    // Seconds in memory, and from the old file to the new.
    let bake = |level: &Level, from: Option<&_>, to| -> Result<(Baked, [f64; 2])> {
        let (previous, opening) = timed(|| from.map(Map::open).transpose());
        let previous = previous?;
        let (baked, baking) =
            timed(|| rebake(level, &options(0.1, 0.3), previous.as_ref(), &Progress::hidden()));
        let baked = baked?;
        let (written, writing) = timed(|| write_map(&baked.map, to, false));
        written.map(|_| (baked, [baking, opening + baking + writing]))
    };
    bake(&before, None, &old)?;
    let Level::Scene(mut scene) = before else { unreachable!("a model is a scene") };
    let middle = scene.statics.len() / 2;
    let prop = scene.statics[middle..]
        .iter_mut()
        .find(|part| part.triangles.len() > 24)
        .context("the building has no furniture")?;
    prop.triangles.as_flattened_mut().iter_mut().for_each(|corner| corner[0] += 0.5);
    let (name, after) = (prop.name.clone(), Level::Scene(scene));
    let (mut seconds, mut blocks) = ([[f64::INFINITY; 2]; 2], [0; 2]);
    for kind in [0, 1].repeat(5) {
        let (baked, taken) =
            if kind == 0 { bake(&after, None, &full)? } else { bake(&after, Some(&old), &partial)? };
        (seconds[kind], blocks[kind]) =
            ([0, 1].map(|span| seconds[kind][span].min(taken[span])), baked.blocks_rebuilt);
    }
    ensure!(
        std::fs::read(&full)? == std::fs::read(&partial)?,
        "the rebake gave other bytes than the full bake"
    );
    table(
        &format!("Rebaking 2,000 rooms after {name} moved by 0.5 m, import aside"),
        "Measure | Full bake | Rebake | Ratio",
    );
    row!(
        "Blocks built | {} | {} | {:.2}%",
        blocks[0],
        blocks[1],
        100.0 * blocks[1] as f64 / blocks[0] as f64
    );
    for (span, label) in
        ["In memory", "With the old file verified and the new one synced"].into_iter().enumerate()
    {
        let [full, partial] = seconds.map(|seconds| seconds[span] * 1e3);
        row!("{label} | {full:.0} ms | {partial:.0} ms | {:.1}x as fast", full / partial);
    }
    Ok(())
}
