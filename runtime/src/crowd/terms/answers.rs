//! What a crowd answers.

use super::{BotId, Target};
use crate::pilot::PilotState;

/// One bot of a [`Crowd`](crate::Crowd), as the last tick left it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bot {
    /// Its handle.
    pub id: BotId,
    /// In metres. A walker's is that of its feet.
    pub position: [f32; 3],
    /// In metres a second. A walker's is level. It keeps to the bot's acceleration, even in a tick in which a
    /// wall or a body cuts the step short.
    ///
    /// With [`Motion::Physics`](crate::Motion::Physics), this is the velocity to give the body. That one drops
    /// at once where the body would touch another, or enter a forbidden area.
    pub velocity: [f32; 3],
    /// The unit vector that it looks along. A walker's is level.
    pub facing: [f32; 3],
    /// Where it is to go.
    pub target: Target,
    /// What it is doing.
    pub state: PilotState,
    /// Whether it has tried to move for some seconds, and got no farther.
    pub is_stalled: bool,
}

/// Why a crowd refused a call. It is then as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// The agent is not one of this map's.
    #[error("the agent is not one of this map's")]
    UnknownAgent,
    /// The handle is stale.
    #[error("the bot is not in this crowd")]
    UnknownBot,
    /// The handle is stale.
    #[error("the field is not one of this crowd's")]
    UnknownField,
    /// A number is out of its range, or is not a number.
    #[error("the {name} must be {range}")]
    #[non_exhaustive]
    OutOfRange {
        /// Which number, in words.
        name: &'static str,
        /// What it may be, in words.
        range: &'static str,
    },
}
