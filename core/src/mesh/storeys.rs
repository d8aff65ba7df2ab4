//! Sorts the floors of a chunk into storeys.
//!
//! A *storey* is all the floors whose bands start within some range of heights. It is as tall as it can be
//! while it still reads as one flat map: no floor of it lies over another, and floors that lie side by side
//! are joined. So a whole hillside is one storey, and a stair changes storey where it passes over a floor.

use glam::{IVec2, IVec3};
use navbake_formats::records::Gate;

use super::outline::Bitmap;
use super::{CHUNK, CHUNK_SHIFT};
use crate::cells::CellSource;
use crate::grid::{BLOCK, BLOCK_SHIFT, Span};
use crate::ground::Gait;

pub struct Storey<'a> {
    /// The columns with each base, lowest first.
    by_base: Vec<(i32, Bitmap)>,
    /// The same columns, in *zones*: by the leaves that would block them, and by their areas.
    pub by_gates: Vec<(&'a [Gate], Bitmap)>,
    /// Its own columns, and those of other storeys that may be joined to them.
    pub around: Bitmap,
}

impl Storey<'_> {
    /// The lowest base and the highest.
    pub fn bases(&self) -> [i32; 2] {
        [self.by_base[0].0, self.by_base[self.by_base.len() - 1].0]
    }

    /// The zones that differ from the one with these gates only by their areas, each with its number.
    pub fn across_seams(&self, gates: &[Gate]) -> Vec<(u16, &Bitmap)> {
        let leaves = |gates| <[Gate]>::iter(gates).filter(|gate| !gate.is_area());
        let others = (0..)
            .zip(&self.by_gates)
            .filter(|(_, (other, _))| *other != gates && leaves(other).eq(leaves(gates)));
        others.map(|(number, (_, columns))| (number, columns)).collect()
    }

    /// The column must be one of its own.
    pub fn base_at(&self, column: IVec2) -> i32 {
        let (last, others) = self.by_base.split_last().expect("a storey has floors");
        others.iter().find(|(_, columns)| columns.get(column)).unwrap_or(last).0
    }
}

/// A box of bands, relative to the chunk.
struct Rectangle<'a> {
    span: Span,
    gates: &'a [Gate],
}

/// The storeys of a chunk, lowest first.
pub fn gather<'a>(cells: &impl CellSource<'a>, gait: &Gait, chunk: IVec2) -> Vec<Storey<'a>> {
    let mut rectangles = rectangles_in(cells, gait, chunk);
    rectangles.sort_unstable_by_key(|rectangle| rectangle.span.min.y);
    let mut storeys: Vec<Storey> = Vec::new();
    // The columns of the last storey that are too low to be joined to the base at hand, and how many of its
    // bases they are.
    let (mut too_low, mut bases_too_low) = (Bitmap::EMPTY, 0);
    for alike in rectangles.chunk_by(|a, b| a.span.min.y == b.span.min.y) {
        let (base, mut columns) = (alike[0].span.min.y, Bitmap::EMPTY);
        for rectangle in alike {
            columns.fill(rectangle.span);
        }
        let fits_last = storeys.last().is_some_and(|storey| {
            for (_, lower) in
                storey.by_base[bases_too_low..].iter().take_while(|(lower, _)| lower + gait.band <= base)
            {
                too_low.add(lower);
                bases_too_low += 1;
            }
            // Storeys with nothing between them are kept apart, so that each has few vertices.
            bases_too_low < storey.by_base.len() && !columns.touches(&too_low)
        });
        if !fits_last {
            storeys.push(Storey { by_base: Vec::new(), by_gates: Vec::new(), around: Bitmap::EMPTY });
            (too_low, bases_too_low) = (Bitmap::EMPTY, 0);
        }
        let storey = storeys.last_mut().expect("one was just added if there was none");
        storey.by_base.push((base, columns));
        for Rectangle { span, gates } in alike {
            let index =
                storey.by_gates.binary_search_by_key(gates, |(known, _)| known).unwrap_or_else(|index| {
                    storey.by_gates.insert(index, (gates, Bitmap::EMPTY));
                    index
                });
            storey.by_gates[index].1.fill(*span);
        }
    }
    for index in 0..storeys.len() {
        let [lowest, highest] = storeys[index].bases();
        let mut around = Bitmap::EMPTY;
        for (base, columns) in storeys.iter().flat_map(|storey| &storey.by_base) {
            if lowest - gait.band < *base && *base < highest + gait.band {
                around.add(columns);
            }
        }
        storeys[index].around = around;
    }
    storeys
}

fn rectangles_in<'a>(cells: &impl CellSource<'a>, gait: &Gait, chunk: IVec2) -> Vec<Rectangle<'a>> {
    let origin = IVec3::new(chunk.x, 0, chunk.y) << CHUNK_SHIFT;
    let bounds = cells.layout().bounds;
    let blocks = Span::new(origin.with_y(bounds.min.y), (origin + CHUNK).with_y(bounds.max.y))
        .intersection(bounds)
        .blocks();
    let mut rectangles = Vec::new();
    for mut block in Span::new(blocks.min, blocks.max.with_y(blocks.min.y + 1)).points() {
        while block.y < blocks.max.y {
            let cell = cells.cell_at(block).unwrap_or_default();
            // Only a damaged map has a box outside its block.
            for free in cell.boxes().filter(|free| free.span.intersection(Span::of_block(block)) == free.span)
            {
                // A band that crosses into the block above counts where it starts.
                let is_upper_part = free.span.min.y % BLOCK == 0 && free.span.size().y < gait.band;
                if let Some(piece) = cell.piece(free.piece).filter(|_| !is_upper_part) {
                    rectangles.push(Rectangle { span: free.span.moved(-origin), gates: cell.gates(piece) });
                }
            }
            let past_cell = if cell.place.merged { cell.place.span.max.y >> BLOCK_SHIFT } else { i32::MIN };
            block.y = past_cell.max(block.y + 1);
        }
    }
    rectangles
}
