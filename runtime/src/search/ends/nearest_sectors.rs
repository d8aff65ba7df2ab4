//! Finds the reachable sectors that are the fewest openings from a room that is cut off.
//!
//! By distance alone, the closest place to a locked bedroom is the ceiling of the room below.

use navbake_core::grid::Span;
use navbake_formats::records::{Opening, sector_flags::OUTDOORS};

use crate::map::ObstacleKind;
use crate::query::{Connectivity, Spot};
use crate::space::{Geometry, OpenSpace};

/// With more rooms than this cut off together, only distance counts.
const MAX_ROOMS: usize = 256;

#[derive(Default)]
pub struct NearestSectors {
    /// Breadth first from the goal's room.
    queue: Vec<u32>,
    /// The next sector of the queue to look at.
    next: usize,
    /// The end of the ring that it is in: the sectors that are as many openings from the goal.
    ring_end: usize,
    /// If this stays empty, any sector will do.
    found: Vec<u32>,
    /// The lowest voxel of the rooms that are cut off. Outdoors, anything lower is under the building.
    floor: i32,
}

impl NearestSectors {
    pub fn begin(&mut self, space: &Geometry, goal_sector: Option<u32>) {
        self.queue.clear();
        self.found.clear();
        self.queue.extend(goal_sector.filter(|&sector| !space.map.sector_has(sector, OUTDOORS)));
        self.next = 0;
        self.ring_end = self.queue.len();
        self.floor = i32::MAX;
    }

    /// Looks at one sector. Returns the number of openings looked at, or `None` when it is done.
    pub fn step(&mut self, space: &OpenSpace, connectivity: &Connectivity, start: &Spot) -> Option<u32> {
        // The next ring is looked at only if this one had no reachable sector.
        if self.next == self.ring_end && self.found.is_empty() && self.queue.len() <= MAX_ROOMS {
            self.ring_end = self.queue.len();
        }
        let sector = *self.queue[..self.ring_end].get(self.next)?;
        self.next += 1;
        let mut looked_at = 0;
        let is_reached_at = |opening: Opening| {
            looked_at += 1;
            space.cells_in(Span::from_corners(opening.corners).grown(1)).any(|cell| {
                let pieces = cell.pieces().filter(|(_, piece)| piece.sector == sector);
                pieces
                    .filter_map(|(index, _)| space.open_piece_in(cell, index))
                    .any(|piece| connectivity.reaches(&piece))
            })
        };
        let mut ways_in = space.map.opening_records(sector).copied().chain(space.breaches(sector));
        if start.sector == sector || ways_in.any(is_reached_at) {
            self.found.push(sector);
        } else if !space.map.sector_has(sector, OUTDOORS) {
            self.go_on_from(space, sector);
        }
        Some(looked_at)
    }

    /// Queues the sectors beside a room that is cut off. Nobody waits outside its window, so that is no way.
    fn go_on_from(&mut self, space: &Geometry, room: u32) {
        let corners = space.map.sector_record(room).map(|record| Span::from_corners(record.corners));
        self.floor = corners.map_or(self.floor, |span| span.min.y.min(self.floor));
        for opening in space.map.opening_records(room) {
            let other = opening.sectors[usize::from(opening.sectors[0] == room)];
            let kind = space.obstacles.records.get(opening.door as usize).map(ObstacleKind::of);
            if kind != Some(ObstacleKind::Window)
                && self.queue.len() <= MAX_ROOMS
                && !self.queue.contains(&other)
            {
                self.queue.push(other);
            }
        }
    }

    /// The part of a box of this sector that counts, if any does.
    pub fn clip(&self, space: &Geometry, sector: u32, mut span: Span) -> Option<Span> {
        if !self.found.is_empty() && space.map.sector_has(sector, OUTDOORS) {
            span.min.y = span.min.y.max(self.floor.min(space.layout.bounds.max.y));
        }
        ((self.found.is_empty() || self.found.contains(&sector)) && !span.is_empty()).then_some(span)
    }
}
