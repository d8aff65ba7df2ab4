//! Entities that are bots of a world's crowd: a target goes in, and a velocity and a state come out.

mod agent;
mod answers;
mod carrying;
mod events;
mod link;
mod read;
mod turning;
mod write;

pub use agent::{NavAgent, NavAllowed, NavBodyVelocity, NavMotion, NavTarget};
pub use answers::{NavState, NavSteering};
pub use events::{NavArrived, NavCutOff, NavDoorReached, NavTraversalFinished, NavTraversalReached};
pub(crate) use link::Link;
pub(crate) use read::read_agents;
pub(crate) use write::write_agents;
