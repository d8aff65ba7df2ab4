//! Divides the grid into cells: single blocks near solids, and merged boxes of empty blocks elsewhere.

use glam::IVec3;
use navbake_core::assemble::{StampList, Workers, index_cells};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, BlockId, Bricks, Layout, REGION_BLOCKS, REGION_SHIFT, Span};
use navbake_core::kernels::merge_blocks;
use navbake_formats::GridTables;
use navbake_formats::records::{Cell, StampOwner};
use rustc_hash::FxHashMap;

use super::volumes::Volumes;
use crate::plan::Plan;
use crate::work::{Cancelled, Tasks, threads};

/// Empty blocks merge only this many metres above a surface, so that what walks there is not in the sky.
const HEADROOM: f32 = 3.0;

/// The voxels of one owner in one block.
pub type BlockSolid<'a> = (IVec3, StampOwner, Bricks<'a>);

struct Stamp<'a> {
    block: BlockId,
    owner: StampOwner,
    bricks: Bricks<'a>,
    /// The blocks that it keeps from being merged.
    influenced: Span,
}

/// A bit for each block of each region.
struct BlockSet(Vec<[u64; REGION_BLOCKS / 64]>);

impl BlockSet {
    fn insert(&mut self, id: BlockId) {
        self.0.as_flattened_mut()[id as usize / 64] |= 1 << (id % 64);
    }

    fn contains(&self, id: BlockId) -> bool {
        self.0.as_flattened()[id as usize / 64] >> (id % 64) & 1 != 0
    }

    fn has_none_in(&self, region: usize) -> bool {
        self.0[region] == [0; _]
    }
}

pub fn lay_out_grid(
    plan: &Plan,
    solids: &[BlockSolid],
    volumes: &Volumes,
    tasks: &Tasks,
) -> Result<GridTables, Cancelled> {
    let layout = &plan.layout;
    let mut stamps = tasks.map(solids, |&(block, owner, bricks)| Stamp {
        block: id_of(layout, block),
        owner,
        bricks,
        influenced: influenced_blocks(plan, block, bricks),
    })?;
    threads::sort_unstable_by_key(&mut stamps, |stamp| (stamp.block, stamp.owner.order()));

    let singles = single_blocks(layout, &stamps, volumes);
    let skylines = skylines(plan, &stamps);
    let regions = tasks.run(singles.0.len(), |(): &mut (), region| {
        cells_of(layout, region, &singles, skylines.get(&region))
    })?;
    let (index, mut cells) = index_cells(layout, regions);

    // Both lists are sorted by block.
    let (mut list, mut rest) = (StampList::default(), &stamps[..]);
    for cell in &mut cells {
        let (own, later) = rest.split_at(rest.iter().take_while(|stamp| stamp.block == cell.id).count());
        cell.stamps = list.add(own.iter().map(|stamp| (stamp.owner, stamp.bricks)));
        rest = later;
    }
    list.finish(tasks, index, cells)
}

fn id_of(layout: &Layout, block: IVec3) -> BlockId {
    layout.block_id(block).expect("solids lie within the extent")
}

fn influenced_blocks(plan: &Plan, block: IVec3, bricks: Bricks) -> Span {
    let solid = bricks.span().moved(block << BLOCK_SHIFT);
    let headroom = (plan.layout.length_in_voxels(HEADROOM) as i32).min(2 * BLOCK);
    let mut influenced = solid.grown(plan.spread());
    influenced.max.y = influenced.max.y.max(solid.max.y + headroom);
    influenced.intersection(plan.layout.bounds).blocks()
}

/// The blocks that are cells of their own.
#[allow(clippy::disallowed_methods, clippy::iter_over_hash_type, reason = "it fills a set")]
fn single_blocks(layout: &Layout, stamps: &[Stamp], volumes: &Volumes) -> BlockSet {
    let mut singles = BlockSet(vec![[0; _]; layout.regions.volume() as usize]);
    for stamp in stamps {
        singles.insert(stamp.block);
        for block in stamp.influenced.points() {
            singles.insert(id_of(layout, block));
        }
    }
    for &block in volumes.blocks.keys() {
        singles.insert(id_of(layout, block));
    }
    singles
}

/// For each region with walls, the y of the blocks just above its highest.
///
/// No merged cell crosses that height. A cell has one sector, and a hall without a ceiling must not take the sky.
fn skylines(plan: &Plan, stamps: &[Stamp]) -> FxHashMap<usize, i32> {
    let mut skylines = FxHashMap::default();
    for stamp in stamps.iter().filter(|stamp| stamp.owner.bounds_rooms() && plan.has_floor_plan()) {
        let skyline = skylines.entry(stamp.block as usize / REGION_BLOCKS).or_insert(i32::MIN);
        *skyline = (plan.layout.block(stamp.block).y + 1).max(*skyline);
    }
    skylines
}

/// The cells of one region, sorted by id.
fn cells_of(layout: &Layout, region: usize, singles: &BlockSet, skyline: Option<&i32>) -> Vec<Cell> {
    let first = (region * REGION_BLOCKS) as BlockId;
    let whole = Span::unit(layout.block(first) >> REGION_SHIFT).scaled(REGION_SHIFT);
    let blocks = whole.intersection(layout.bounds.blocks());
    if singles.has_none_in(region) {
        return Vec::from_iter(merged_cell(layout, blocks));
    }
    let ids = (first..first + REGION_BLOCKS as BlockId).filter(|&id| singles.contains(id));
    let mut cells: Vec<_> = ids.map(|id| Cell { id, size: [1; 3], merged: 0, stamps: [0; 2] }).collect();
    let boxes = merge_blocks(blocks, |block| layout.block_id(block).is_some_and(|id| !singles.contains(id)));
    for Span { min, max } in boxes {
        let cut = skyline.map_or(min.y, |&y| y.clamp(min.y, max.y));
        let parts = [Span::new(min, max.with_y(cut)), Span::new(min.with_y(cut), max)];
        cells.extend(parts.into_iter().filter_map(|blocks| merged_cell(layout, blocks)));
    }
    cells.sort_unstable_by_key(|cell| cell.id);
    cells
}

fn merged_cell(layout: &Layout, blocks: Span) -> Option<Cell> {
    if blocks.is_empty() {
        return None;
    }
    let size = blocks.size().to_array().map(|side| side as u8);
    Some(Cell { id: layout.block_id(blocks.min)?, size, merged: 1, stamps: [0; 2] })
}
