//! The agent's enums.

use godot::prelude::*;
use navbake_runtime::PilotState;

use super::node::NavbakeAgent3D as Agent;
use crate::engine::enum_property;

#[derive(GodotConvert, Export, Clone, Copy, Default, PartialEq)]
#[godot(via = i64)]
pub enum Motion {
    #[default]
    Physics,
    Automatic,
    Unsteered,
}

enum_property!(Motion, "motion");

impl From<Motion> for navbake_runtime::Motion {
    fn from(motion: Motion) -> Self {
        match motion {
            Motion::Physics => Self::Physics,
            Motion::Automatic => Self::Crowd,
            Motion::Unsteered => Self::Unsteered,
        }
    }
}

#[derive(GodotConvert, Export, Clone, Copy, Default, PartialEq)]
#[godot(via = i64)]
pub enum Priority {
    Low,
    #[default]
    Normal,
    High,
}

enum_property!(Priority, "priority");

impl From<Priority> for navbake_runtime::Priority {
    fn from(priority: Priority) -> Self {
        match priority {
            Priority::Low => Self::Low,
            Priority::Normal => Self::Normal,
            Priority::High => Self::High,
        }
    }
}

pub fn state_constant(state: PilotState) -> i64 {
    match state {
        PilotState::Idle => Agent::STATE_IDLE,
        PilotState::Waiting => Agent::STATE_WAITING,
        PilotState::Queuing => Agent::STATE_QUEUING,
        PilotState::AtDoor { .. } => Agent::STATE_AT_DOOR,
        PilotState::AtTraversal { .. } => Agent::STATE_AT_LINK,
        PilotState::Arrived => Agent::STATE_ARRIVED,
        PilotState::CutOff | PilotState::GaveUp => Agent::STATE_CUT_OFF,
        PilotState::Stuck => Agent::STATE_STUCK,
        _ => Agent::STATE_MOVING,
    }
}

/// Whether it has got as far as it can.
pub fn is_end(state: PilotState) -> bool {
    matches!(state, PilotState::Arrived | PilotState::CutOff | PilotState::GaveUp)
}
