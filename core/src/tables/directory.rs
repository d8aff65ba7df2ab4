//! Finds the baked cell and the baked solids of a block.
//!
//! The directory is a page table of two storeys. A region that is all one cell names it directly, so open sky
//! costs four bytes a region. Any other names a page, which has a cell's index for each of its blocks.

use glam::IVec3;
use navbake_formats::records::{Cell, Gate, Stamp, StampOwner};
use navbake_formats::{GridTables, run};

use super::Layer;
use crate::cells::{CellView, Place};
use crate::grid::{BLOCK_SHIFT, BlockId, Bricks, Layout, REGION_BLOCKS, REGION_SHIFT, Span, Stored};
use crate::kernels::SolidSource;

/// A view of a map's grid tables.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub layout: &'a Layout,
    regions: &'a [u32],
    pages: &'a [[u32; REGION_BLOCKS]],
    pub cells: &'a [Cell],
    stamps: &'a [Stamp],
    /// Few lookups need the bricks or the facets, so those tables are opened only then.
    tables: &'a GridTables,
}

impl<'a> Directory<'a> {
    #[inline]
    pub fn new(layout: &'a Layout, tables: &'a GridTables) -> Self {
        let GridTables { regions, pages, cells, stamps, .. } = tables;
        Self { layout, regions, pages, cells, stamps, tables }
    }

    /// The index of the cell that holds a block.
    #[inline(always)]
    pub fn cell_index(&self, id: BlockId) -> Option<usize> {
        let entry = *self.regions.get(id as usize / REGION_BLOCKS)? as usize;
        // The low bit tells a cell's index from a page's.
        let is_page = entry & 1 == 0;
        let index = entry >> 1;
        if is_page {
            self.pages.get(index).map(|page| page[id as usize % REGION_BLOCKS] as usize)
        } else {
            Some(index)
        }
    }

    /// Like [`Self::cell_index`], from a block's coordinates. The result is a valid index of [`Self::cells`].
    #[inline]
    pub fn index_of(&self, block: IVec3) -> Option<usize> {
        self.cell_index(self.layout.block_id(block)?).filter(|&index| index < self.cells.len())
    }

    /// Where the cell with this index lies.
    #[inline]
    pub fn place(&self, index: usize) -> Option<Place> {
        let cell = self.cells.get(index)?;
        Some(self.place_from(cell, self.layout.block(cell.id)))
    }

    /// Where a cell lies, given its least block.
    #[inline(always)]
    pub fn place_from(&self, cell: &Cell, block: IVec3) -> Place {
        let side = |axis: usize| i32::from(cell.size[axis]).min(1 << REGION_SHIFT);
        let size = if cell.merged == 0 { IVec3::ONE } else { IVec3::new(side(0), side(1), side(2)) };
        let span = Span::new(block, block + size).scaled(BLOCK_SHIFT).intersection(self.layout.bounds);
        Place { id: cell.id, origin: block << BLOCK_SHIFT, span, merged: cell.merged != 0 }
    }

    /// A cell's share of a baked layer.
    #[inline]
    pub fn cell(&self, layer: &Layer<'a>, index: usize) -> Option<CellView<'a>> {
        Some(CellView { place: self.place(index)?, contents: layer.contents(index)? })
    }

    /// The baked solids in a block, each with its owner.
    #[inline]
    pub fn stamps(&self, block: IVec3) -> impl Iterator<Item = (StampOwner, Bricks<'a>)> + use<'a> {
        self.stamps_among(self.index_of(block).map_or([0; 2], |index| self.cells[index].stamps))
    }

    /// The static geometry in the cell with this index.
    #[inline]
    pub fn static_solid(&self, index: usize) -> Bricks<'a> {
        let mut stamps = self.stamps_among(self.cells.get(index).map_or([0; 2], |cell| cell.stamps));
        // It comes first.
        stamps
            .next()
            .filter(|&(owner, _)| owner == StampOwner::Static)
            .map(|stamp| stamp.1)
            .unwrap_or_default()
    }

    #[inline(always)]
    fn stamps_among(&self, own: [u32; 2]) -> impl Iterator<Item = (StampOwner, Bricks<'a>)> + use<'a> {
        let tables = self.tables;
        let stamps = run(self.stamps, own).iter().zip(own[0] as usize..);
        stamps.map(
            #[inline(always)]
            move |(&Stamp { mixed, full, first_brick, owner }, index)| {
                let bricks = [first_brick, first_brick.saturating_add(mixed.count_ones())];
                let stored = match tables.palette_starts.get(index) {
                    Some(&start) => Stored::Packed {
                        bricks: tables.packed_bricks.run(bricks),
                        palette: tables.palettes.get(start as usize..).unwrap_or_default(),
                    },
                    None => Stored::Plain(tables.bricks.run(bricks)),
                };
                let ends = tables.facet_starts.get(index..).and_then(<[_]>::first_chunk);
                let facets = ends.map_or(&[][..], |&ends| tables.facets.run(ends));
                (StampOwner::from_bits(owner), Bricks { mixed, full, stored, facets })
            },
        )
    }
}

/// The solids as exported.
impl<'a> SolidSource<'a> for Directory<'a> {
    fn layout(&self) -> &'a Layout {
        self.layout
    }

    #[inline]
    fn for_each_solid(&self, block: IVec3, mut visit: impl FnMut(Option<Gate>, Bricks<'a>)) {
        for (owner, bricks) in self.stamps(block) {
            visit(owner.gate(), bricks);
        }
    }
}
