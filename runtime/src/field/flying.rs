//! A flyer's field: Dijkstra's search over boxes, with any-angle parents.
//!
//! Each box keeps the point at which it is entered and the farthest earlier corner that is in sight of that
//! (Nash, Daniel, Koenig and Felner, "Theta*", 2007). Distances are lengths of real flights, so they are
//! never too short.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use navbake_core::cells::{CellView, FreeBox};
use navbake_core::grid::{BlockId, Span};
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use crate::query::Spot;
use crate::space::OpenSpace;

/// A box: its cell, and its number there.
type Key = (BlockId, u32);

/// A flight must be this many voxels shorter to replace an earlier one, so that rounding settles no tie.
const LEAST_GAIN: f64 = 1e-6;

/// A point with a clear flight to a source. Lengths are in voxels.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: DVec3,
    pub cost: f64,
    /// The corner that the flight goes on to. `NONE` at a source.
    next: u32,
}

/// The best way into a box that is known.
#[derive(Clone, Copy)]
struct Entry {
    corner: u32,
    is_settled: bool,
}

#[derive(Default)]
pub struct Flying {
    /// The sources come first.
    corners: Vec<Corner>,
    sources: usize,
    entries: FxHashMap<Key, Entry>,
    /// The bits of a cost sort as it does. Corners are numbered in order, so there are no ties.
    queue: BinaryHeap<Reverse<(u64, u32, Key)>>,
    /// The boxes whose entry is final.
    settled: Vec<Span>,
    limit: f64,
    /// Whether the limit has kept the search out of some box.
    pub is_limited: bool,
}

impl Flying {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.entries.clear();
        self.queue.clear();
        self.settled.clear();
        self.sources = 0;
        self.is_limited = false;
    }

    pub fn begin(&mut self, space: &OpenSpace, limit: Option<f32>) {
        self.limit = limit.map_or(f64::INFINITY, |metres| space.layout.length_in_voxels(metres));
    }

    pub fn add_source(&mut self, spot: &Spot) {
        self.enter(
            (spot.piece.cell, spot.box_index as u32),
            Corner { point: spot.point, cost: 0.0, next: NONE },
        );
        self.sources += 1;
    }

    pub fn boxes(&self) -> usize {
        self.settled.len()
    }

    /// Whether a change to these free voxels can change the field. It can cut their whole blocks anew.
    pub fn depends_on(&self, free: Span) -> bool {
        let blocks = free.blocks().scaled(navbake_core::grid::BLOCK_SHIFT).grown(1);
        self.settled.iter().any(|span| span.overlaps(blocks))
    }

    /// Settles up to `budget` boxes. True when all within the limit are settled.
    pub fn advance(&mut self, space: &OpenSpace, mut budget: u64) -> bool {
        while budget > 0
            && let Some(Reverse((_, corner, key))) = self.queue.pop()
        {
            // Every source spreads, even where two share a box.
            let is_source = (corner as usize) < self.sources;
            let entry = self.entries.get_mut(&key).filter(|entry| is_source || entry.corner == corner);
            if let Some(entry) = entry {
                entry.is_settled = true;
                self.expand(space, key, corner);
                budget -= 1;
            }
        }
        self.queue.is_empty()
    }

    /// Offers a way by this corner to each box that touches the one at the key.
    fn expand(&mut self, space: &OpenSpace, (cell, index): Key, corner: u32) {
        let Some(cell) = space.cell(cell) else { return };
        let own = cell.free_box(index as usize);
        self.settled.push(own.span);
        let Some(piece) = cell.piece(own.piece) else { return };
        // Contacts are sorted by cell, so this gives each once.
        let touched = cell.contacts(piece).chunk_by(|a, b| a.cell == b.cell).map(|contacts| contacts[0].cell);
        let others = touched.filter(|&id| id != cell.place.id).filter_map(|id| space.cell(id));
        for other in [cell].into_iter().chain(others) {
            other.for_each_touching(own.span, |next| self.offer(space, corner, own.span, &other, next));
        }
    }

    /// Enters `next` from the box `own`, whose corner is `from`, if that is shorter than the way that it has.
    ///
    /// The entry flies straight to the corner beyond `from` if it sees it, and else to `from`. If it sees
    /// neither, a corner is added just inside `own`, which sees both the entry and `from`.
    fn offer(&mut self, space: &OpenSpace, from: u32, own: Span, cell: &CellView, next: FreeBox) {
        let key = (cell.place.id, next.index as u32);
        let known = self.entries.get(&key).copied();
        if known.is_some_and(|entry| entry.is_settled) || !space.is_open(cell, next.piece) {
            return;
        }
        let best = known.map_or(f64::INFINITY, |entry| self.corners[entry.corner as usize].cost);
        let beyond = match self.corners[from as usize].next {
            NONE => from,
            next => next,
        };
        let [before, point] = crossing(space, own, next.span, self.corners[beyond as usize].point);
        if self.by_way_of(beyond, point).cost >= best {
            return;
        }
        let sees = |&corner: &u32| space.sees(point, self.corners[corner as usize].point);
        let seen = match [beyond, from].into_iter().find(sees) {
            Some(seen) => seen,
            None => {
                self.corners.push(self.by_way_of(from, before));
                self.corners.len() as u32 - 1
            }
        };
        let corner = self.by_way_of(seen, point);
        self.is_limited |= corner.cost > self.limit;
        if corner.cost < best && corner.cost <= self.limit {
            self.enter(key, corner);
        }
    }

    fn enter(&mut self, key: Key, corner: Corner) {
        let number = self.corners.len() as u32;
        self.corners.push(corner);
        self.entries.insert(key, Entry { corner: number, is_settled: false });
        self.queue.push(Reverse((corner.cost.to_bits(), number, key)));
    }

    /// A corner at `point` that flies straight to the corner `next`.
    fn by_way_of(&self, next: u32, point: DVec3) -> Corner {
        let corner = &self.corners[next as usize];
        Corner { point, cost: corner.cost + corner.point.distance(point), next }
    }

    /// The best flight from a free point that the field knows. It may be longer than the limit.
    pub fn flight(&self, space: &OpenSpace, spot: &Spot) -> Option<Corner> {
        let entry =
            self.entries.get(&(spot.piece.cell, spot.box_index as u32)).filter(|entry| entry.is_settled)?;
        let own = self.corners[entry.corner as usize];
        // Boxes are numbered anew when the world changes, and then this can be another box's corner.
        let candidates = [own.next, entry.corner].into_iter().filter(|&corner| corner != NONE);
        let mut best: Option<Corner> = None;
        for corner in candidates.chain(0..self.sources as u32) {
            let flight = self.by_way_of(corner, spot.point);
            let is_better = best.is_none_or(|best| flight.cost < best.cost - LEAST_GAIN);
            if is_better && space.sees(spot.point, self.corners[corner as usize].point) {
                best = Some(flight);
            }
        }
        best
    }

    pub fn is_within_limit(&self, flight: &Corner) -> bool {
        flight.cost <= self.limit
    }

    /// The points of a flight, to its source.
    pub fn points(&self, flight: Corner) -> impl Iterator<Item = DVec3> {
        std::iter::successors(Some(flight), |corner| self.corners.get(corner.next as usize).copied())
            .map(|corner| corner.point)
    }
}

/// The points on either side of the face between two boxes that are nearest to `aim`.
fn crossing(space: &OpenSpace, own: Span, next: Span, aim: DVec3) -> [DVec3; 2] {
    let layout = space.layout;
    let face = own.intersection(next);
    let on_face =
        DVec3::select(face.min.cmpeq(face.max), face.min.as_dvec3(), face.nearest(aim, layout.inset));
    // Rounded as they will be returned, so that what is tested for sight is what is flown.
    [own, next].map(|span| layout.to_voxels(layout.to_metres(span.nearest(on_face, layout.inset))))
}
