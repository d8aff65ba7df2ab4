//! Finds the reachable place that is nearest to a goal that cannot be reached.
//!
//! The sectors that count are settled first. Then two searches take turns, and whichever ends first ends
//! both. One visits cells outwards from the goal, and ends soon if the goal is shut in. The other floods
//! all that the start reaches, and ends soon if the start is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use navbake_core::cells::{CellView, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, voxel_of};
use navbake_core::kernels::for_each_neighbour;
use rustc_hash::FxHashSet;

use super::nearest_sectors::NearestSectors;
use crate::query::{Connectivity, Spot};
use crate::space::{Geometry, OpenPiece, OpenSpace};

/// Telling whether an opening is reached costs about as much as looking at this many boxes.
const SCANS_PER_OPENING: u32 = 32;

#[derive(Default)]
pub struct Closest {
    pub start: Spot,
    /// The goal, moved into the bounds.
    target: DVec3,
    sectors: NearestSectors,
    /// The cells to visit, by their distance from the target. The bits of a distance sort as it does.
    cells: BinaryHeap<Reverse<(u64, BlockId)>>,
    seen_cells: FxHashSet<BlockId>,
    /// The pieces that the flood has yet to visit.
    pieces: Vec<PieceId>,
    seen_pieces: FxHashSet<PieceId>,
    /// The closest place so far. Its `moved` is its distance from the target.
    pub best: Spot,
}

impl Closest {
    pub fn begin(&mut self, space: &OpenSpace, connectivity: &Connectivity, start: &Spot, target: DVec3) {
        self.target = space.layout.bounds.nearest(target, space.layout.inset);
        self.start = *start;
        self.best = Spot { moved: f64::INFINITY, ..*start };
        self.sectors.begin(space, space.map.sector_near(voxel_of(self.target)));
        self.cells.clear();
        self.seen_cells.clear();
        self.pieces.clear();
        self.seen_pieces.clear();
        self.pieces.push(start.piece);
        self.pieces.extend(connectivity.bridges_taken().map(|hop| hop.to.piece));
        self.pieces[1..].sort_unstable();
        if let Some(cell) = space.cell_at(voxel_of(self.target) >> BLOCK_SHIFT) {
            self.queue(cell);
        }
    }

    /// Expands one cell and one piece. Returns the boxes looked at, or `None` when `best` is final.
    ///
    /// `closed` has the doors as they are, and `open` as the agent may make them.
    pub fn step(&mut self, closed: &OpenSpace, open: &OpenSpace, connectivity: &Connectivity) -> Option<u32> {
        if let Some(openings) = self.sectors.step(closed, connectivity, &self.start) {
            return Some(SCANS_PER_OPENING * openings);
        }
        Some(self.visit_cell(closed, connectivity)? + self.flood_piece(closed, open)?)
    }

    /// `None` once no cell is left that could hold a closer place.
    fn visit_cell(&mut self, closed: &OpenSpace, connectivity: &Connectivity) -> Option<u32> {
        let Reverse((distance, id)) = self.cells.pop()?;
        if f64::from_bits(distance) >= self.best.moved {
            return None;
        }
        let cell = closed.cell(id)?;
        let mut scans = cell.contents.contacts.len() as u32;
        for piece in cell.pieces().filter_map(|(index, _)| closed.open_piece_in(cell, index)) {
            if connectivity.reaches(&piece) {
                scans += self.consider(closed, &piece);
            }
        }
        for_each_neighbour(cell.place, |block| closed.cell_at(block), |next| self.queue(next));
        Some(scans)
    }

    /// `None` once all that is reached has been seen.
    fn flood_piece(&mut self, closed: &OpenSpace, open: &OpenSpace) -> Option<u32> {
        let piece = open.open_piece(self.pieces.pop()?)?;
        for (_, next) in open.neighbours(&piece) {
            if self.seen_pieces.insert(next.id) {
                self.pieces.push(next.id);
            }
        }
        // A path may pass through a closed door, but not end in it.
        let may_end_here = closed.is_open(&piece.cell, piece.id.index);
        Some(if may_end_here { self.consider(closed, &piece) } else { 0 })
    }

    fn distance(&self, cell: &CellView) -> f64 {
        cell.place.span.nearest(self.target, 0.0).distance(self.target)
    }

    fn queue(&mut self, cell: CellView) {
        if self.seen_cells.insert(cell.place.id) {
            self.cells.push(Reverse((self.distance(&cell).to_bits(), cell.place.id)));
        }
    }

    /// Takes the point of a piece that is nearest to the target, if it is the best so far. Returns the boxes
    /// looked at.
    fn consider(&mut self, space: &Geometry, open: &OpenPiece) -> u32 {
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
