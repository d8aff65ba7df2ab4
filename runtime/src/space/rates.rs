//! What it costs to move through areas. A *rate* is the cost of one unit of length.

use glam::{DVec3, Vec3Swizzles};
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK_SHIFT, MARGIN, voxel_of};
use navbake_core::mesh::ChunkView;
use navbake_formats::records::Polygon;
use navbake_formats::run;

use super::{OpenSpace, Stand};

impl OpenSpace<'_> {
    #[inline]
    pub fn rate_in(&self, cell: &CellView, piece: u16) -> f32 {
        if cell.contents.gates.is_empty() {
            return 1.0;
        }
        cell.piece(piece).map_or(1.0, |piece| self.filter.rate(cell.gates(piece)))
    }

    #[inline]
    pub fn rate_on(&self, chunk: &ChunkView, polygon: &Polygon) -> f32 {
        if polygon.gates[0] == polygon.gates[1] {
            1.0
        } else {
            self.filter.rate(run(chunk.gates, polygon.gates))
        }
    }

    /// The mean rate of a straight move, or `None` if that is not clear. Adds the boxes that it crosses to `boxes`.
    pub fn rate_between(&self, from: DVec3, to: DVec3, boxes: &mut u32) -> Option<f64> {
        let Some(gait) = self.gait() else {
            return self.sees_counting(from, to, boxes).then(|| self.rate_of_flight(from, to, boxes));
        };
        if !self.layout.holds(from) || !self.layout.holds(to) {
            return None;
        }
        let (start, end, mut mean) = (self.stand_at(gait, from)?, self.stand_at(gait, to)?, 0.0);
        let arrival =
            self.stride(gait, start, [from.xz(), to.xz()], |Stand { piece, .. }, [entered, left]| {
                *boxes = boxes.saturating_add(1);
                mean += f64::from(self.rate_in(&piece.cell, piece.id.index)) * (left - entered);
            });
        arrival.is_ok_and(|arrival| arrival.base == end.base).then_some(mean)
    }

    /// The mean rate of a flight that is known to be clear.
    pub fn rate_of_flight(&self, from: DVec3, to: DVec3, boxes: &mut u32) -> f64 {
        if !self.is_painted() {
            return 1.0;
        }
        // A line is clear by this margin, so a point that far past a face is in the next box.
        let nudge = (MARGIN / 2.0 / from.distance(to)).min(1.0);
        let (mut cell, mut entered, mut mean) = (CellView::default(), 0.0, 0.0);
        while entered < 1.0 {
            *boxes = boxes.saturating_add(1);
            let ahead = (entered + nudge).min(1.0);
            let voxel = voxel_of(from.lerp(to, ahead));
            if !cell.place.span.contains(voxel) {
                cell = self.cell_at(voxel >> BLOCK_SHIFT).unwrap_or_default();
            }
            let Some(free) = cell.box_at(voxel) else { return mean + (1.0 - entered) };
            let left = free.span.clip_segment(from, to).map_or(ahead, |[_, left]| left.clamp(ahead, 1.0));
            mean += f64::from(self.rate_in(&cell, free.piece)) * (left - entered);
            entered = left;
        }
        mean
    }
}
