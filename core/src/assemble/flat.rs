//! The solids of a flat level that is given as a 2D grid.

use glam::IVec3;

use crate::grid::{BLOCK_SHIFT, OwnedBricks, Rows, Span};
use crate::kernels::ShapeVoxels;

/// The height of a grid's walls and of its bounds, in voxels.
pub const GRID_HEIGHT: i32 = 2;

/// A floor under the whole grid, and a wall on each blocked square.
pub fn grid_solids([width, depth]: [u32; 2], mut is_blocked: impl FnMut(u32, u32) -> bool) -> ShapeVoxels {
    let floor = Span::new(IVec3::NEG_Y, IVec3::new(width as i32, 0, depth as i32));
    let mut solids = ShapeVoxels::new();
    for block in floor.blocks().points() {
        let (origin, mut walls) = (block << BLOCK_SHIFT, Rows::EMPTY);
        let own = floor.intersection(Span::of_block(block));
        for voxel in own.points().filter(|voxel| is_blocked(voxel.x as u32, voxel.z as u32)) {
            for y in 0..GRID_HEIGHT {
                walls.set(voxel.with_y(y));
            }
        }
        solids.push((block, OwnedBricks::pack(&Rows::of(own.moved(-origin)))));
        if !walls.is_empty() {
            solids.push((block + IVec3::Y, OwnedBricks::pack(&walls)));
        }
    }
    solids
}
