//! The first stage of a search: where the path starts and ends.
//!
//! Snapping settles that, unless the goal is cut off and the request asks for the closest place
//! instead. That takes a search of its own.

mod closest;
mod nearest_sectors;

use glam::Vec3;

use self::closest::Closest;
use crate::meter::{Meter, Work};
use crate::query::{Ends, Goal, Path, PathRequest, Placer, Spot, Status, settled};
use crate::space::{Geometry, OpenSpace};
use crate::world::{Revision, World};

/// Snapping that changes have set back this often is done in one go, so that it ends.
const MOST_SETBACKS: u32 = 8;

/// What snapping came to.
pub enum Placing {
    /// The start reaches [`EndFinder::goals`].
    Connected(Spot),
    /// The goal is of no use, for this reason. [`EndFinder::advance`] finds the place that stands in for it.
    SeekingClosest(Status),
    Failed(Status),
}

#[derive(Default)]
pub struct EndFinder {
    placer: Placer,
    closest: Closest,
    /// That of the world which the snapper's log is true for.
    revision: Revision,
    /// How often a change has made snapping start over since [`Self::reset`].
    setbacks: u32,
}

impl EndFinder {
    /// Makes ready for another request.
    pub fn reset(&mut self) {
        self.placer.snapper.forget(false);
        self.setbacks = 0;
    }

    /// Snaps the ends, and notes in `path` how far each was moved. `None` if the meter ran out first.
    pub fn begin(
        &mut self,
        world: &World,
        geometry: &Geometry,
        request: &PathRequest,
        path: &mut Path,
        meter: &mut Meter,
    ) -> Option<Placing> {
        let placing = self.snap(world, request, meter).map(|ends| {
            ends.and_then(|ends| self.place(&ends, geometry, request, path)).unwrap_or_else(Placing::Failed)
        });
        if !matches!(placing, Some(Placing::SeekingClosest(_))) {
            self.release();
        }
        placing
    }

    pub fn goals(&self) -> &[Goal] {
        &self.placer.goals
    }

    /// Seeks the closest place, which becomes the one goal. Returns the start, or `None` if the meter ran out first.
    pub fn advance(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) -> Option<Spot> {
        let closed = &space.filtered(space.filter.opening_nothing());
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
                let (index, target) = nearest_goal(request);
                self.placer.goals.push(Goal { index, spot: settled(closed, self.closest.best, target) });
                return Some(self.closest.start);
            }
        }
        None
    }

    /// `None` if the meter ran out first.
    pub fn are_connected(&mut self, world: &World, request: &PathRequest, meter: &mut Meter) -> Option<bool> {
        let ends = self.snap(world, request, meter);
        self.release();
        Some(ends?.is_ok_and(|ends| ends.connected))
    }

    /// Lets go of what it holds of the world.
    pub fn release(&mut self) {
        self.placer.release();
    }

    fn snap(
        &mut self,
        world: &World,
        request: &PathRequest,
        meter: &mut Meter,
    ) -> Option<Result<Ends, Status>> {
        let revision = std::mem::replace(&mut self.revision, world.history.now);
        self.setbacks += u32::from(self.placer.catch_up(world, request, revision));
        let allowance = if self.setbacks < MOST_SETBACKS { meter.snapping_allowance() } else { u32::MAX };
        self.placer.snapper.work = 1;
        self.placer.snapper.begin_run(allowance);
        let ends = self.placer.ends(world, request);
        meter.charge(Work::Snapping(self.placer.snapper.work));
        (!self.placer.snapper.end_run()).then_some(ends)
    }

    fn place(
        &mut self,
        ends: &Ends,
        geometry: &Geometry,
        request: &PathRequest,
        path: &mut Path,
    ) -> Result<Placing, Status> {
        let moved = [ends.start.moved, ends.goal.map_or(0.0, |goal| goal.moved)];
        path.snapped = moved.map(|voxels| (voxels * geometry.layout.voxel_size) as f32);
        let reason = match ends.goal {
            Ok(_) if ends.connected => return Ok(Placing::Connected(ends.start)),
            Ok(_) => Status::Unreachable,
            Err(status) => status,
        };
        let target = geometry.layout.to_voxels(nearest_goal(request).1);
        if !request.closest || target.is_nan() {
            return Err(reason);
        }
        let closed = &geometry.filtered(request.filter().opening_nothing());
        self.closest.begin(closed, &self.placer.connectivity, &ends.start, target);
        Ok(Placing::SeekingClosest(reason))
    }
}

/// The index and the position of the nearest goal, as the crow flies. It is NaN if there is none.
fn nearest_goal(request: &PathRequest) -> (usize, [f32; 3]) {
    let distance = |(_, goal): &(usize, [f32; 3])| Vec3::from(*goal).distance(request.from.into()).abs();
    let goals = request.goals().iter().copied().enumerate();
    goals.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or((0, [f32::NAN; 3]))
}
