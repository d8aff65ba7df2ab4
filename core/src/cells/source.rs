//! Lookups that work on any layer of cells, baked or changed in play.

use glam::IVec3;
use navbake_formats::records::{Gate, Opening};

use super::CellView;
use crate::grid::{BlockId, Layout, Span};

/// One lookup covers at most this many blocks, so that a box from a damaged file cannot stall it.
const MAX_BLOCKS: usize = 1 << 18;

/// A layer of free space whose cells live for `'a`.
pub trait CellSource<'a> {
    fn layout(&self) -> &'a Layout;

    /// The cell that holds a block.
    fn cell(&self, block: BlockId) -> Option<CellView<'a>>;

    /// The cell that holds the block at these coordinates.
    #[inline]
    fn cell_at(&self, block: IVec3) -> Option<CellView<'a>> {
        self.cell(self.layout().block_id(block)?)
    }

    /// The cells that overlap some voxels, once each.
    fn cells_in(&self, voxels: Span) -> impl Iterator<Item = CellView<'a>> {
        let blocks = voxels.intersection(self.layout().bounds).blocks();
        blocks.points().take(MAX_BLOCKS).filter_map(move |block| {
            // A merged cell is met at each of its blocks, and counts at the first.
            self.cell_at(block).filter(|cell| cell.place.span.blocks().intersection(blocks).min == block)
        })
    }

    /// Whether the two sectors of an opening touch there, in pieces that no gate blocks.
    fn crosses(&self, opening: &Opening, blocks: impl Fn(Gate) -> bool) -> bool {
        let around = Span::from_corners(opening.corners).grown(1);
        let is_open_on_side = |cell: &CellView, index: u16, side: usize| {
            cell.piece(index).is_some_and(|piece| {
                piece.sector == opening.sectors[side] && !cell.gates(piece).iter().any(|&gate| blocks(gate))
            })
        };
        for cell in self.cells_in(around) {
            for (_, piece) in cell.pieces().filter(|&(index, _)| is_open_on_side(&cell, index, 0)) {
                for contact in cell.contacts(piece) {
                    if cell.span_of(contact).grown(1).overlaps(around)
                        && let Some(other) = self.cell(contact.cell)
                        && other.place.id == contact.cell
                        && is_open_on_side(&other, contact.piece, 1)
                    {
                        return true;
                    }
                }
            }
        }
        false
    }
}
