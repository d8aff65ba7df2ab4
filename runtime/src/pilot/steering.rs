//! What a pilot is told, and what it answers.

use std::hash::{Hash, Hasher};

use glam::Vec3;

use crate::map::{ObstacleId, TraversalId};
use crate::query::PathRequest;
use crate::scheduler::Priority;
use crate::space::{Costs, Doors, Traversals};
use crate::state_hash::{Hashed, StateHasher};

/// A body plans to brake with this share of its acceleration. The rest is for steering, and for being a tick late.
const BRAKING_SHARE: f32 = 0.7;

/// How a [`Pilot`](crate::Pilot) steers. Lengths are in metres.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PilotOptions {
    /// It has arrived this near to a target in sight. A walker measures that in plan. By default 0.25.
    /// Less than a centimetre counts as one, or as an eighth of a voxel if that is less.
    pub arrive_distance: f32,
    /// It asks for a new path once the target has moved this far, and a tenth of the way to it.
    /// By default 1.
    pub replan_distance: f32,
    /// Of its requests. By default [`Priority::Normal`].
    pub priority: Priority,
    /// The closed doors that it may route through. By default none.
    pub doors: Doors,
    /// What a metre costs in each area, and which it keeps out of. By default it costs 1 everywhere.
    pub costs: Costs,
    /// The traversals that it may route over. By default none.
    pub may_use: Traversals,
    /// The node limit of each search, as in [`PathRequest`]. By default 10,000.
    pub max_nodes: u32,
    /// How far short of a corner it turns, as in [`PathRequest`]. By default 0.
    pub back_off: f32,
    /// The radius that corners are rounded to, as in [`PathRequest`]. By default 0.
    pub turn_radius: f32,
    /// Whether it gets as near as it can to a target that it cannot reach, such as a player on a crate, and
    /// heads for the ground under one that is high in the air. By default false: it gives up.
    pub close_in: bool,
    /// After this many ticks without progress, it [says so](Steering::is_stalled). By default 120. A crowd
    /// counts seconds instead.
    pub stall_ticks: u32,
}

impl Default for PilotOptions {
    fn default() -> Self {
        Self {
            arrive_distance: 0.25,
            replan_distance: 1.0,
            priority: Priority::default(),
            doors: Doors::none(),
            costs: Costs::new(),
            may_use: Traversals::none(),
            max_nodes: PathRequest::DEFAULT_MAX_NODES,
            back_off: 0.0,
            turn_radius: 0.0,
            close_in: false,
            stall_ticks: 120,
        }
    }
}

/// What a pilot is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum PilotState {
    /// It has no target.
    Idle,
    /// It sees its target and goes straight at it.
    Direct,
    /// It has nowhere to go until its path is found.
    Waiting,
    /// It follows a path to its target.
    Following,
    /// It waits for the game to open a door that its path goes through.
    #[non_exhaustive]
    AtDoor {
        /// The door or window to open.
        door: ObstacleId,
    },
    /// It is at its target, or as near as it fits.
    Arrived,
    /// Its target is cut off, and it heads for the closest place that it can reach.
    Approaching,
    /// It has reached that place, and the target is in another sector, on a crate beside it or high overhead. It goes
    /// on if a way opens.
    CutOff,
    /// Its target is sealed away in its own sector, or lies past the node limit. It goes on if that changes.
    GaveUp,
    /// Something solid is too near, and it backs out to free space.
    Escaping,
    /// It is deep in a solid or out of bounds, and no free space is near. Or no way leads out of the forbidden
    /// area that it is in.
    Stuck,
    /// It waits for others: at a narrow place, a shut door or a traversal, or short of its target. Only the bots of
    /// a [`Crowd`](crate::Crowd) do.
    Queuing,
    /// It waits for the game to carry it over a traversal, or is being carried. It goes on once it is at the end.
    #[non_exhaustive]
    AtTraversal {
        /// Its handle. [`World::traversal_kind`](crate::World::traversal_kind) tells what to animate.
        traversal: TraversalId,
        /// Where to put the body down, in metres.
        end: [f32; 3],
    },
    /// It is in a forbidden area, and takes a short way out.
    Fleeing,
}

// The end of a traversal is always a number.
impl Eq for PilotState {}

impl Hash for PilotState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Self::AtDoor { door } => door.hash(hasher),
            Self::AtTraversal { traversal, .. } => traversal.hash(hasher),
            _ => {}
        }
    }
}

/// A pilot's answer for one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Steering {
    /// What it is doing.
    pub state: PilotState,
    /// A unit vector, or all zeros to hover. A walker's rises and falls with the floor.
    pub direction: [f32; 3],
    /// The same for a body that gravity keeps on the floor: a walker's is level. A flyer's is `direction`.
    pub heading: [f32; 3],
    /// How far the way in that direction is known to be clear, in metres.
    pub distance: f32,
    /// The point at that distance.
    pub point: [f32; 3],
    /// The length of the whole way that is left, in metres.
    pub remaining: f32,
    /// The bot should go no faster than lets it stop within this many metres. It then takes the corners ahead
    /// without swinging wide, and stops at doors, at traversals and at its target.
    pub braking_distance: f32,
    /// Whether it has got no farther for [`PilotOptions::stall_ticks`]: something that the map does not know
    /// of holds it up, or the game does not carry it over its traversal.
    pub is_stalled: bool,
}

impl Steering {
    /// Where a bot with no inertia is after flying up to `metres`. It stops at a corner, not past it.
    #[must_use = "this gives the new position, and moves nothing"]
    pub fn advance(&self, metres: f32) -> [f32; 3] {
        // Measured back from the point, so that rounding does not add up along a line.
        let short = (self.distance - metres.max(0.0)).max(0.0);
        std::array::from_fn(|axis| self.point[axis] - self.direction[axis] * short)
    }

    /// The velocity that a body with inertia should aim for, given its top speed and how hard it can brake.
    ///
    /// It lies along [`Self::heading`], and slows for [`Self::braking_distance`].
    #[must_use]
    #[inline]
    pub fn velocity(&self, speed: f32, acceleration: f32) -> [f32; 3] {
        (Vec3::from(self.heading) * self.speed(speed, acceleration)).into()
    }

    #[inline]
    pub(crate) fn speed(&self, speed: f32, acceleration: f32) -> f32 {
        let limit = (2.0 * BRAKING_SHARE * acceleration.max(0.0) * self.braking_distance).sqrt();
        speed.max(0.0).min(limit).min(f32::MAX)
    }

    #[inline]
    pub(crate) fn hover(state: PilotState, position: Vec3) -> Self {
        Self {
            state,
            direction: [0.0; 3],
            heading: [0.0; 3],
            distance: 0.0,
            point: position.into(),
            remaining: 0.0,
            braking_distance: 0.0,
            is_stalled: false,
        }
    }
}

impl Hashed for PilotOptions {
    fn feed(&self, hasher: &mut StateHasher) {
        let Self {
            arrive_distance,
            replan_distance,
            priority,
            doors,
            costs,
            may_use,
            max_nodes,
            back_off,
            turn_radius,
            close_in,
            stall_ticks,
        } = self;
        hasher
            .add(arrive_distance)
            .add(replan_distance)
            .add(&(*priority as u32))
            .add(doors)
            .add(costs)
            .add(may_use);
        hasher.add(max_nodes).add(back_off).add(turn_radius).add(close_in).add(stall_ticks);
    }
}

impl Hashed for PilotState {
    fn feed(&self, hasher: &mut StateHasher) {
        match self {
            Self::Idle => hasher.add(&0_u32),
            Self::Direct => hasher.add(&1_u32),
            Self::Waiting => hasher.add(&2_u32),
            Self::Following => hasher.add(&3_u32),
            Self::AtDoor { door } => hasher.add(&4_u32).add(door),
            Self::Arrived => hasher.add(&5_u32),
            Self::Approaching => hasher.add(&6_u32),
            Self::CutOff => hasher.add(&7_u32),
            Self::GaveUp => hasher.add(&8_u32),
            Self::Escaping => hasher.add(&9_u32),
            Self::Stuck => hasher.add(&10_u32),
            Self::Queuing => hasher.add(&11_u32),
            Self::AtTraversal { traversal, end } => hasher.add(&12_u32).add(&traversal.to_bits()).add(end),
            Self::Fleeing => hasher.add(&13_u32),
        };
    }
}
