//! A flyer's field: Dijkstra's search over boxes, with any-angle parents.
//!
//! Each box keeps the point at which it is entered and the farthest earlier corner that is in sight of that
//! (Nash, Daniel, Koenig and Felner, "Theta*", 2007). Distances are lengths of real flights, so they are
//! never too short.
//!
//! Sight tests are the dear part, so an offer is queued at what it would cost if all were clear, and is tested only if
//! its turn comes. Only each piece's `skeleton` is searched, and `read` joins any other point to that.

mod read;
mod skeleton;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::DVec3;
use navbake_core::cells::{CellView, FreeBox, PieceId};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BlockId, Span, SpanLanes, set_bits};
use navbake_formats::records::NONE;
use rustc_hash::{FxHashMap, FxHashSet};

use self::skeleton::{Skeleton, is_plain};
use crate::query::Spot;
use crate::space::OpenSpace;

/// A box: its cell, and its number there.
pub type Key = (BlockId, u32);

pub fn key_of(spot: &Spot) -> Key {
    (spot.piece.cell, spot.box_index as u32)
}

/// A flight must be this many voxels shorter to replace an earlier one, so that rounding settles no tie.
pub const LEAST_GAIN: f64 = 1e-6;

/// A corner is moved only to save this many voxels.
const LEAST_TIGHTENING: f64 = 0.25;
const TIGHTENING_STEPS: usize = 3;

/// A point with a clear flight to a source. Lengths are in voxels.
#[derive(Clone, Copy)]
struct Corner {
    point: DVec3,
    cost: f64,
    /// The corner that the flight goes on to. `NONE` at a source.
    next: u32,
    /// The entry whose box it lies in. `NONE` at a source.
    entry: u32,
}

/// A box of a skeleton.
struct Entry {
    /// Its number in its cell.
    index: u32,
    span: SpanLanes,
    piece: PieceId,
    /// Where it is entered, once that is final.
    corner: Option<u32>,
    /// The least cost of an offer that needs no sight test.
    bound: f64,
}

/// A way from one entry into another.
#[derive(Clone, Copy)]
struct Offer {
    entries: [u32; 2],
    /// The corner of the first.
    from: u32,
    leg: Leg,
}

/// What the point past the face flies to. Each is tried if the one before is not in sight.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    /// The corner after `from`.
    Beyond,
    From,
    /// The point short of the face, which is sure to see both it and `from`.
    Face,
}

#[derive(Default)]
pub struct Flying {
    /// The sources come first.
    corners: Vec<Corner>,
    sources: Vec<(PieceId, usize)>,
    /// How many of them have spread.
    spread_sources: usize,
    /// The entries of each open piece that the search has come up to.
    pieces: FxHashMap<PieceId, Range<usize>>,
    /// Piece by piece, in the order of the boxes' numbers.
    entries: Vec<Entry>,
    offers: Vec<Offer>,
    /// The bits of an `f32` cost, which sort as it does, and then the number of an offer, so there are no ties.
    queue: BinaryHeap<Reverse<u64>>,
    settled: usize,
    /// The settled boxes, but the whole cell where its skeleton leaves some out.
    covered: Vec<Span>,
    covered_cells: FxHashSet<BlockId>,
    skeleton: Skeleton,
    pub limit: f64,
    /// Whether the limit has kept the search out of some box.
    pub is_limited: bool,
}

impl Flying {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.sources.clear();
        self.pieces.clear();
        self.covered_cells.clear();
        self.entries.clear();
        self.offers.clear();
        self.queue.clear();
        self.covered.clear();
        self.spread_sources = 0;
        self.settled = 0;
        self.is_limited = false;
    }

    pub fn begin(&mut self, space: &OpenSpace, limit: Option<f32>) {
        self.limit = limit.map_or(f64::INFINITY, |metres| space.layout.length_in_voxels(metres));
    }

    /// All come before the first [`Self::advance`].
    pub fn add_source(&mut self, spot: &Spot) {
        self.corners.push(Corner { point: spot.point, cost: 0.0, next: NONE, entry: NONE });
        self.sources.push((spot.piece, spot.box_index));
    }

    /// Boxes that do not overlap, and hold every point that has a flight.
    pub fn boxes(&self) -> &[Span] {
        &self.covered
    }

    pub fn settled(&self) -> usize {
        self.settled
    }

    fn is_complete(&self) -> bool {
        self.queue.is_empty() && self.spread_sources == self.sources.len()
    }

    /// Settles up to `budget` boxes. True when all within the limit are settled.
    pub fn advance(&mut self, space: &OpenSpace, mut budget: u64) -> bool {
        // Every source spreads, even where two share a box.
        while budget > 0
            && let Some(&(piece, index)) = self.sources.get(self.spread_sources)
        {
            self.entries_of(space, piece);
            if let Some(entry) = self.entry_number(piece, index) {
                self.settle(space, entry, self.spread_sources as u32);
            }
            self.spread_sources += 1;
            budget -= 1;
        }
        while budget > 0
            && let Some(Reverse(rank)) = self.queue.pop()
        {
            budget -= u64::from(self.take(space, rank as u32));
        }
        self.is_complete()
    }

    fn entry_number(&self, piece: PieceId, index: usize) -> Option<usize> {
        let entries = self.pieces.get(&piece)?.clone();
        Some(
            entries.start
                + self.entries[entries].binary_search_by_key(&index, |entry| entry.index as usize).ok()?,
        )
    }

    /// Those of a piece's skeleton, which is found if it is new.
    #[inline]
    fn entries_of(&mut self, space: &OpenSpace, piece: PieceId) -> Range<usize> {
        self.pieces.get(&piece).cloned().unwrap_or_else(|| self.add_skeleton(space, piece))
    }

    #[inline(never)]
    fn add_skeleton(&mut self, space: &OpenSpace, piece: PieceId) -> Range<usize> {
        let first = self.entries.len();
        if let Some(open) = space.open_piece(piece) {
            let sources = self.sources.iter().filter(|source| source.0 == piece).map(|source| source.1);
            vectorized(
                #[inline(always)]
                || self.skeleton.find(space, &open, sources),
            );
            self.entries.extend(self.skeleton.boxes.iter().map(|free| Entry {
                index: free.index as u32,
                span: free.span.into(),
                piece,
                corner: None,
                bound: f64::INFINITY,
            }));
        }
        self.pieces.insert(piece, first..self.entries.len());
        first..self.entries.len()
    }

    /// Tests an offer whose turn has come. True if that settles its box.
    fn take(&mut self, space: &OpenSpace, number: u32) -> bool {
        let Offer { entries, from, leg } = self.offers[number as usize];
        let [own, next] = entries.map(|entry| &self.entries[entry as usize]);
        if next.corner.is_some() {
            return false;
        }
        let beyond = self.beyond(from);
        let aim = if leg == Leg::Beyond { beyond } else { from };
        let cross_towards =
            |aim: u32| crossing(space, own.span.into(), next.span.into(), self.corners[aim as usize].point);
        let [before, point] = cross_towards(aim);
        let mut seen = aim;
        if leg == Leg::Face {
            seen = self.add(Corner { entry: entries[0], ..self.by_way_of(from, before) });
        } else if !space.sees(point, self.corners[aim as usize].point) {
            let leg = if aim == from { Leg::Face } else { Leg::From };
            let cost = self.cost_of(from, cross_towards(from), leg);
            self.offers[number as usize].leg = leg;
            self.enqueue(number, cost);
            return false;
        }
        if leg != Leg::Beyond
            && let Some(turn) = self.tightened(space, seen, point)
        {
            seen = self.add(turn);
        }
        let corner = self.add(Corner { entry: entries[1], ..self.by_way_of(seen, point) });
        self.settle(space, entries[1] as usize, corner);
        true
    }

    fn add(&mut self, corner: Corner) -> u32 {
        self.corners.push(corner);
        self.corners.len() as u32 - 1
    }

    /// Makes a corner a box's own, and offers a way by it to each box that touches that.
    fn settle(&mut self, space: &OpenSpace, number: usize, corner: u32) {
        let (span, piece) = (Span::from(self.entries[number].span), self.entries[number].piece);
        let is_new = self.entries[number].corner.replace(corner).is_none();
        self.settled += 1;
        let Some(open) = space.open_piece(piece) else { return };
        if is_plain(&open.cell) {
            self.covered.extend(is_new.then_some(span));
        } else if self.covered_cells.insert(piece.cell) {
            self.covered.push(open.cell.place.span);
        }
        self.offer_to(space, number, corner, piece);
        let aim = self.corners[self.beyond(corner) as usize];
        for contact in open.contacts() {
            let face = open.cell.span_of(contact).intersection(span);
            if face.min.cmpgt(face.max).any() {
                continue;
            }
            if aim.cost + face.nearest(aim.point, 0.0).distance(aim.point) > self.limit {
                self.is_limited = true;
            } else {
                self.offer_to(space, number, corner, PieceId::behind(contact));
            }
        }
    }

    /// Offers a way from the entry `own`, by its corner `from`, to those of a piece that touch it.
    fn offer_to(&mut self, space: &OpenSpace, own: usize, from: u32, piece: PieceId) {
        let (span, entries) = (self.entries[own].span, self.entries_of(space, piece));
        vectorized(
            #[inline(always)]
            || {
                // A branch for each entry would be mispredicted too often, so 64 are tested into one mask.
                for first in entries.clone().step_by(64) {
                    let some = self.entries[first..entries.end.min(first + 64)].iter();
                    let found = some.rfold(0, |found, next| {
                        found << 1 | u64::from(next.corner.is_none() & next.span.shares_face(span))
                    });
                    for next in set_bits(found) {
                        self.offer(space, [own, first + next], from);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn offer(&mut self, space: &OpenSpace, [own, next]: [usize; 2], from: u32) {
        let Entry { span, bound, .. } = self.entries[next];
        let aim = self.corners[self.beyond(from) as usize].point;
        let points = crossing(space, self.entries[own].span.into(), span.into(), aim);
        let cost = self.cost_of(from, points, Leg::Beyond);
        if cost < bound {
            self.entries[next].bound = bound.min(self.cost_of(from, points, Leg::Face));
            self.offers.push(Offer { entries: [own as u32, next as u32], from, leg: Leg::Beyond });
            self.enqueue(self.offers.len() as u32 - 1, cost);
        }
    }

    /// A corner that makes a flight from `start` shorter than this one does, by a few steps of bisection.
    ///
    /// A box is entered wherever suits the flight to it, which in a large one can be far from the edge that a flight
    /// on from there must round. So the corner is drawn towards the straight line, within its box.
    fn tightened(&self, space: &OpenSpace, corner: u32, start: DVec3) -> Option<Corner> {
        let Corner { point: mut loose, next, entry, .. } = self.corners[corner as usize];
        let (span, end) =
            (Span::from(self.entries.get(entry as usize)?.span), self.corners.get(next as usize)?.point);
        let length = |turn: DVec3| start.distance(turn) + turn.distance(end);
        let on_line = start.lerp(end, start.distance(loose) / length(loose).max(LEAST_GAIN));
        let (mut tight, mut best) = (span.nearest(on_line, space.layout.inset), None);
        for _ in 0..TIGHTENING_STEPS {
            let turn = space.rounded(loose.midpoint(tight));
            if length(loose) - length(turn) < LEAST_TIGHTENING {
                break;
            }
            if space.sees(start, turn) && space.sees(turn, end) {
                best = Some(Corner { entry, ..self.by_way_of(next, turn) });
                loose = turn;
            } else {
                tight = turn;
            }
        }
        best
    }

    /// The corner after this one, or itself if it is a source.
    #[inline]
    fn beyond(&self, corner: u32) -> u32 {
        Some(self.corners[corner as usize].next).filter(|&next| next != NONE).unwrap_or(corner)
    }

    /// Of an offer that crosses its face at these points, if its leg is clear.
    #[inline]
    fn cost_of(&self, from: u32, [before, point]: [DVec3; 2], leg: Leg) -> f64 {
        match leg {
            Leg::Beyond => self.by_way_of(self.beyond(from), point).cost,
            Leg::From => self.by_way_of(from, point).cost,
            Leg::Face => self.by_way_of(from, before).cost + before.distance(point),
        }
    }

    #[inline]
    fn enqueue(&mut self, offer: u32, cost: f64) {
        if cost > self.limit {
            self.is_limited = true;
        } else {
            self.queue.push(Reverse(u64::from((cost as f32).to_bits()) << 32 | u64::from(offer)));
        }
    }

    /// A corner at `point` that flies straight to the corner `next`.
    #[inline]
    fn by_way_of(&self, next: u32, point: DVec3) -> Corner {
        let corner = &self.corners[next as usize];
        Corner { point, cost: corner.cost + corner.point.distance(point), next, entry: NONE }
    }
}

/// Visits the boxes that share a face with the box `own` of a cell, open or not.
#[inline]
pub fn for_each_touching<'a>(
    space: &OpenSpace<'a>,
    cell: &CellView<'a>,
    own: FreeBox,
    mut visit: impl FnMut(&CellView<'a>, FreeBox),
) {
    let Some(piece) = cell.piece(own.piece) else { return };
    // Contacts are sorted by cell, so this gives each once.
    let touched = cell.contacts(piece).chunk_by(|a, b| a.cell == b.cell).map(|contacts| contacts[0].cell);
    let others = touched.filter(|&id| id != cell.place.id).filter_map(|id| space.cell(id));
    for other in [*cell].into_iter().chain(others) {
        other.for_each_touching(own.span, |next| visit(&other, next));
    }
}

/// The points on either side of the face between two boxes that are nearest to `aim`.
#[inline(always)]
pub fn crossing(space: &OpenSpace, own: Span, next: Span, aim: DVec3) -> [DVec3; 2] {
    let layout = space.layout;
    let face = own.intersection(next);
    let on_face =
        DVec3::select(face.min.cmpeq(face.max), face.min.as_dvec3(), face.nearest(aim, layout.inset));
    // Rounded as they will be returned, so that what is tested for sight is what is flown.
    [space.rounded(own.nearest(on_face, layout.inset)), space.rounded(next.nearest(on_face, layout.inset))]
}
