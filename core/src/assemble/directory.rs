//! Writes the tables that [`Directory`](crate::tables::Directory) reads.

use glam::IVec3;
use navbake_formats::GridTables;
use navbake_formats::records::{Brick, Cell, Facet, NONE, Stamp, StampOwner};

use super::workers::{Workers, concatenate};
use crate::grid::{Bricks, Layout, REGION_BLOCKS, Span};

/// Set in a region's entry if the other bits are the index of its only cell, and not that of a page.
const ONLY_CELL: u32 = 1;

/// Takes the cells of each region of the layout, sorted by id.
///
/// Gives the tables that lead from a block to the index of its cell, and all the cells. Those still need their
/// stamps, so they are not in the tables yet.
pub fn index_cells(layout: &Layout, regions: Vec<Vec<Cell>>) -> (GridTables, Vec<Cell>) {
    let (mut entries, mut pages, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for region in regions {
        let first = cells.len() as u32;
        match region[..] {
            [] => entries.push(NONE),
            [only] if only.merged != 0 => entries.push(first << 1 | ONLY_CELL),
            _ => {
                entries.push((pages.len() as u32) << 1);
                pages.push(page_of(layout, &region, first));
            }
        }
        cells.extend(region);
    }
    (GridTables { regions: entries.into(), pages: pages.into(), ..GridTables::default() }, cells)
}

/// For each block of a region, the index of its cell. The region's cells are numbered from `first`.
fn page_of(layout: &Layout, cells: &[Cell], first: u32) -> [u32; REGION_BLOCKS] {
    let mut page = [NONE; REGION_BLOCKS];
    for (index, cell) in (first..).zip(cells) {
        let corner = layout.block(cell.id);
        let blocks = Span::new(corner, corner + IVec3::from(cell.size.map(i32::from)));
        for id in blocks.points().filter_map(|block| layout.block_id(block)) {
            page[id as usize % REGION_BLOCKS] = index;
        }
    }
    page
}

/// Collects stamps. A stamp is the solid voxels of one owner in one block.
#[derive(Default)]
pub struct StampList<'a> {
    stamps: Vec<Stamp>,
    /// The stored bricks of each stamp.
    bricks: Vec<&'a [Brick]>,
    brick_count: u32,
    facets: Vec<&'a [Facet]>,
}

impl<'a> StampList<'a> {
    /// Adds the stamps of one cell, and returns their run for its `stamps`.
    pub fn add(&mut self, stamps: impl IntoIterator<Item = (StampOwner, Bricks<'a>)>) -> [u32; 2] {
        let first = self.stamps.len() as u32;
        for (owner, Bricks { mixed, full, stored, facets }) in stamps {
            self.stamps.push(Stamp { mixed, full, first_brick: self.brick_count, owner: owner.to_bits() });
            self.bricks.push(stored);
            self.facets.push(facets);
            self.brick_count += stored.len() as u32;
        }
        [first, self.stamps.len() as u32]
    }

    /// Completes what [`index_cells`] gave.
    pub fn finish(self, workers: &impl Workers, index: GridTables, cells: Vec<Cell>) -> GridTables {
        let bricks = concatenate(workers, self.bricks);
        let mut facet_starts = Vec::new();
        if self.facets.iter().any(|facets| !facets.is_empty()) {
            facet_starts.push(0);
            for (index, facets) in self.facets.iter().enumerate() {
                facet_starts.push(facet_starts[index] + facets.len() as u32);
            }
        }
        let facets = if facet_starts.is_empty() { Vec::new() } else { concatenate(workers, self.facets) };
        GridTables {
            facet_starts: facet_starts.into(),
            facets: facets.into(),
            cells: cells.into(),
            stamps: self.stamps.into(),
            bricks: bricks.into(),
            ..index
        }
    }
}
