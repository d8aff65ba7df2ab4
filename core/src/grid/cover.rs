//! Covers the voxels of a block with boxes, for drawing.

use glam::{IVec3, ivec3};

use super::layout::BLOCK;
use super::rows::{Rows, bit_run};
use super::span::Span;

/// Boxes that do not overlap, each at most `max_height` voxels high. `origin` is the block's least voxel.
///
/// This is greedy meshing: the first voxel that is left grows along x, then z, then y.
pub fn cover(rows: &Rows, origin: IVec3, max_height: usize) -> Vec<Span> {
    const SIDE: usize = BLOCK as usize;
    let mut left = rows.0;
    let mut boxes = Vec::new();
    for z in 0..SIDE {
        for y in 0..SIDE {
            while left[z][y] != 0 {
                let x = left[z][y].trailing_zeros();
                let width = (left[z][y] >> x).trailing_ones();
                let run = bit_run(x, x + width);
                let depth = left[z..].iter().take_while(|slice| slice[y] & run == run).count();
                let slices = &mut left[z..z + depth];
                let is_full = |&y: &usize| slices.iter().all(|slice| slice[y] & run == run);
                let height = 1 + (y + 1..SIDE.min(y + max_height)).take_while(is_full).count();
                for row in slices.iter_mut().flat_map(|slice| &mut slice[y..y + height]) {
                    *row &= !run;
                }
                let min = origin + ivec3(x as i32, y as i32, z as i32);
                boxes.push(Span::new(min, min + ivec3(width as i32, height as i32, depth as i32)));
            }
        }
    }
    boxes
}
