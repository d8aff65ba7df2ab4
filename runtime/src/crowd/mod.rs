//! Bots that share a world, and keep out of each other's way.

mod anchor;
mod avoidance;
mod boarding;
mod body;
mod member;
mod mind;
mod narrows;
mod nearby;
mod prefetch;
mod riding;
mod roster;
mod terms;
mod tick;

pub use roster::Crowd;
pub use terms::{Bot, BotId, BotOptions, CrowdError, CrowdOptions, FieldId, Motion, Target};
