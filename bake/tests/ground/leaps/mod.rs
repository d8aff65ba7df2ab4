//! Drops, climbs and jumps.

mod bytes;
mod changes;
pub mod kit;
mod limits;
mod obstructions;
mod thinning;
