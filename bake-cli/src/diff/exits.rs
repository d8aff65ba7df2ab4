//! Shortens the way from a place that was cut off to the rest of the level, to the stretch on which it is lost.
//!
//! A path for each such place would cross the level each time. One walk over the sectors serves them all.

use std::collections::{BTreeMap, VecDeque};

use navbake_runtime::{ComponentId, SectorId};
use rustc_hash::FxHashMap;

use crate::survey::AgentSpace;

/// The stretch goes on for this many sectors, so that it ends well past whatever blocks it.
const SECTORS_BEYOND: usize = 2;

#[derive(Clone, Copy)]
struct Stop {
    /// The next sector towards the anchor.
    next: Option<SectorId>,
    /// A point of the sector that leads to the anchor, and its component in the other map.
    spot: Option<([f32; 3], Option<ComponentId>)>,
}

/// The ways to one point of one map.
pub struct Exits<'a> {
    space: AgentSpace<'a>,
    pub anchor: [f32; 3],
    stops: FxHashMap<SectorId, Stop>,
}

impl<'a> Exits<'a> {
    /// `points` has one for each sector of `space`.
    pub fn to(
        anchor: [f32; 3],
        space: AgentSpace<'a>,
        other: AgentSpace,
        points: &BTreeMap<usize, [f32; 3]>,
    ) -> Self {
        let home = space.component_at(anchor);
        let stop = |sector: SectorId, next| {
            let point =
                points.get(&sector.index()).copied().filter(|&point| space.component_at(point) == home);
            Stop { next, spot: point.map(|point| (point, other.component_at(point))) }
        };
        let mut queue = VecDeque::from_iter(space.world.sector_at(anchor));
        let mut stops = FxHashMap::from_iter(queue.iter().map(|&first| (first, stop(first, None))));
        while let Some(sector) = queue.pop_front() {
            for opening in space.world.neighbours(space.agent, sector) {
                let beyond = opening.other_side(sector);
                stops.entry(beyond).or_insert_with(|| {
                    queue.push_back(beyond);
                    stop(beyond, Some(sector))
                });
            }
        }
        Self { space, anchor, stops }
    }

    /// The ends of the stretch on which the way from `start` last leaves its `own` component of the other map.
    pub fn stretch(&self, start: [f32; 3], own: Option<ComponentId>) -> [[f32; 3]; 2] {
        let first = self.space.world.sector_at(start).and_then(|sector| self.stops.get(&sector));
        let way = std::iter::successors(first, |stop| self.stops.get(&stop.next?)).skip(1);
        let (mut ends, mut beyond) = ([start, self.anchor], 0);
        for (point, component) in way.filter_map(|stop| stop.spot) {
            if own.is_some() && component == own {
                ends = [point, self.anchor];
                beyond = 0;
            } else {
                beyond += 1;
                if beyond == SECTORS_BEYOND {
                    ends[1] = point;
                }
            }
        }
        ends
    }
}
