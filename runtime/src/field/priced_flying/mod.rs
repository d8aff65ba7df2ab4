//! A flyer's field with costs or traversals.
//!
//! As in `flying`, a way into a box points back to an earlier corner. But one way in does not serve a whole box:
//! beside a road, each part is best reached from another stretch of it, and a teleport serves only its own end.
//! So a box keeps every *entry* that is clearly cheaper, at its own point, than the entries before it. A face at
//! which the rate changes is tried in patches, since a cheapest flight bends there, as light does.
//! Patches are too coarse for a point in a dear area, so a reading or a hop's end there tries its own `exits` too.
//!
//! No cost is less than that of a real flight.

mod exits;
mod read;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{DVec3, IVec3};
use navbake_core::cells::{CellView, FreeBox};
use navbake_core::grid::Span;
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use self::exits::exits;
use super::flying::{Key, LEAST_GAIN, crossing, for_each_touching, key_of};
use crate::query::{Hop, Spot};
use crate::space::OpenSpace;

/// An entry must save this share of its cost, and as much as this many voxels cost in its box.
const LEAST_SHARE: f64 = 0.01;
const LEAST_VOXELS: f64 = 1.0;
/// In voxels. A straight flight is taken even if rounding makes it this much longer than a bent one.
const ROUNDING: f64 = 0.01;
/// The least width of a patch, in voxels, and the most patches along one side of a face.
const PATCH: i32 = 8;
const MOST_PATCHES: i32 = 8;
/// How many entries a box borrows from those beside it.
const MOST_BESIDE: usize = 4;
/// Exits are not sought where a patch's width wastes less than this share of the cost.
const TOLERATED_SHARE: f64 = 0.05;

/// A point with a way to a source. Lengths are in voxels.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: DVec3,
    pub cost: f64,
    /// The corner that the way goes on to. `NONE` at a source.
    next: u32,
    /// The hop that leads there, or `NONE` for a straight flight.
    hop: u32,
    /// Whether the rate changes here.
    is_bend: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    corner: u32,
    /// How far the search had got when it was settled.
    frontier: f64,
    /// The box's next entry, or `NONE`.
    later: u32,
}

/// A box that has entries.
#[derive(Clone, Copy)]
struct Room {
    span: Span,
    rate: f64,
    first: u32,
    last: u32,
    /// The earliest first entries of the boxes beside it, padded with `NONE`. Its own can lie well past the edge that
    /// hides a part of it from their anchor, and a way round that edge is then shorter by one of these.
    beside: [u32; MOST_BESIDE],
}

/// A way to the near end of a hop, from one of that end's exits.
#[derive(Clone, Copy)]
struct Approach {
    hop: usize,
    exit: DVec3,
}

#[derive(Default)]
pub struct PricedFlying {
    /// The sources come first.
    corners: Vec<Corner>,
    sources: u32,
    entries: Vec<Entry>,
    rooms: Vec<Room>,
    numbers: FxHashMap<Key, u32>,
    /// For a box and a corner, the length and the cost of the last straight flight between them that was offered.
    offered: FxHashMap<(Key, u32), [f64; 2]>,
    queue: BinaryHeap<Reverse<(u64, u32, Key)>>,
    /// No way that is still queued counts as cheaper than this.
    frontier: f64,
    /// Sorted by the box of their near end.
    hops: Vec<(Key, Hop)>,
    /// Sorted by the box of their exit.
    approaches: Vec<(Key, Approach)>,
    is_outward: bool,
    least_rate: f64,
    limit: f64,
    pub is_limited: bool,
}

impl PricedFlying {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.entries.clear();
        self.rooms.clear();
        self.numbers.clear();
        self.offered.clear();
        self.queue.clear();
        self.approaches.clear();
        self.sources = 0;
        self.frontier = 0.0;
        self.is_limited = false;
    }

    /// `limit` is in voxels.
    pub fn begin(&mut self, hops: &[Hop], is_outward: bool, least_rate: f32, limit: f64) {
        self.hops.clear();
        self.hops.extend(hops.iter().map(|hop| (key_of(hop.ends(is_outward)[0]), *hop)));
        self.hops.sort_by_key(|&(key, _)| key);
        self.is_outward = is_outward;
        self.least_rate = least_rate.into();
        self.limit = limit;
    }

    pub fn add_source(&mut self, spot: &Spot) {
        self.enqueue(
            key_of(spot),
            Corner { point: spot.point, cost: 0.0, next: NONE, hop: NONE, is_bend: false },
        );
        self.sources += 1;
    }

    pub fn boxes(&self) -> impl ExactSizeIterator<Item = Span> {
        self.rooms.iter().map(|room| room.span)
    }

    /// The part of each box that can be within the limit.
    pub fn parts_in_range(&self) -> impl Iterator<Item = Span> {
        self.rooms.iter().map(|room| {
            let around = |entry: Entry| {
                let Corner { point, cost, .. } = self.corners[self.anchor(entry.corner) as usize];
                let range = ((self.limit - cost) / self.least_rate).min(1e6);
                Span::around(point - range, point + range)
            };
            self.entries_of(room).map(around).fold(Span::EMPTY, Span::union).intersection(room.span)
        })
    }

    /// Weighs up to `budget` ways into boxes. True when there are no more within the limit.
    pub fn advance(&mut self, space: &OpenSpace, mut budget: u64) -> bool {
        while budget > 0
            && let Some(Reverse((frontier, corner, key))) = self.queue.pop()
        {
            self.frontier = f64::from_bits(frontier);
            self.settle(space, key, corner);
            budget -= 1;
        }
        self.queue.is_empty()
    }

    /// Makes a corner an entry of a box, and goes on from there, unless the box has as good a way already.
    fn settle(&mut self, space: &OpenSpace, key: Key, number: u32) {
        let Some(cell) = space.cell(key.0) else { return };
        let (own, corner) = (cell.free_box(key.1 as usize), self.corners[number as usize]);
        let (rate, entry) = (f64::from(space.rate_in(&cell, own.piece)), self.entries.len() as u32);
        let known = self.numbers.get(&key).copied();
        if let Some(known) = known {
            let room = self.rooms[known as usize];
            let good_enough = corner.cost * (1.0 + LEAST_SHARE) + LEAST_VOXELS * rate;
            // A bend serves what lies beyond it, even if an earlier corner flies straight to it.
            let is_needless = || {
                self.is_near_an_entry(&room, corner.point, good_enough)
                    || (!corner.is_bend && self.is_seen_by_an_anchor(space, &room, corner.point, good_enough))
            };
            if number >= self.sources && is_needless() {
                return;
            }
            self.entries[room.last as usize].later = entry;
            self.rooms[known as usize].last = entry;
        } else {
            let beside = self.first_entries_beside(space, &cell, own);
            self.numbers.insert(key, self.rooms.len() as u32);
            self.rooms.push(Room { span: own.span, rate, first: entry, last: entry, beside });
        }
        self.entries.push(Entry { corner: number, frontier: self.frontier, later: NONE });
        for_each_touching(space, &cell, own, |other, next| {
            if space.is_open(other, next.piece) {
                self.offer(space, number, (own.span, rate), other, next);
            }
        });
        self.offer_hops(space, key, number);
        if known.is_none() {
            self.add_approaches(space, key);
        }
    }

    /// Leaves out the sources, which every reading tries.
    fn first_entries_beside<'a>(
        &self,
        space: &OpenSpace<'a>,
        cell: &CellView<'a>,
        own: FreeBox,
    ) -> [u32; MOST_BESIDE] {
        let mut earliest = [NONE; MOST_BESIDE];
        for_each_touching(space, cell, own, |other, next| {
            if let Some(room) = self.room((other.place.id, next.index as u32))
                && room.first < earliest[MOST_BESIDE - 1]
                && self.entries[room.first as usize].corner >= self.sources
            {
                earliest[MOST_BESIDE - 1] = room.first;
                earliest.sort_unstable();
            }
        });
        earliest
    }

    /// Whether a point of a box has a way through one of its entries that costs at most `cost`.
    fn is_near_an_entry(&self, room: &Room, point: DVec3, cost: f64) -> bool {
        let mut corners = self.entries_of(room).map(|entry| &self.corners[entry.corner as usize]);
        corners.any(|corner| corner.cost + room.rate * corner.point.distance(point) <= cost)
    }

    /// The same for a straight flight to the anchor of one.
    fn is_seen_by_an_anchor(&self, space: &OpenSpace, room: &Room, point: DVec3, cost: f64) -> bool {
        self.entries_of(room)
            .any(|entry| self.by_way_of(space, self.anchor(entry.corner), point, cost).is_some())
    }

    /// Offers `next` the ways by the entry `from` of the box `own`, which has `rate`.
    fn offer(
        &mut self,
        space: &OpenSpace,
        from: u32,
        (own, rate): (Span, f64),
        cell: &CellView,
        next: FreeBox,
    ) {
        let (key, anchor) = ((cell.place.id, next.index as u32), self.anchor(from));
        if f64::from(space.rate_in(cell, next.piece)) == rate {
            let is_straight =
                anchor != from && self.offer_straight(space, [anchor, from], rate, [own, next.span], key);
            if !is_straight || self.corners[from as usize].is_bend {
                self.offer_straight(space, [from, from], rate, [own, next.span], key);
            }
            return;
        }
        for patch in patches(own, next.span) {
            let [before, point] = crossing(space, own, patch, self.corners[anchor as usize].point);
            let (by_entry, by_anchor) = (self.corners[from as usize], self.corners[anchor as usize]);
            let cost = by_entry.cost + rate * by_entry.point.distance(point);
            let at_best = cost.min(by_anchor.cost + self.least_rate * by_anchor.point.distance(point));
            if self.room(key).is_some_and(|room| self.is_near_an_entry(room, point, at_best)) {
                continue;
            }
            let straight = self.by_way_of(space, anchor, point, cost + LEAST_GAIN);
            if let Some(corner) = straight.or_else(|| self.through(space, from, [before, point])) {
                self.enqueue(key, Corner { is_bend: true, ..corner });
            }
        }
    }

    /// Offers a box the flight from `corner`. False if that is blocked, or dearer than one by way of the entry,
    /// whose own box has `rate`.
    fn offer_straight(
        &mut self,
        space: &OpenSpace,
        [corner, entry]: [u32; 2],
        rate: f64,
        boxes: [Span; 2],
        key: Key,
    ) -> bool {
        let (aim, from) = (self.corners[corner as usize].point, self.corners[entry as usize]);
        let [before, point] = crossing(space, boxes[0], boxes[1], aim);
        let length = aim.distance(point);
        let by_entry = from.cost + rate * (from.point.distance(point) + ROUNDING);
        if self.offered.get(&(key, corner)).is_some_and(|&[known, cost]| known <= length && cost <= by_entry)
        {
            return true;
        }
        let way = if corner == entry {
            self.through(space, entry, [before, point])
        } else {
            self.by_way_of(space, corner, point, by_entry)
        };
        let Some(way) = way else { return false };
        self.offered.insert((key, corner), [length, way.cost]);
        self.enqueue(key, way);
        true
    }

    /// The flight from an entry to a point just past a face of its box. If that grazes a solid, it gets a corner just
    /// before the face.
    fn through(&mut self, space: &OpenSpace, entry: u32, [before, point]: [DVec3; 2]) -> Option<Corner> {
        self.by_way_of(space, entry, point, f64::INFINITY).or_else(|| {
            self.corners.push(self.flown(space, entry, before));
            Some(self.flown(space, self.corners.len() as u32 - 1, point))
        })
    }

    /// Offers the far end of each hop whose near end is in the box of an entry, or has an exit there.
    fn offer_hops(&mut self, space: &OpenSpace, key: Key, entry: u32) {
        for index in indices_of(&self.hops, key) {
            let way = self.by_entry(space, entry, self.near_end(index));
            self.take_hop(index, way);
        }
        for index in indices_of(&self.approaches, key) {
            self.offer_approach(space, self.approaches[index].1, entry);
        }
    }

    /// Finds the exits of the hops' near ends in a box that has just got its first entry.
    fn add_approaches(&mut self, space: &OpenSpace, key: Key) {
        for hop in indices_of(&self.hops, key) {
            let Some(room) = self.room(key).copied().filter(|room| self.needs_exits(room)) else { return };
            for exit in exits(space, self.near_end(hop), room.rate) {
                if !space.sees(self.near_end(hop), exit.point) {
                    continue;
                }
                let approach = Approach { hop, exit: exit.point };
                self.approaches.insert(indices_of(&self.approaches, exit.key).end, (exit.key, approach));
                let mut next = self.room(exit.key).map_or(NONE, |room| room.first);
                while let Some(&entry) = self.entries.get(next as usize) {
                    self.offer_approach(space, approach, entry.corner);
                    next = entry.later;
                }
            }
        }
    }

    /// Offers the far end of a hop by an entry of the box that an exit of its near end lies in.
    fn offer_approach(&mut self, space: &OpenSpace, Approach { hop, exit }: Approach, entry: u32) {
        self.corners.push(self.by_entry(space, entry, exit));
        self.take_hop(hop, self.flown(space, self.corners.len() as u32 - 1, self.near_end(hop)));
    }

    /// Offers the far end of a hop, given a way from its near end.
    fn take_hop(&mut self, index: usize, way: Corner) {
        let hop = self.hops[index].1;
        let far = hop.ends(self.is_outward)[1];
        let (cost, next) = (way.cost + hop.cost, self.corners.len() as u32);
        self.corners.push(way);
        self.enqueue(key_of(far), Corner { point: far.point, cost, next, hop: index as u32, is_bend: false });
    }

    fn near_end(&self, hop: usize) -> DVec3 {
        self.hops[hop].1.ends(self.is_outward)[0].point
    }

    /// A corner at a point in the box of an entry, which flies to that or to its anchor.
    fn by_entry(&self, space: &OpenSpace, entry: u32, point: DVec3) -> Corner {
        let way = self.flown(space, entry, point);
        self.by_way_of(space, self.anchor(entry), point, way.cost).unwrap_or(way)
    }

    /// Whether anything is cheaper than a box, and missing the best way in by a patch would show in its costs.
    fn needs_exits(&self, room: &Room) -> bool {
        let waste = (room.rate - self.least_rate) * f64::from(PATCH);
        waste > TOLERATED_SHARE * self.entries[room.first as usize].frontier
    }

    fn room(&self, key: Key) -> Option<&Room> {
        self.numbers.get(&key).map(|&number| &self.rooms[number as usize])
    }

    fn enqueue(&mut self, key: Key, corner: Corner) {
        if corner.cost > self.limit {
            self.is_limited = true;
            return;
        }
        self.queue.push(Reverse((corner.cost.max(self.frontier).to_bits(), self.corners.len() as u32, key)));
        self.corners.push(corner);
    }

    /// A corner's *anchor*: the one that it flies straight to. If there is none, itself.
    fn anchor(&self, corner: u32) -> u32 {
        let Corner { next, hop, .. } = self.corners[corner as usize];
        if next == NONE || hop != NONE { corner } else { next }
    }

    fn entries_of(&self, room: &Room) -> impl Iterator<Item = Entry> {
        let entry = |number: u32| self.entries.get(number as usize).copied();
        std::iter::successors(entry(room.first), move |earlier| entry(earlier.later))
    }

    /// A corner at `point` that flies straight to the corner `next`, if that is clear and costs at most `most`.
    fn by_way_of(&self, space: &OpenSpace, next: u32, point: DVec3, most: f64) -> Option<Corner> {
        let corner = &self.corners[next as usize];
        if corner.cost + self.least_rate * corner.point.distance(point) > most {
            return None;
        }
        Some(self.flown(space, next, point)).filter(|way| way.cost <= most && space.sees(point, corner.point))
    }

    /// The same for a flight that is taken to be clear.
    fn flown(&self, space: &OpenSpace, next: u32, point: DVec3) -> Corner {
        let corner = &self.corners[next as usize];
        let rate = space.rate_of_flight(point, corner.point, &mut 0);
        Corner {
            point,
            cost: corner.cost + rate * corner.point.distance(point),
            next,
            hop: NONE,
            is_bend: false,
        }
    }
}

/// The parts of the box `next` that lie behind each patch of its face with `own`.
fn patches(own: Span, next: Span) -> impl Iterator<Item = Span> {
    let face = own.intersection(next);
    let (size, is_across) = (face.max - face.min, face.min.cmpeq(face.max));
    let counts = (size / PATCH).clamp(IVec3::ONE, IVec3::splat(MOST_PATCHES));
    Span::new(IVec3::ZERO, counts).points().map(move |patch| {
        let [min, max] = [patch, patch + 1].map(|corner| face.min + size * corner / counts);
        Span::new(IVec3::select(is_across, next.min, min), IVec3::select(is_across, next.max, max))
    })
}

/// The part of a list that has a key. It is sorted by them.
fn indices_of<T>(list: &[(Key, T)], key: Key) -> Range<usize> {
    list.partition_point(|(own, _)| *own < key)..list.partition_point(|(own, _)| *own <= key)
}
