//! What a pilot is told, and what it answers.

use super::Priority;
use crate::map::ObstacleId;
use crate::query::PathRequest;
use crate::space::Doors;

/// How a [`Pilot`](crate::Pilot) flies. Lengths are in metres.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PilotOptions {
    /// It has arrived this near to a target in sight. By default 0.25.
    pub arrive_distance: f32,
    /// It asks for a new path once the target has moved this far, and a tenth of the way to it.
    /// By default 1.
    pub replan_distance: f32,
    /// Of its requests. By default [`Priority::Normal`].
    pub priority: Priority,
    /// The closed doors that it may route through. By default none.
    pub doors: Doors,
    /// The node limit of each search, as in [`PathRequest`]. By default 10,000.
    pub max_nodes: u32,
    /// How far short of a corner it turns, as in [`PathRequest`]. By default 0.
    pub back_off: f32,
    /// The radius that corners are rounded to, as in [`PathRequest`]. By default 0.
    pub turn_radius: f32,
}

impl Default for PilotOptions {
    fn default() -> Self {
        Self {
            arrive_distance: 0.25,
            replan_distance: 1.0,
            priority: Priority::default(),
            doors: Doors::none(),
            max_nodes: PathRequest::DEFAULT_MAX_NODES,
            back_off: 0.0,
            turn_radius: 0.0,
        }
    }
}

/// What a pilot is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PilotState {
    /// It has no target.
    Idle,
    /// It sees its target and flies straight at it.
    Direct,
    /// It hovers until its path is found.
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
    /// It has reached that place, and the target is in another sector. It goes on if a way opens.
    CutOff,
    /// Its target is sealed away in its own sector, or lies past the node limit. It goes on if that changes.
    GaveUp,
    /// Something solid is too near, and it backs out to free space.
    Escaping,
    /// It is deep in a solid or out of bounds, and no free space is near.
    Stuck,
}

/// A pilot's answer for one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Steering {
    /// What it is doing.
    pub state: PilotState,
    /// A unit vector, or all zeros to hover.
    pub direction: [f32; 3],
    /// How far the way in that direction is known to be clear, in metres.
    pub distance: f32,
    /// The point at that distance.
    pub point: [f32; 3],
    /// The length of the whole way that is left, in metres.
    pub remaining: f32,
}

impl Steering {
    /// Where a bot with no inertia is after flying up to `metres`. It stops at a corner, not past it.
    #[must_use = "this gives the new position, and moves nothing"]
    pub fn advance(&self, metres: f32) -> [f32; 3] {
        // Measured back from the point, so that rounding does not add up along a line.
        let short = (self.distance - metres.max(0.0)).max(0.0);
        std::array::from_fn(|axis| self.point[axis] - self.direction[axis] * short)
    }

    pub(super) fn hover(state: PilotState, position: [f32; 3]) -> Self {
        Self { state, direction: [0.0; 3], distance: 0.0, point: position, remaining: 0.0 }
    }

    /// `beyond` is the way that is left after `point`.
    pub(super) fn towards(state: PilotState, position: [f32; 3], point: [f32; 3], beyond: f32) -> Self {
        let offset = glam::Vec3::from(point) - glam::Vec3::from(position);
        let distance = offset.length();
        Self {
            state,
            direction: offset.normalize_or_zero().into(),
            distance,
            point,
            remaining: distance + beyond,
        }
    }
}
