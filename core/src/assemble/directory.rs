//! Writes the tables that [`Directory`](crate::tables::Directory) reads.

use glam::IVec3;
use navbake_formats::GridTables;
use navbake_formats::records::{Cell, Facet, NONE, Stamp, StampOwner};

use super::palettes::pack;
use super::workers::{Workers, concatenate};
use crate::grid::{Bricks, Layout, REGION_BLOCKS, Span, Stored};

/// Set in a region's entry if the other bits are the index of its only cell, and not that of a page.
const ONLY_CELL: u32 = 1;
/// One task packs about this many bricks. Fewer would repeat more slices in their palettes.
const BRICKS_PER_TASK: u32 = 1 << 16;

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
    bricks: Vec<Stored<'a>>,
    facets: Vec<&'a [Facet]>,
}

impl<'a> StampList<'a> {
    /// Adds the stamps of one cell, and returns their run for its `stamps`.
    pub fn add(&mut self, stamps: impl IntoIterator<Item = (StampOwner, Bricks<'a>)>) -> [u32; 2] {
        let first = self.stamps.len() as u32;
        for (owner, Bricks { mixed, full, stored, facets }) in stamps {
            self.stamps.push(Stamp { mixed, full, first_brick: 0, owner: owner.to_bits() });
            self.bricks.push(stored);
            self.facets.push(facets);
        }
        [first, self.stamps.len() as u32]
    }

    /// Completes what [`index_cells`] gave.
    pub fn finish<W: Workers>(
        mut self,
        workers: &W,
        index: GridTables,
        cells: Vec<Cell>,
    ) -> Result<GridTables, W::Stop> {
        let index = self.pack_bricks(workers, index)?;
        let mut facet_starts = Vec::new();
        if self.facets.iter().any(|facets| !facets.is_empty()) {
            facet_starts.push(0);
            for (index, facets) in self.facets.iter().enumerate() {
                facet_starts.push(facet_starts[index] + facets.len() as u32);
            }
        }
        let facets = if facet_starts.is_empty() { Vec::new() } else { concatenate(workers, self.facets) };
        Ok(GridTables {
            facet_starts: facet_starts.into(),
            facets: facets.into(),
            cells: cells.into(),
            stamps: self.stamps.into(),
            ..index
        })
    }

    /// Adds the bricks to the tables, and tells each stamp where its own are.
    fn pack_bricks<W: Workers>(&mut self, workers: &W, tables: GridTables) -> Result<GridTables, W::Stop> {
        let (mut bounds, mut count) = (vec![0], 0);
        for (index, stamp) in self.stamps.iter().enumerate() {
            if count >= BRICKS_PER_TASK {
                bounds.push(index);
                count = 0;
            }
            count += stamp.mixed.count_ones();
        }
        bounds.push(self.stamps.len());
        let parts = workers.run(bounds.len() - 1, |(): &mut (), task| {
            pack(self.bricks[bounds[task]..bounds[task + 1]].iter().copied())
        })?;

        let mut palette_starts = Vec::with_capacity(self.stamps.len());
        let (mut bricks_before, mut slices_before) = (0, 0);
        for (part, &first) in parts.iter().zip(&bounds) {
            for (stamp, placement) in self.stamps[first..].iter_mut().zip(&part.placements) {
                stamp.first_brick = bricks_before + placement.first_brick;
                palette_starts.push(slices_before + placement.palette_start);
            }
            bricks_before += part.bricks.len() as u32;
            slices_before += part.palettes.len() as u32;
        }
        let (bricks, palettes): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.bricks, part.palettes)).unzip();
        Ok(GridTables {
            packed_bricks: concatenate(workers, bricks).into(),
            palettes: concatenate(workers, palettes).into(),
            palette_starts: palette_starts.into(),
            ..tables
        })
    }
}
