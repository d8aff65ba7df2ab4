//! Finds the baked cell and the baked solids of a block.

use glam::IVec3;
use navbake_formats::records::{Brick, Cell, CellStart, Stamp};
use navbake_formats::{GridTables, LayerTables, run};

use super::bricks::Bricks;
use super::cell::{CellView, Contents, Place};
use super::layout::{BLOCK_SHIFT, BlockId, Layout, REGION_BLOCKS};
use super::span::Span;

/// A view of a map's grid tables. No lookup trusts them: a damaged entry reads as absent.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub layout: &'a Layout,
    regions: &'a [u32],
    pages: &'a [[u32; REGION_BLOCKS]],
    pub cells: &'a [Cell],
    stamps: &'a [Stamp],
    bricks: &'a [Brick],
}

impl<'a> Directory<'a> {
    #[inline]
    pub fn new(layout: &'a Layout, tables: &'a GridTables) -> Self {
        let GridTables { regions, pages, cells, stamps, bricks } = tables;
        Self { layout, regions, pages, cells, stamps, bricks }
    }

    /// The index of the cell that holds a block.
    #[inline]
    pub fn cell_index(&self, id: BlockId) -> Option<usize> {
        let entry = *self.regions.get(id as usize / REGION_BLOCKS)? as usize;
        match entry & 1 {
            0 => self.pages.get(entry >> 1).map(|page| page[id as usize % REGION_BLOCKS] as usize),
            _ => Some(entry >> 1),
        }
    }

    #[inline]
    pub fn index_of(&self, block: IVec3) -> Option<usize> {
        self.cell_index(self.layout.block_id(block)?).filter(|&index| index < self.cells.len())
    }

    #[inline]
    pub fn place(&self, index: usize) -> Option<Place> {
        let cell = self.cells.get(index)?;
        let size =
            if cell.merged == 0 { IVec3::ONE } else { IVec3::from(cell.size.map(|n| n.min(8).into())) };
        let block = self.layout.block(cell.id);
        let span = Span::new(block, block + size).scaled(BLOCK_SHIFT).intersection(self.layout.bounds);
        Some(Place { id: cell.id, origin: block << BLOCK_SHIFT, span, merged: cell.merged != 0 })
    }

    /// A cell's share of a baked layer.
    #[inline]
    pub fn cell(&self, layer: &Layer<'a>, index: usize) -> Option<CellView<'a>> {
        Some(CellView { place: self.place(index)?, contents: layer.contents(index)? })
    }

    /// The baked solids in a block, each with its owner.
    #[inline]
    pub fn stamps(&self, block: IVec3) -> impl Iterator<Item = (u32, Bricks<'a>)> + use<'a> {
        let bricks = self.bricks;
        let stamps = self.index_of(block).map(|index| run(self.stamps, self.cells[index].stamps));
        stamps.unwrap_or_default().iter().map(move |&Stamp { mixed, full, first_brick, owner }| {
            let stored = run(bricks, [first_brick, first_brick.saturating_add(mixed.count_ones())]);
            (owner, Bricks { mixed, full, stored })
        })
    }
}

/// A view of a baked layer's tables.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub starts: &'a [CellStart],
    pub all: Contents<'a>,
}

impl<'a> Layer<'a> {
    #[inline]
    pub fn new(tables: &'a LayerTables) -> Self {
        let LayerTables { starts, groups, pieces, links, gates } = tables;
        Self { starts, all: Contents { groups, pieces, links, gates } }
    }

    #[inline]
    pub fn contents(&self, index: usize) -> Option<Contents<'a>> {
        let [start, end] = self.starts.get(index..)?.first_chunk()?;
        Some(Contents {
            groups: run(self.all.groups, [start.group, end.group]),
            pieces: run(self.all.pieces, [start.piece, end.piece]),
            links: run(self.all.links, [start.link, end.link]),
            gates: run(self.all.gates, [start.gate, end.gate]),
        })
    }
}
