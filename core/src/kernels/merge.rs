//! Merges the empty blocks of a region into boxes.

use glam::IVec3;

use super::cut::cut;
use crate::cells::Place;
use crate::grid::{BLOCK_SHIFT, Layout, Rows, Span};

/// Boxes that cover the blocks of `blocks`, at most a region, for which `is_empty` holds.
pub fn merge_blocks(blocks: Span, is_empty: impl Fn(IVec3) -> bool) -> Vec<Span> {
    let mut rows = Rows::EMPTY;
    // Each block stands in for a voxel, so that the same cut serves.
    for block in blocks.points().filter(|&block| is_empty(block)) {
        rows.set(block - blocks.min);
    }
    let mut boxes = Vec::new();
    cut(&mut rows, &mut boxes);
    for span in &mut boxes {
        *span = span.moved(blocks.min);
    }
    boxes
}

/// The place of the cell that covers `blocks`.
pub fn place_of(layout: &Layout, blocks: Span, merged: bool) -> Option<Place> {
    let voxels = blocks.scaled(BLOCK_SHIFT);
    Some(Place {
        id: layout.block_id(blocks.min)?,
        origin: voxels.min,
        span: voxels.intersection(layout.bounds),
        merged,
    })
}
