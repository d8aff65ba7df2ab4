//! The first stage of a search: where the path starts and ends.
//!
//! Snapping settles that at once, unless the goal is cut off and the request asks for the closest place
//! instead. That takes a search of its own.

mod closest;
mod nearest_sectors;

use self::closest::Closest;
use crate::meter::{Meter, Work};
use crate::query::{Path, PathRequest, Placer, Status, Trip, settled};
use crate::space::{Filter, Geometry, OpenSpace};
use crate::world::World;

/// What snapping came to.
pub enum Placing {
    Connected(Trip),
    /// The goal is of no use, for this reason. [`EndFinder::advance`] finds the place that stands in for it.
    SeekingClosest(Status),
    Failed(Status),
}

#[derive(Default)]
pub struct EndFinder {
    placer: Placer,
    closest: Closest,
}

impl EndFinder {
    /// Snaps the ends, and notes in `path` how far each was moved.
    pub fn begin(
        &mut self,
        world: &World,
        geometry: &Geometry,
        request: &PathRequest,
        path: &mut Path,
        meter: &mut Meter,
    ) -> Placing {
        self.placer.snapper.work = 1;
        let placing = self.place(world, geometry, request, path).unwrap_or_else(Placing::Failed);
        meter.charge(Work::Snapping(self.placer.snapper.work));
        if !matches!(placing, Placing::SeekingClosest(_)) {
            self.release();
        }
        placing
    }

    /// Seeks the closest place. `None` if the meter ran out first.
    pub fn advance(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) -> Option<Trip> {
        let closed = &space.filtered(Filter::default());
        while meter.has_budget() {
            meter.charge(Work::Nodes(1));
            // Half of the node limit is kept for the way there.
            if meter.expanded < request.max_nodes / 2
                && let Some(scans) = self.closest.step(closed, space, &self.placer.connectivity)
            {
                meter.expanded += 1;
                meter.charge(Work::Scans(1 + scans));
            } else {
                self.release();
                let goal = settled(closed, self.closest.best, request.to);
                return Some(Trip { start: self.closest.start, goal });
            }
        }
        None
    }

    pub fn are_connected(&mut self, world: &World, request: &PathRequest) -> bool {
        let connected = self.placer.ends(world, request).is_ok_and(|ends| ends.connected);
        self.release();
        connected
    }

    /// Lets go of what it holds of the world.
    pub fn release(&mut self) {
        self.placer.release();
    }

    fn place(
        &mut self,
        world: &World,
        geometry: &Geometry,
        request: &PathRequest,
        path: &mut Path,
    ) -> Result<Placing, Status> {
        let ends = self.placer.ends(world, request)?;
        let moved = [ends.start.moved, ends.goal.map_or(0.0, |goal| goal.moved)];
        path.snapped = moved.map(|voxels| (voxels * geometry.layout.voxel_size) as f32);
        let reason = match ends.goal {
            Ok(goal) if ends.connected => return Ok(Placing::Connected(Trip { start: ends.start, goal })),
            Ok(_) => Status::Unreachable,
            Err(status) => status,
        };
        let target = geometry.layout.to_voxels(request.to);
        if !request.closest || target.is_nan() {
            return Err(reason);
        }
        let closed = &geometry.filtered(Filter::default());
        self.closest.begin(closed, &self.placer.connectivity, &ends.start, target);
        Ok(Placing::SeekingClosest(reason))
    }
}
