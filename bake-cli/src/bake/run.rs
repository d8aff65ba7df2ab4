//! Bakes an imported level.

use navbake_bake::internals::Preview;
use navbake_bake::{Bake, BakeOptions, Warning};
use navbake_runtime::Map;

use super::messages::{BakeError, refusal, wording_for};
use super::nodes::scene_of;
use super::progress::{Progress, Timings};
use crate::import::Level;

/// A finished bake.
pub struct Baked {
    pub map: Map,
    /// The number of blocks that were built.
    pub blocks_rebuilt: usize,
    pub timings: Timings,
    /// Those of the import, then those of the bake.
    pub warnings: Vec<String>,
}

pub fn bake(level: &Level, options: &BakeOptions, progress: &Progress) -> Result<Baked, BakeError> {
    rebake(level, options, None, progress)
}

/// Gives the same map as [`bake`], and builds only the blocks that differ from those of `previous`.
pub fn rebake(
    level: &Level,
    options: &BakeOptions,
    previous: Option<&Map>,
    progress: &Progress,
) -> Result<Baked, BakeError> {
    let scene = scene_of(level, options)?;
    let mut timings = Timings::new();
    let mut bake = Bake::new(&scene, options).on_progress(progress.listener(&mut timings));
    if let Some(previous) = previous {
        bake = bake.reuse(previous);
    }
    let baked = bake.run().map_err(|error| refusal(level, error))?;
    let warnings = all_warnings(level, &baked.warnings);
    Ok(Baked { map: baked.map, blocks_rebuilt: baked.blocks_rebuilt, timings, warnings })
}

/// Plans a bake without running it. `inspect` gets the plan, and the warnings up to that point.
pub fn preview<R>(
    level: &Level,
    options: &BakeOptions,
    inspect: impl FnOnce(&Preview, Vec<String>) -> R,
) -> Result<R, BakeError> {
    let scene = scene_of(level, options)?;
    let preview = Preview::new(&scene, options).map_err(|error| refusal(level, error))?;
    Ok(inspect(&preview, all_warnings(level, &preview.plan.warnings)))
}

fn all_warnings(level: &Level, of_bake: &[Warning]) -> Vec<String> {
    let mut warnings = match level {
        Level::Scene(scene) => scene.warnings.clone(),
        Level::Voxels(_) | Level::Grid(_) => Vec::new(),
    };
    warnings.extend(of_bake.iter().map(|warning| wording_for(level).warning(warning)));
    warnings
}
