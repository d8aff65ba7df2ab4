//! Whether the target can be reached. Finding that out takes snapping, but no search.

use std::cell::RefCell;

use glam::Vec3;
use navbake_core::grid::voxel_of;

use super::{PilotOptions, Stance};
use crate::query::{PathRequest, Placer};
use crate::world::{Revision, World};

/// A target is looked at anew once it has moved by this share of the way to it. That is 6 degrees at most.
const MOVED_SHARE: f32 = 0.1;
/// One that has moved by less is looked at once in this many ticks.
const STALE_TICKS: u32 = 32;
/// A bot on the ground under its target has arrived if that is at most this many times its height up, as in a jump.
const UPWARD_REACH: f32 = 1.5;

/// What was known of the target when it was last looked at.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    pub target: Vec3,
    /// What paths are asked for: the target, or the ground under it.
    pub aim: Vec3,
    /// The free point at or near the aim, if the bot can get there.
    pub reachable: Option<Vec3>,
    /// Whether that point is only the floor beside a crate or a table that the target is on, or far below it.
    is_beside: bool,
    /// The sector that the target is in or nearest to, if it is cut off and the bot does not close in.
    pub sector: Option<u32>,
    /// Where the bot was.
    from: Vec3,
    revision: Revision,
}

impl Goal {
    /// Looks at a target. `last` is what was known before.
    pub fn survey(stance: &Stance, options: &PilotOptions, target: Vec3, last: Option<Self>) -> Self {
        let world = stance.world;
        let mut aim = target;
        let mut reachable = reachable_point(stance, options, aim);
        if reachable.is_none()
            && options.close_in
            && let Some(height) = world.floor(stance.space.agent, target.into())
            && height < target.y
        {
            aim.y = height;
            reachable = reachable_point(stance, options, aim);
        }
        let mut sector = None;
        if reachable.is_none() && !options.close_in {
            let known = last.filter(|last| last.target == target).and_then(|last| last.sector);
            sector = known.or_else(|| sector_near(world, target));
        }
        let is_beside = is_overhead(stance, target.y - aim.y)
            || reachable.is_some_and(|point| is_perched(stance, aim, point));
        Self { target, aim, reachable, is_beside, sector, from: stance.position, revision: world.history.now }
    }

    /// Whether the bot can get to the target itself, or as near as it fits.
    #[inline]
    pub fn is_within_reach(&self) -> bool {
        self.reachable.is_some() && !self.is_beside
    }

    /// Whether it still stands for `target`. While a bot is on its way, a change in the world that matters
    /// shows as a blocked line.
    #[inline]
    pub fn holds(
        &self,
        stance: &Stance,
        options: &PilotOptions,
        target: Vec3,
        tick: u32,
        is_on_its_way: bool,
    ) -> bool {
        // By their bits, a target that is no number also equals itself.
        if target.to_array().map(f32::to_bits) != self.target.to_array().map(f32::to_bits) {
            let enough =
                (MOVED_SHARE * stance.position.distance(self.target)).max(options.arrive_distance / 2.0);
            let is_near = target.distance_squared(self.target) <= enough * enough && enough.is_finite();
            if !is_near || tick.is_multiple_of(STALE_TICKS) {
                return false;
            }
        }
        if is_on_its_way && self.is_within_reach() {
            return true;
        }
        // A bot that was carried off may be on the other side of a wall.
        let has_stayed =
            is_on_its_way || self.from.distance(stance.position) <= options.arrive_distance.max(0.0);
        has_stayed && self.revision == stance.world.history.now
    }
}

/// The request for a path from where the bot is.
pub fn request_for(stance: &Stance, options: &PilotOptions, to: Vec3) -> PathRequest {
    let request = PathRequest::new(stance.space.agent, stance.space.layout.to_metres(stance.at), to.into());
    // Many pilots share one budget and ask often, and they cut corners as they go.
    PathRequest { hasty: true, ..request }
        .doors(options.doors.clone())
        .costs(stance.costs.clone())
        .may_use(stance.may_use.clone())
        .max_nodes(options.max_nodes)
        .back_off(options.back_off)
        .turn_radius(options.turn_radius)
        .closest(true)
        .corners(true)
}

fn reachable_point(stance: &Stance, options: &PilotOptions, to: Vec3) -> Option<Vec3> {
    thread_local!(static PLACER: RefCell<Placer> = RefCell::default());
    if stance.shares_box_with(stance.voxels(to)) {
        return Some(to);
    }
    let ends = PLACER.with_borrow_mut(|placer| {
        placer.snapper.work = 0;
        let ends = placer.ends(stance.world, &request_for(stance, options, to));
        placer.release();
        ends
    });
    let goal = ends.ok().filter(|ends| ends.connected)?.goal.ok()?;
    Some(goal.position.into())
}

/// Whether a walker's target is on something that it cannot step onto from `point`, to which it was snapped.
fn is_perched(stance: &Stance, target: Vec3, point: Vec3) -> bool {
    let Some(gait) = stance.space.gait() else { return false };
    // A point that is snapped along a ramp drops by up to about a radius.
    let reach = point.y + gait.step.max(gait.radius) * stance.space.layout.voxel_size as f32;
    target.y > reach
        && stance.distance(target, point) > 0.0
        && stance.world.floor(stance.space.agent, target.into()).is_some_and(|floor| floor > reach)
}

/// Whether a target is out of reach from the ground, this many metres under it.
fn is_overhead(stance: &Stance, metres: f32) -> bool {
    let height = stance.space.gait().map_or(0.0, |gait| gait.height);
    metres > UPWARD_REACH * height * stance.space.layout.voxel_size as f32
}

fn sector_near(world: &World, position: Vec3) -> Option<u32> {
    let layout = world.map().layout();
    let point = layout.to_voxels(position.into());
    if layout.holds(point) { world.map().sector_near(voxel_of(point)) } else { None }
}
