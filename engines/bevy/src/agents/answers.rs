//! What the plugin tells of an agent.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use navbake_runtime::PilotState;

/// What an agent is doing. It is written only when it changes, so `Changed<NavState>` can drive animations.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[reflect(Component, Default)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavState {
    /// It has no world, its map has not loaded, or it was refused with an error in the log.
    #[default]
    Inactive,
    /// It has no target.
    Idle,
    /// It waits for its path to be found.
    Waiting,
    /// It is on its way.
    Moving,
    /// It waits for the game to open a door.
    AtDoor,
    /// It waits to be carried over a traversal, or is being carried.
    AtTraversal,
    /// It waits for others: at a narrow place, a door or a traversal, or short of its target.
    Queuing,
    /// It is at its target, or as near as the others let it get.
    Arrived,
    /// Its target is cut off, and it heads for the closest place that it can reach.
    Approaching,
    /// Its target is cut off, high overhead or past the node limit, and it stands. It goes on if a way opens.
    CutOff,
    /// It backs out of something solid, or leaves an area that it is forbidden.
    Escaping,
    /// It cannot get out, or is outside the map.
    Stuck,
}

impl NavState {
    pub(super) fn of(state: PilotState) -> Self {
        match state {
            PilotState::Idle => Self::Idle,
            PilotState::Waiting => Self::Waiting,
            PilotState::AtDoor { .. } => Self::AtDoor,
            PilotState::AtTraversal { .. } => Self::AtTraversal,
            PilotState::Queuing => Self::Queuing,
            PilotState::Arrived => Self::Arrived,
            PilotState::Approaching => Self::Approaching,
            PilotState::CutOff | PilotState::GaveUp => Self::CutOff,
            PilotState::Escaping | PilotState::Fleeing => Self::Escaping,
            PilotState::Stuck => Self::Stuck,
            _ => Self::Moving,
        }
    }
}

/// How an agent moves, or should.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavSteering {
    /// Global, in metres a second. A walker's is level. Give it to a body that physics moves.
    pub velocity: Vec3,
    /// The global unit vector that it looks along. Zero while it is inactive.
    pub facing: Vec3,
    /// Whether it has tried to move for some seconds, and got no farther.
    pub is_stalled: bool,
}
