//! The voxels that a caller asks about, and the cells and boxes in them.

use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK_SHIFT, Layout, REGION_SHIFT, Span, voxel_of};
use navbake_core::tables::Directory;

#[derive(Clone, Copy)]
pub struct Window<'a> {
    layout: &'a Layout,
    pub voxels: Span,
}

impl<'a> Window<'a> {
    /// The voxels within `limits` that a box in metres touches.
    pub fn new(layout: &'a Layout, [min, max]: [[f32; 3]; 2], limits: Span) -> Self {
        let (min, max) = (layout.to_voxels(min), layout.to_voxels(max));
        // False for NaN too.
        let is_box = min.cmple(max).all();
        if !is_box {
            return Self { layout, voxels: Span::EMPTY };
        }
        // A corner may be infinite. Anywhere beyond the limits is as good as just beyond them.
        let [first, last] = [min, max].map(|corner| voxel_of(limits.grown(1).nearest(corner, 0.5)));
        Self { layout, voxels: Span::new(first, last + 1).intersection(limits) }
    }

    /// The part of a span that lies in the window, in metres.
    pub fn clip(&self, span: Span) -> Option<[[f32; 3]; 2]> {
        let inside = span.intersection(self.voxels);
        (!inside.is_empty()).then(|| self.layout.span_to_metres(inside))
    }

    /// The index of each baked cell that has a block in the window, region by region.
    pub fn baked_cells(self, directory: Directory<'a>) -> impl Iterator<Item = usize> {
        let blocks = self.voxels.blocks();
        blocks.coarse(REGION_SHIFT).points().flat_map(move |region| {
            let wanted = Span::unit(region).scaled(REGION_SHIFT).intersection(blocks);
            // Most of a large map is regions of one empty cell, which need no look at each block.
            let is_one_cell = directory.index_of(wanted.min) == directory.index_of(wanted.max - 1);
            let looked_at = if is_one_cell { Span::unit(wanted.min) } else { wanted };
            looked_at.points().filter_map(move |block| {
                let index = directory.index_of(block)?;
                // A merged cell is met at each of its blocks, and counts at the first.
                let first = (directory.place(index)?.origin >> BLOCK_SHIFT).max(wanted.min);
                (first == block).then_some(index)
            })
        })
    }

    /// The index of each piece of a cell that has a box in the window.
    pub fn pieces_of(self, cell: CellView<'a>) -> impl Iterator<Item = u16> + use<'a> {
        let is_whole = self.voxels.intersection(cell.place.span) == cell.place.span;
        let mut touched = Vec::new();
        if !is_whole && self.voxels.overlaps(cell.place.span) {
            cell.for_each_overlapping(self.voxels.intersection(cell.place.span), |free| {
                if !touched.contains(&free.piece) {
                    touched.push(free.piece);
                }
            });
        }
        cell.pieces().map(|(index, _)| index).filter(move |index| is_whole || touched.contains(index))
    }

    pub fn boxes_of(self, cell: CellView<'a>, piece: u16) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        cell.boxes().filter(move |free| free.piece == piece).filter_map(move |free| self.clip(free.span))
    }
}
