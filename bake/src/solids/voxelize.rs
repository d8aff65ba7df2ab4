//! Turns the static geometry into solid blocks.
//!
//! First each triangle is listed under the blocks that it touches. Then each block is rasterized on its own, so
//! no two threads write to the same voxels.

use glam::IVec3;
use navbake_core::assemble::grid_solids;
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Layout, OwnedBricks, Rows, Span};
use navbake_core::ground::facet_of;
use navbake_core::kernels::{FEW_BLOCKS, ShapeVoxels, for_each_block, rasterize};
use navbake_formats::records::Facet;
use rustc_hash::FxHashMap;

use crate::input::{Level, Part, Source, Triangle};
use crate::plan::Plan;
use crate::rebake::SourceNode;
use crate::work::{Cancelled, Tasks, threads};

const TRIANGLES_PER_TASK: usize = 4096;

/// The static voxels within some boxes of blocks. Elsewhere those of the previous map are right.
pub struct Statics {
    within: Vec<Span>,
    pub voxels: ShapeVoxels,
}

impl Statics {
    /// All of them.
    pub fn of(level: &Level, plan: &Plan, tasks: &Tasks) -> Result<Self, Cancelled> {
        let layout = &plan.layout;
        let voxels = match level.source {
            Source::Meshes { .. } => voxelize(level.statics.iter(), plan, layout.extent, &tasks.long_pass())?,
            Source::Voxels { blocked, .. } => pack_voxels(blocked, tasks)?,
            Source::Grid { size, blocked } => {
                let mut solids =
                    grid_solids(size, |x, z| blocked[z as usize * size[0] as usize + x as usize]);
                // Flyers of radius 0 have no use for the floor, which lies under the bounds.
                solids.retain(|(block, _)| layout.extent.blocks().contains(*block));
                solids
            }
        };
        Ok(Self { within: vec![layout.extent], voxels })
    }

    /// Those `within` some boxes of whole blocks, or more. `nodes` starts with those of the level's `statics`.
    pub fn again(
        level: &Level,
        nodes: &[SourceNode],
        plan: &Plan,
        within: Vec<Span>,
        tasks: &Tasks,
    ) -> Result<Self, Cancelled> {
        if !matches!(level.source, Source::Meshes { .. }) {
            return Self::of(level, plan, tasks);
        }
        let in_each_box = tasks.map(&within, |&span| {
            let near = level.statics.iter().zip(nodes).filter(|(_, node)| node.span.overlaps(span));
            voxelize(near.map(|(part, _)| part), plan, span.intersection(plan.layout.extent), tasks)
        })?;
        let mut voxels = ShapeVoxels::new();
        for blocks in in_each_box {
            voxels.extend(blocks?);
        }
        // The boxes can overlap.
        voxels.sort_by_key(|(block, _)| block.to_array());
        voxels.dedup_by_key(|(block, _)| *block);
        Ok(Self { within, voxels })
    }

    /// Whether a block was voxelized, even if that gave nothing.
    pub fn covers(&self, block: IVec3) -> bool {
        self.within.iter().any(|span| span.overlaps(Span::of_block(block)))
    }
}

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

/// The voxels that triangles touch, in the blocks that `within` overlaps.
fn voxelize<'a>(
    parts: impl Iterator<Item = &'a Part<'a>>,
    plan: &Plan,
    within: Span,
    tasks: &Tasks,
) -> Result<ShapeVoxels, Cancelled> {
    let layout = &plan.layout;
    let with_facets = plan.has_walkers();
    // A small triangle is listed under blocks that it just misses, and leaves facets there. A large one must not
    // become small by being cut to `within`, or a rebake would have other facets than a full bake.
    let listed =
        if with_facets { within.grown(FEW_BLOCKS * BLOCK).intersection(layout.extent) } else { within };
    let mut batches = Vec::new();
    for part in parts {
        batches.extend(part.triangles.chunks(TRIANGLES_PER_TASK).map(|batch| (part.bears_walkers, batch)));
    }
    // Triangles that bear walkers have bins of their own.
    let bins = tasks.fold(&batches, |bins: &mut [Bins; 2], &(bears_walkers, batch)| {
        bins[usize::from(bears_walkers)].add(layout, listed, batch);
    })?;
    let mut lists = Vec::new();
    for (bins, bears_walkers) in bins.into_iter().flat_map(|bins| bins.into_iter().zip([false, true])) {
        lists.extend(bins.lists.into_iter().map(|(block, triangles)| (block, bears_walkers, triangles)));
    }
    lists.retain(|&(block, ..)| within.overlaps(Span::of_block(block.into())));
    threads::sort_unstable_by_key(&mut lists, |&(block, ..)| block);
    let lists_by_block: Vec<_> = lists.chunk_by(|a, b| a.0 == b.0).collect();
    let mut blocks = tasks.map(&lists_by_block, |lists| {
        let block = IVec3::from(lists[0].0);
        let (mut rows, mut facets) = (Rows::EMPTY, Vec::new());
        for (_, bears_walkers, triangles) in *lists {
            let in_voxels = triangles.iter().map(|triangle| layout.triangle_to_voxels(triangle));
            rasterize(in_voxels.clone(), block, layout.extent, &mut rows);
            if with_facets {
                vectorized(
                    #[inline(always)]
                    || {
                        for triangle in in_voxels {
                            if let Some(facet) = facet_of(&triangle, block, *bears_walkers) {
                                facets.push(facet);
                            }
                        }
                    },
                );
            }
        }
        let mut bricks = OwnedBricks::pack(&rows);
        bricks.facets = in_fixed_order(facets);
        (block, bricks)
    })?;
    // A triangle can be listed under a block that it just misses.
    blocks.retain(|(_, bricks)| !bricks.view().is_empty());
    Ok(blocks)
}

/// The blocks of a level that comes as a list of voxels.
fn pack_voxels(voxels: &[[u32; 3]], tasks: &Tasks) -> Result<ShapeVoxels, Cancelled> {
    let mut voxels: Vec<_> =
        voxels.iter().map(|&voxel| IVec3::from(voxel.map(|along| along as i32))).collect();
    threads::sort_unstable_by_key(&mut voxels, |&voxel| (voxel >> BLOCK_SHIFT).to_array());
    let voxels_by_block: Vec<_> = voxels.chunk_by(|&a, &b| a >> BLOCK_SHIFT == b >> BLOCK_SHIFT).collect();
    tasks.map(&voxels_by_block, |voxels| {
        let mut rows = Rows::EMPTY;
        for &voxel in *voxels {
            rows.set(voxel);
        }
        (voxels[0] >> BLOCK_SHIFT, OwnedBricks::pack(&rows))
    })
}

/// Threads find a block's triangles in any order. Those that bear walkers go first, and so win ties.
fn in_fixed_order(mut facets: Vec<Facet>) -> Vec<Facet> {
    let words: fn(&Facet) -> &[u32; 10] = bytemuck::cast_ref;
    facets.sort_unstable_by(|a, b| a.flags.cmp(&b.flags).then_with(|| words(a).cmp(words(b))));
    facets.dedup();
    facets
}
