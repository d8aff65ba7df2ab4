//! Triangles to solid voxels, on one thread, against `rerecast`.

use anyhow::{Context, Result};
use navbake_cli::bake::preview;
use navbake_cli::import::Level;
use navbake_cli::scene::Scene;

use crate::levels::{Data, on_threads, options};
use crate::peers::rerecast::Rasterizer;
use crate::report::{row, table, timed};

pub fn rasterizer(scene: &Scene, voxel_size: f64) -> Rasterizer {
    let triangles: Vec<_> = scene.statics.iter().flat_map(|part| part.triangles.iter().copied()).collect();
    Rasterizer::new(&triangles, voxel_size as f32)
}

pub fn run(data: &Data) -> Result<()> {
    table(
        "Voxelizing on one thread",
        "Level | Voxels across | navbake | rerecast | Ratio | Solid voxels, ours / theirs",
    );
    for name in ["dive-level", "zdm2", "red-city"] {
        let scene = data.scene(name)?;
        let [min, max] = scene.measure().bounds.context("the level is empty")?;
        let level = Level::Scene(scene.clone());
        for across in [1500.0, 500.0] {
            let size = (0..3).map(|axis| f64::from(max[axis] - min[axis])).fold(0.0, f64::max) / across;
            let peer = rasterizer(&scene, size);
            let (mut ours, mut theirs, mut voxels) = (f64::INFINITY, f64::INFINITY, 0.0);
            // Taking turns spreads any disturbance over both.
            for _ in 0..9 {
                let (blocks, seconds) = on_threads(1, || {
                    preview(&level, &options(size, 0.0), |preview, _| timed(|| preview.static_voxels()))
                })??;
                let run = peer.run();
                (ours, theirs) = (ours.min(seconds), theirs.min(run.seconds));
                voxels = blocks.iter().map(|(_, bricks)| bricks.view().count()).sum::<u64>() as f64
                    / run.voxels as f64;
            }
            row!(
                "{name} | {across} | {:.1} ms | {:.1} ms | {:.1}x | {voxels:.3}",
                ours * 1e3,
                theirs * 1e3,
                theirs / ours
            );
        }
    }
    Ok(())
}
