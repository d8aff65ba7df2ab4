//! The nodes that live in a world.

mod agent;
mod area;
mod link;
mod membership;
mod obstacle;
mod volume;
