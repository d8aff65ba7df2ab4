//! The best way from a point, by the entries of its own box, of those beside it and of those that its exits lie in.

use glam::DVec3;
use navbake_formats::records::NONE;

use super::exits::{Exit, MOST_EXITS, exits};
use super::{Corner, Entry, PricedFlying, Room};
use crate::field::flying::{LEAST_GAIN, key_of};
use crate::query::{Hop, Spot};
use crate::space::OpenSpace;

/// A way from a point to a source.
#[derive(Clone, Copy)]
struct Way {
    cost: f64,
    /// At the point itself, or at one of its exits.
    corner: Corner,
}

/// A box whose entries are being tried.
#[derive(Clone, Copy)]
struct Lead {
    /// `None` for the point's own box.
    exit: Option<Exit>,
    /// The next to try, or `NONE`.
    entry: u32,
}

/// In each of these, `space` is the world as it is now, and `spot` lies among the boxes of `own`, in which the
/// field was spread.
impl PricedFlying {
    /// What the way from a point costs. It may be over the limit. `None` until that is final.
    ///
    /// An entry counts only if the search had not yet passed that cost when it was settled, so no later one changes it.
    pub fn cost(&self, space: &OpenSpace, own: &OpenSpace, spot: &Spot) -> Option<f64> {
        let room = self.room(key_of(spot))?;
        let way = self.best_way(space, own, spot.point, room, |entry, most| entry.frontier < most)?;
        // A box without entries has no reading, so a lower cost would differ from one limit to another.
        let is_direct = way.corner.point == spot.point && way.corner.next < self.sources;
        let cost =
            if is_direct { way.cost } else { way.cost.max(self.entries[room.first as usize].frontier) };
        (self.queue.is_empty() || cost <= self.frontier).then_some(cost)
    }

    /// The corners of the best way from a point to a source, each with the hop that leads to the next.
    pub fn way(
        &self,
        space: &OpenSpace,
        own: &OpenSpace,
        spot: &Spot,
    ) -> Option<impl Iterator<Item = (DVec3, Option<&Hop>)> + use<'_>> {
        self.cost(space, own, spot).filter(|&cost| cost <= self.limit)?;
        let first = self.best_way(space, own, spot.point, self.room(key_of(spot))?, |_, _| true)?.corner;
        let start = (first.point != spot.point).then_some((spot.point, None));
        let corners =
            std::iter::successors(Some(first), |corner| self.corners.get(corner.next as usize).copied());
        let with_hop =
            |corner: Corner| (corner.point, self.hops.get(corner.hop as usize).map(|(_, hop)| hop));
        Some(start.into_iter().chain(corners.map(with_hop)))
    }

    /// Tries the sources, and each box's entries for as long as `goes_on` holds for the cost that they have to beat.
    ///
    /// Entries are tried in the order in which they were settled, so a search that has got farther only adds trials
    /// at the end.
    fn best_way(
        &self,
        space: &OpenSpace,
        own: &OpenSpace,
        point: DVec3,
        room: &Room,
        goes_on: impl Fn(&Entry, f64) -> bool,
    ) -> Option<Way> {
        let to_beat = |best: Option<Way>, exit: Option<Exit>| {
            best.map_or(f64::INFINITY, |best| best.cost) - exit.map_or(0.0, |exit| exit.cost)
        };
        let better = |best: Option<Way>, corner, exit: Option<Exit>| {
            let from = exit.map_or(point, |exit| exit.point);
            let corner = self.by_way_of(space, corner, from, to_beat(best, exit) - LEAST_GAIN)?;
            if exit.is_none() {
                return Some(Way { cost: corner.cost, corner });
            }
            let cost = corner.cost + space.rate_between(point, from, &mut 0)? * point.distance(from);
            (cost < to_beat(best, None) - LEAST_GAIN).then_some(Way { cost, corner })
        };
        let mut best = (0..self.sources).fold(None, |best, source| better(best, source, None).or(best));
        let (mut leads, mut count) = ([Lead { exit: None, entry: room.first }; 1 + MOST_EXITS], 1);
        if self.needs_exits(room) {
            for exit in exits(own, point, room.rate) {
                leads[count] =
                    Lead { exit: Some(exit), entry: self.room(exit.key).map_or(NONE, |room| room.first) };
                count += 1;
            }
        }
        while let Some(lead) = leads[..count].iter_mut().min_by_key(|lead| lead.entry)
            && let Some(entry) = self.entries.get(lead.entry as usize)
        {
            if !goes_on(entry, to_beat(best, lead.exit)) {
                lead.entry = NONE;
                continue;
            }
            for corner in [self.anchor(entry.corner), entry.corner] {
                best = better(best, corner, lead.exit).or(best);
            }
            if lead.entry == room.first {
                for beside in room.beside.iter().filter_map(|&entry| self.entries.get(entry as usize)) {
                    best = better(best, beside.corner, None).or(best);
                }
            }
            lead.entry = entry.later;
        }
        best
    }
}
