//! Characters that share one field: a follower for the player, and small behaviours for everyone else.

mod character;
mod cooldown;
mod follower;
mod options;
mod roam;
mod wander;

pub use character::{Npc, NpcAction};
pub use cooldown::Cooldown;
pub use follower::{RouteFollower, RouteProgress};
pub use options::{NpcOptions, Temper};
pub use roam::Roam;
pub use wander::Wander;
