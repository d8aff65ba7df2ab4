//! Where a bot is in one tick, and where it counts as being.

use glam::{DVec3, Vec3};
use navbake_core::grid::{Span, voxel_of};

use super::{PilotState, Steering};
use crate::query::{Snap, Snapper, Spot, default_snap};
use crate::space::{Costs, OpenSpace, Traversals};
use crate::world::World;

/// It looks for a way out of a solid this many times as far as the ends of a path are snapped.
const ESCAPE_SNAPS: f64 = 4.0;
/// A body that leans on an oblique wall is up to this many voxels out of its free space.
const GRAZE: f64 = 3.5;
/// One that is out by fewer voxels than this needs no steering back.
const HAIR: f64 = 0.5;
/// It gets back to its line over this many times the distance that it is out.
const MERGE: f64 = 3.0;

/// A bot in this tick. Lengths are in voxels.
#[derive(Clone, Copy)]
pub struct Stance<'a> {
    pub world: &'a World,
    pub space: &'a OpenSpace<'a>,
    /// What it goes by: its pilot's, or those of its field.
    pub costs: &'a Costs,
    pub may_use: &'a Traversals,
    /// In metres.
    pub position: Vec3,
    /// A free point at or beside it. A walker's is on the floor.
    pub at: DVec3,
    /// A box of a flyer's free space around that, if one is known.
    pub free_box: Option<Span>,
    /// How far it moved in the last tick. A waypoint within this would be overshot in the next.
    pub pace: f64,
    /// How far it may stray from a clear line before its way is tested again.
    pub slack: f64,
    /// A stop within this counts as reached, since the body can get no nearer.
    pub shortfall: f64,
}

/// An offset as an agent measures it: a walker's in plan.
#[inline]
pub fn measured(space: &OpenSpace, offset: DVec3) -> DVec3 {
    if space.gait().is_some() { offset.with_y(0.0) } else { offset }
}

impl<'a> Stance<'a> {
    /// Whether the world has areas, and the bot has costs.
    #[inline]
    pub(super) fn is_among_areas(&self) -> bool {
        self.space.painted.is_some() && !self.costs.is_empty()
    }

    /// The free space as its costs show it.
    #[inline]
    pub(super) fn priced_space(&self) -> OpenSpace<'a> {
        self.space.filtered(self.space.filter.with_costs(self.costs))
    }

    /// The same in the [priced space](Self::priced_space), whose boxes may be others.
    #[inline]
    pub(super) fn within(self, space: &'a OpenSpace<'a>) -> Self {
        Self { space, free_box: self.free_box.filter(|_| !space.is_painted()), ..self }
    }

    /// The free point that a body which may be out of free space gets back to.
    pub fn nearest_spot(world: &World, space: &OpenSpace, position: Vec3) -> Option<Spot> {
        thread_local!(static SNAPPER: std::cell::RefCell<Snapper> = Default::default());
        let within = ESCAPE_SNAPS * default_snap(space);
        let snap = Snap { space, solids: &world.solids(), position: position.into(), within };
        SNAPPER.with_borrow_mut(|snapper| {
            snapper.work = 0;
            snapper.nearest(snap)
        })
    }

    /// How far out of free space a body can be and only graze it. No solid then lies between the two.
    pub fn graze(space: &OpenSpace) -> f64 {
        GRAZE.min(f64::from(space.radius()) - HAIR).max(0.0)
    }

    /// The sector that the bot is in. A walker's feet are in the floor's own voxel, which has none.
    pub(super) fn sector(&self) -> Option<u32> {
        let (map, voxel) = (self.world.map(), voxel_of(self.at));
        if self.space.gait().is_some() { map.sector_near(voxel) } else { map.baked_sector(voxel) }
    }

    /// Whether a point is well inside the bot's own box, and so is free and in sight.
    #[inline]
    pub(super) fn shares_box_with(&self, point: DVec3) -> bool {
        self.free_box.is_some_and(|span| span.nearest(point, self.space.layout.inset) == point)
    }

    /// From the bot's free point to another point.
    #[inline]
    pub fn offset_to(&self, point: DVec3) -> DVec3 {
        measured(self.space, point - self.at)
    }

    #[inline]
    pub fn voxels(&self, point: impl Into<[f32; 3]>) -> DVec3 {
        self.space.layout.to_voxels(point.into())
    }

    /// The distance between two points, all in metres.
    #[inline]
    pub fn distance(&self, from: Vec3, to: Vec3) -> f32 {
        let offset = to - from;
        if self.space.gait().is_some() { offset.with_y(0.0).length() } else { offset.length() }
    }

    /// How far the bot is out of its free space.
    #[inline]
    fn outside(&self) -> f64 {
        self.offset_to(self.voxels(self.position)).length()
    }

    /// The way back into free space, for a bot that has more than grazed it.
    #[inline]
    pub(super) fn escape(&self) -> Option<Steering> {
        if self.outside() <= Self::graze(self.space).max(self.space.layout.inset / 2.0) {
            return None;
        }
        Some(self.steering_to(PilotState::Escaping, self.space.layout.to_metres(self.at).into(), 0.0, 0.0))
    }

    /// The way to a point that is in sight. After that, `beyond` metres are left, and `room` to brake in.
    #[inline]
    pub(super) fn steer(&self, state: PilotState, point: Vec3, beyond: f32, room: f32) -> Steering {
        let outside = self.outside();
        if outside >= HAIR {
            // It would scrape along the wall or the ledge all the way, so it first merges with its line.
            let (end, merge) = (self.voxels(point), MERGE * outside);
            let length = self.offset_to(end).length();
            if merge < length {
                let near = self.space.layout.to_metres(self.at.lerp(end, merge / length)).into();
                let rest = self.distance(near, point);
                return self.steering_to(state, near, rest + beyond, rest + room);
            }
        }
        self.steering_to(state, point, beyond, room)
    }

    #[inline]
    fn steering_to(&self, state: PilotState, point: Vec3, beyond: f32, room: f32) -> Steering {
        let offset = point - self.position;
        let level = if self.space.gait().is_some() { offset.with_y(0.0) } else { offset };
        let distance = offset.length();
        Steering {
            state,
            direction: offset.normalize_or_zero().into(),
            heading: level.normalize_or_zero().into(),
            distance,
            point: point.into(),
            remaining: distance + beyond,
            braking_distance: level.length() + room,
            is_stalled: false,
        }
    }
}
