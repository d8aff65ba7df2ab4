//! Finds the reachable place that is nearest to a goal that cannot be reached.
//!
//! The nearest sectors are settled first. Then cells are visited outwards from the goal, and in turn the start's own space is flooded. The first
//! ends soon when the goal is shut in, the second when the start is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use navbake_core::cells::{CellView, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, voxel_of};
use navbake_core::kernels::for_each_neighbour;
use rustc_hash::FxHashSet;

use super::nearest_sectors::NearestSectors;
use crate::query::{Connectivity, Spot};
use crate::space::{OpenPiece, OpenSpace};

#[derive(Default)]
pub struct Closest {
    start: Spot,
    target: DVec3,
    sectors: NearestSectors,
    component: Option<u32>,
    /// By the bits of their distance from the target.
    cells: BinaryHeap<Reverse<(u64, BlockId)>>,
    seen_cells: FxHashSet<BlockId>,
    pieces: Vec<PieceId>,
    seen_pieces: FxHashSet<PieceId>,
    /// Its `moved` is its distance from the target.
    pub best: Spot,
}

impl Closest {
    pub fn begin(&mut self, space: &OpenSpace, connectivity: &Connectivity, start: &Spot, target: DVec3) {
        self.target = space.layout.bounds.nearest(target, space.layout.inset);
        self.component = connectivity.of_spot(space, start);
        (self.start, self.best) = (*start, Spot { moved: f64::INFINITY, ..*start });
        self.sectors.begin(space, space.map.sector_near(voxel_of(self.target)));
        self.cells.clear();
        self.seen_cells.clear();
        self.pieces.clear();
        self.seen_pieces.clear();
        self.pieces.push(start.piece);
        space.cell_at(voxel_of(self.target) >> BLOCK_SHIFT).into_iter().for_each(|cell| self.queue(cell));
    }

    /// Expands one cell and one piece. Returns the boxes looked at, or `None` when `best` is final.
    ///
    /// `closed` has the doors as they are, and `open` as the agent may make them.
    pub fn step(&mut self, closed: &OpenSpace, open: &OpenSpace, connectivity: &Connectivity) -> Option<u32> {
        if let Some(openings) = self.sectors.step(closed, connectivity, &self.start) {
            return Some(32 * openings);
        }
        let Reverse((distance, id)) = self.cells.pop()?;
        let cell = closed.cell(id).filter(|_| f64::from_bits(distance) < self.best.moved)?;
        let mut work = 0;
        for piece in cell.pieces().filter_map(|(index, _)| closed.open_piece_in(cell, index)) {
            if Some(connectivity.of(&piece)) == self.component {
                work += self.consider(closed, &piece);
            }
        }
        for_each_neighbour(cell.place, |block| closed.cell_at(block), |next| self.queue(next));
        let piece = open.open_piece(self.pieces.pop()?)?;
        if closed.is_open(&piece.cell, piece.id.index) {
            work += self.consider(closed, &piece);
        }
        self.pieces.extend(
            open.neighbours(&piece).map(|(_, next)| next.id).filter(|&id| self.seen_pieces.insert(id)),
        );
        Some(work + cell.contents.contacts.len() as u32)
    }

    fn distance(&self, cell: &CellView) -> f64 {
        cell.place.span.nearest(self.target, 0.0).distance(self.target)
    }

    fn queue(&mut self, cell: CellView) {
        if self.seen_cells.insert(cell.place.id) {
            self.cells.push(Reverse((self.distance(&cell).to_bits(), cell.place.id)));
        }
    }

    fn consider(&mut self, space: &OpenSpace, open: &OpenPiece) -> u32 {
        if self.distance(&open.cell) >= self.best.moved {
            return 0;
        }
        for free in open.cell.boxes().filter(|free| free.piece == open.id.index) {
            let Some(part) = self.sectors.clip(space, open.piece.sector, free.span) else { continue };
            let nearest = part.nearest(self.target, space.layout.inset);
            let (moved, position) = (nearest.distance(self.target), space.layout.to_metres(nearest));
            if moved < self.best.moved {
                let (point, piece, sector) = (space.layout.to_voxels(position), open.id, open.piece.sector);
                self.best =
                    Spot { position, point, piece, box_index: free.index, span: free.span, sector, moved };
            }
        }
        open.cell.box_capacity() as u32
    }
}
