//! Turns the static triangles into solid blocks.

use glam::IVec3;
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Layout, OwnedBricks, Rows, Span};
use navbake_core::kernels::{ShapeVoxels, for_each_block, rasterize};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::SourceNode;
use crate::scene::{Part, Triangle};

/// The triangles that one thread has found for each block.
#[derive(Default)]
struct Bins<'a> {
    lists: Vec<([i32; 3], Vec<&'a Triangle>)>,
    by_block: FxHashMap<IVec3, usize>,
    /// Consecutive triangles are mostly in one block.
    last: usize,
}

impl<'a> Bins<'a> {
    fn add(&mut self, layout: &Layout, within: Span, triangles: &'a [Triangle]) {
        vectorized(
            #[inline(always)]
            || {
                for triangle in triangles {
                    for_each_block(
                        &layout.triangle_to_voxels(triangle),
                        within,
                        #[inline(always)]
                        |block| self.list(block).push(triangle),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn list(&mut self, block: IVec3) -> &mut Vec<&'a Triangle> {
        if self.lists.get(self.last).is_none_or(|(last, _)| *last != block.to_array()) {
            self.last = *self.by_block.entry(block).or_insert_with(|| {
                self.lists.push((block.into(), Vec::with_capacity(16)));
                self.lists.len() - 1
            });
        }
        &mut self.lists[self.last].1
    }
}

/// Every voxel within the layout's extent that a triangle touches.
pub fn voxelize(parts: &[Part], layout: &Layout) -> ShapeVoxels {
    voxelize_within(parts.iter(), layout, layout.extent)
}

/// The same for the blocks of `spans` alone. `nodes` starts with those of `parts`.
pub fn voxelize_again(parts: &[Part], nodes: &[SourceNode], layout: &Layout, spans: &[Span]) -> ShapeVoxels {
    let blocks = spans.par_iter().flat_map(|&span| {
        let near = parts.iter().zip(nodes).filter(|(_, node)| node.span.overlaps(span));
        voxelize_within(near.map(|(part, _)| part), layout, span.intersection(layout.extent))
    });
    let mut blocks: ShapeVoxels = blocks.collect();
    blocks.sort_by_key(|(block, _)| block.to_array());
    blocks.dedup_by_key(|(block, _)| *block);
    blocks
}

fn voxelize_within<'a>(parts: impl Iterator<Item = &'a Part>, layout: &Layout, within: Span) -> ShapeVoxels {
    let batches: Vec<_> = parts.flat_map(|part| part.triangles.chunks(4096)).collect();
    let bins = batches.par_iter().fold(Bins::default, |mut bins, batch| {
        bins.add(layout, within, batch);
        bins
    });
    let mut lists: Vec<_> = bins.flat_map_iter(|bins| bins.lists).collect();
    lists.par_sort_unstable_by_key(|&(block, _)| block);
    let blocks = lists.par_chunk_by(|a, b| a.0 == b.0).filter_map(|lists| {
        let (block, mut rows) = (IVec3::from(lists[0].0), Rows::EMPTY);
        for (_, triangles) in lists {
            rasterize(
                triangles.iter().map(|triangle| layout.triangle_to_voxels(triangle)),
                block,
                layout.extent,
                &mut rows,
            );
        }
        Some((block, OwnedBricks::pack(&rows))).filter(|(_, bricks)| !bricks.view().is_empty())
    });
    blocks.collect()
}

/// The blocks of a map that comes as a list of voxels.
pub fn from_voxels(voxels: &[[u32; 3]]) -> ShapeVoxels {
    let mut voxels: Vec<_> = voxels.iter().map(|voxel| IVec3::from(voxel.map(|at| at as i32))).collect();
    voxels.par_sort_unstable_by_key(|&voxel| (voxel >> BLOCK_SHIFT).to_array());
    let blocks = voxels.par_chunk_by(|&a, &b| a >> BLOCK_SHIFT == b >> BLOCK_SHIFT).map(|voxels| {
        let mut rows = Rows::EMPTY;
        voxels.iter().for_each(|&voxel| rows.set(voxel));
        (voxels[0] >> BLOCK_SHIFT, OwnedBricks::pack(&rows))
    });
    blocks.collect()
}
