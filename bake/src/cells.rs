//! Divides the grid into cells: single blocks near solids, and merged boxes of empty blocks elsewhere.

use glam::IVec3;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Bricks, REGION_BLOCKS, REGION_SHIFT, Span};
use navbake_core::kernels::merge_blocks;
use navbake_formats::GridTables;
use navbake_formats::records::{Cell, NONE, Stamp, StampOwner};
use rayon::prelude::*;

use super::concat::concatenate;
use super::plan::Plan;
use super::tagged::Volumes;

/// Empty blocks merge only this many metres above a surface, so that what walks there is not in the sky.
const HEADROOM: f32 = 3.0;

/// A bit for each block of each region.
struct BlockSet(Vec<[u64; REGION_BLOCKS / 64]>);

impl BlockSet {
    fn insert(&mut self, id: u32) {
        self.0.as_flattened_mut()[id as usize / 64] |= 1 << (id % 64);
    }

    fn contains(&self, id: u32) -> bool {
        self.0.as_flattened()[id as usize / 64] >> (id % 64) & 1 != 0
    }
}

/// `solids` holds the voxels of each owner in each block.
pub fn lay_out_cells(plan: &Plan, solids: &[(IVec3, StampOwner, Bricks)], volumes: &Volumes) -> GridTables {
    let layout = &plan.layout;
    let id_of = |block: IVec3| layout.block_id(block).expect("solids lie within the extent");
    let stamps = solids
        .par_iter()
        .map(|&(block, owner, bricks)| (id_of(block), owner, bricks, blocks_reached(plan, block, bricks)));
    let mut stamps: Vec<_> = stamps.collect();
    stamps.par_sort_unstable_by_key(|&(id, owner, ..)| (id, owner.order()));
    let mut single = BlockSet(vec![[0; _]; layout.regions.volume() as usize]);
    for &(id, _, _, reached) in &stamps {
        single.insert(id);
        reached.points().for_each(|block| single.insert(id_of(block)));
    }
    volumes.blocks.keys().for_each(|&block| single.insert(id_of(block)));
    let regions: Vec<_> =
        (0..single.0.len()).into_par_iter().map(|region| cells_of(plan, region, &single)).collect();
    let (mut tables, mut cells) = index_cells(plan, regions);
    let mut records = Vec::with_capacity(stamps.len());
    let bricks = concatenate(stamps.iter().map(|(_, _, bricks, _)| bricks.stored).collect());
    let mut first_brick = 0;
    let mut stamps = stamps.into_iter().peekable();
    for cell in &mut cells {
        let first = records.len() as u32;
        while let Some((_, owner, Bricks { mixed, full, stored }, _)) =
            stamps.next_if(|stamp| stamp.0 == cell.id)
        {
            records.push(Stamp { mixed, full, first_brick, owner: owner.to_bits() });
            first_brick += stored.len() as u32;
        }
        cell.stamps = [first, records.len() as u32];
    }
    (tables.cells, tables.stamps, tables.bricks) = (cells.into(), records.into(), bricks.into());
    tables
}

fn blocks_reached(plan: &Plan, block: IVec3, bricks: Bricks) -> Span {
    let solid = bricks.span().moved(block << BLOCK_SHIFT);
    let mut reached = solid.grown(plan.spread());
    reached.max.y =
        reached.max.y.max(solid.max.y + (plan.layout.length_in_voxels(HEADROOM) as i32).min(2 * BLOCK));
    reached.intersection(plan.layout.bounds).blocks()
}

/// The cells of one region, sorted by id.
fn cells_of(plan: &Plan, region: usize, single: &BlockSet) -> Vec<Cell> {
    let (layout, first) = (&plan.layout, (region * REGION_BLOCKS) as u32);
    let blocks = Span::unit(layout.block(first) >> REGION_SHIFT)
        .scaled(REGION_SHIFT)
        .intersection(layout.bounds.blocks());
    let merged = |blocks: Span| {
        let size = blocks.size().to_array().map(|side| side as u8);
        layout.block_id(blocks.min).filter(|_| !blocks.is_empty()).map(|id| Cell {
            id,
            size,
            merged: 1,
            stamps: [0; 2],
        })
    };
    if single.0[region] == [0; _] {
        return merged(blocks).into_iter().collect();
    }
    let boxes = merge_blocks(blocks, |block| layout.block_id(block).is_some_and(|id| !single.contains(id)));
    let singles = (first..first + REGION_BLOCKS as u32).filter(|&id| single.contains(id));
    let mut cells: Vec<_> = singles.map(|id| Cell { id, size: [1; 3], merged: 0, stamps: [0; 2] }).collect();
    cells.extend(boxes.into_iter().filter_map(merged));
    cells.sort_unstable_by_key(|cell| cell.id);
    cells
}

/// The tables that lead from a block to its cell, and all the cells.
fn index_cells(plan: &Plan, regions: Vec<Vec<Cell>>) -> (GridTables, Vec<Cell>) {
    let (mut entries, mut pages, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for region in regions {
        entries.push(match region[..] {
            [] => NONE,
            [only] if only.merged != 0 => (cells.len() as u32) << 1 | 1,
            _ => {
                let mut page = [NONE; REGION_BLOCKS];
                for (index, cell) in (cells.len() as u32..).zip(&region) {
                    let corner = plan.layout.block(cell.id);
                    let blocks = Span::new(corner, corner + IVec3::from(cell.size.map(i32::from))).points();
                    blocks
                        .filter_map(|block| plan.layout.block_id(block))
                        .for_each(|id| page[id as usize % REGION_BLOCKS] = index);
                }
                pages.push(page);
                (pages.len() as u32 - 1) << 1
            }
        });
        cells.extend(region);
    }
    (GridTables { regions: entries.into(), pages: pages.into(), ..GridTables::default() }, cells)
}
