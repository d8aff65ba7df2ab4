//! Characters that share one field: a follower for the player, and small behaviours for everyone else.

mod character;
mod cooldown;
mod follower;
mod wander;

pub use character::{Npc, NpcAction, NpcOptions, Temper};
pub use cooldown::Cooldown;
pub use follower::{RouteFollower, RouteProgress};
pub use wander::Wander;
