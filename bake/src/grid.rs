//! Makes maps of 2D grids.

use navbake_core::assemble::{GRID_HEIGHT, grid_solids};
use navbake_core::kernels::ShapeVoxels;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

use super::{BakeError, BakeOptions, Baked, Plan, Progress, Timings};
use crate::level::GridMap;

/// The map that a game would build from this grid, with its `default` walker.
pub fn build(grid: &GridMap, options: &BakeOptions, progress: &Progress) -> Result<Baked, BakeError> {
    plan(grid, options)?;
    let (mut timings, size) = (Timings::new(), [grid.width, grid.height]);
    let map = progress.stage(&mut timings, "voxelize", 1, || Map::from_grid(size, 1.0, is_blocked(grid)))?;
    let blocks_rebuilt = tables_of(&map).grid.cells.len();
    Ok(Baked { map, blocks_rebuilt, timings, warnings: Vec::new() })
}

/// With agents of the user's own, a grid is baked like any level.
pub fn plan(grid: &GridMap, options: &BakeOptions) -> Result<Plan, BakeError> {
    Plan::for_voxels([grid.width, GRID_HEIGHT as u32, grid.height], options)
}

pub fn solids(grid: &GridMap, plan: &Plan) -> ShapeVoxels {
    let mut solids = grid_solids([grid.width, grid.height], is_blocked(grid));
    // Flyers of radius 0 have no use for the floor, which lies under the bounds.
    solids.retain(|(block, _)| plan.layout.extent.blocks().contains(*block));
    solids
}

fn is_blocked(grid: &GridMap) -> impl Fn(u32, u32) -> bool {
    |x, z| grid.blocked[z as usize * grid.width as usize + x as usize]
}
