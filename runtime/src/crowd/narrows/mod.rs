//! Places too narrow for two bots to pass, and whose turn it is at each.
//!
//! Nothing is baked for this. Each bot feels along its own way for the next such stretch, so doors, crates and
//! the bot's own size all count.

mod stretch;
mod turns;

pub use stretch::Stretch;
pub use turns::{Claim, Ride, Turn, Turns};
