//! Finds the flight from any free point, whether or not its box is in the skeleton.

use std::collections::VecDeque;

use glam::DVec3;
use navbake_core::cells::{CellView, FreeBox};
use navbake_formats::records::NONE;

use super::skeleton::is_plain;
use super::{Flying, LEAST_GAIN, crossing};
use crate::query::Spot;
use crate::space::OpenSpace;

/// A point outside the skeleton tries this many corners of its piece, the most promising first.
const TRIED_CORNERS: usize = 6;
/// If the best in sight makes its flight this many times as long as the most promising, the slivers are tried too.
const SUSPECT_DETOUR: f64 = 1.15;

/// A way from a point to a source.
pub struct Flight {
    /// In voxels. It may be over the limit.
    pub cost: f64,
    start: DVec3,
    /// The turns that lead out of a nook. There are seldom any.
    turns: Vec<DVec3>,
    /// Where it turns instead of at the corner before `corner`.
    turn: Option<DVec3>,
    corner: u32,
}

impl Flying {
    /// The best flight from a free point that the field knows.
    pub fn flight(&self, space: &OpenSpace, spot: &Spot) -> Option<Flight> {
        let entry = self.entry_number(spot.piece, spot.box_index);
        if let Some(own) = entry.and_then(|number| self.entries[number].corner) {
            let seen = self.best_flight(space, spot.point, self.lineage(own));
            return seen.or_else(|| self.flight_from_nook(space, &space.cell(spot.piece.cell)?, spot));
        }
        let cell = space.cell(spot.piece.cell).filter(|cell| !is_plain(cell))?;
        let promising = self.promising_corners(spot)?;
        let seen =
            self.best_flight(space, spot.point, promising.into_iter().filter(|&corner| corner != NONE));
        let hope = self.by_way_of(promising[0], spot.point).cost;
        if seen.as_ref().is_some_and(|flight| flight.cost <= SUSPECT_DETOUR * hope) {
            return seen;
        }
        seen.into_iter()
            .chain(self.flight_from_nook(space, &cell, spot))
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The points of a flight, to its source.
    pub fn points(&self, flight: Flight) -> impl Iterator<Item = DVec3> {
        let first = self.corners.get(flight.corner as usize);
        let corners = std::iter::successors(first, |corner| self.corners.get(corner.next as usize));
        [flight.start]
            .into_iter()
            .chain(flight.turns)
            .chain(flight.turn)
            .chain(corners.map(|corner| corner.point))
    }

    /// The flight by the best of the sources and some corners, if any is in sight.
    fn best_flight(
        &self,
        space: &OpenSpace,
        start: DVec3,
        corners: impl Iterator<Item = u32>,
    ) -> Option<Flight> {
        let corner = self.best_in_sight(space, start, corners)?;
        let (cost, turn, corner) = match self.tightened(space, corner, start) {
            Some(turn) => (turn.cost + turn.point.distance(start), Some(turn.point), turn.next),
            None => (self.by_way_of(corner, start).cost, None, corner),
        };
        Some(Flight { cost, start, turns: Vec::new(), turn, corner })
    }

    /// A corner and the two after it, the farthest first.
    fn lineage(&self, corner: u32) -> impl Iterator<Item = u32> {
        let after = |corner: u32| self.corners.get(corner as usize).map_or(NONE, |own| own.next);
        [after(after(corner)), after(corner), corner].into_iter().filter(|&corner| corner != NONE)
    }

    /// Boxes are numbered anew when the world changes, so even a box's own is tested.
    fn best_in_sight(
        &self,
        space: &OpenSpace,
        point: DVec3,
        corners: impl Iterator<Item = u32>,
    ) -> Option<u32> {
        let sources = self.sources.len() as u32;
        let (mut least, mut best) = (f64::INFINITY, None);
        // A lone source is the cheapest of all, so seeing it spares every other test. Of many, few are worth one.
        let (first, last) = if sources == 1 { (0..1, 0..0) } else { (0..0, 0..sources) };
        for corner in first.chain(corners.filter(|&corner| sources > 1 || corner > 0)).chain(last) {
            let cost = self.by_way_of(corner, point).cost;
            if cost < least - LEAST_GAIN && space.sees(point, self.corners[corner as usize].point) {
                (least, best) = (cost, Some(corner));
            }
        }
        best
    }

    /// The corners of a piece's skeleton that would be cheapest if they were in sight, sorted and filled up with `NONE`.
    ///
    /// There are none until all of that is settled, since a reading must never change.
    fn promising_corners(&self, spot: &Spot) -> Option<[u32; TRIED_CORNERS]> {
        let mut best = [(f64::INFINITY, NONE); TRIED_CORNERS];
        for entry in &self.entries[self.pieces.get(&spot.piece)?.clone()] {
            if entry.corner.is_none() && !self.is_complete() {
                return None;
            }
            for corner in self.lineage(entry.corner.unwrap_or(NONE)) {
                if best.iter().any(|&(_, known)| known == corner) {
                    continue;
                }
                let cost = self.by_way_of(corner, spot.point).cost;
                if let Some(place) = best.iter().position(|&(known, _)| cost < known) {
                    best[place..].rotate_right(1);
                    best[place] = (cost, corner);
                }
            }
        }
        (best[0].1 != NONE).then(|| best.map(|(_, corner)| corner))
    }

    /// Goes from box to box to the skeleton, and on from there. Each turn is fewer boxes from that than the last, so an
    /// agent that asks again at each gets out.
    fn flight_from_nook(&self, space: &OpenSpace, cell: &CellView, spot: &Spot) -> Option<Flight> {
        let (chain, own) = self.chain_to_skeleton(cell, cell.free_box(spot.box_index))?;
        let (mut turns, mut at, mut cost) = (Vec::new(), spot.point, 0.0);
        // From the very edge of a box, even a line into it can graze a solid. So the first turn is just inside.
        let inside = space.rounded(spot.span.nearest(at, space.layout.inset));
        let mut legs = [[inside; 2]].into_iter();
        let mut faces = chain.windows(2);
        loop {
            if let Some(rest) = self.best_flight(space, at, self.lineage(own)) {
                return Some(Flight { cost: cost + rest.cost, start: spot.point, turns, ..rest });
            }
            let across = |pair: &[FreeBox]| crossing(space, pair[0].span, pair[1].span, at);
            for point in legs.next().or_else(|| faces.next().map(across))? {
                cost += at.distance(point);
                turns.push(point);
                at = point;
            }
        }
    }

    /// The fewest boxes of a piece that lead from one to a settled one, and the corner of that.
    fn chain_to_skeleton(&self, cell: &CellView, first: FreeBox) -> Option<(Vec<FreeBox>, u32)> {
        let mut came_from = vec![None; cell.box_capacity()];
        let mut queue = VecDeque::from([first]);
        while let Some(own) = queue.pop_front() {
            if let Some(corner) = self
                .entry_number(cell.piece_id(own.piece), own.index)
                .and_then(|number| self.entries[number].corner)
            {
                let mut chain =
                    Vec::from_iter(std::iter::successors(Some(own), |free| came_from[free.index]));
                chain.reverse();
                return Some((chain, corner));
            }
            cell.for_each_touching(own.span, |next| {
                if next.piece == first.piece && next.index != first.index && came_from[next.index].is_none() {
                    came_from[next.index] = Some(own);
                    queue.push_back(next);
                }
            });
        }
        None
    }
}
