//! What bots know of each other, and how each finds those near it.

mod grid;
mod neighbours;
mod parties;
mod presence;
mod runners;

pub use grid::Grid;
pub use neighbours::{Bearing, Near, Neighbour, NeighbourList};
pub use parties::Parties;
pub use presence::{Presence, Pressure, Role, Shape, Spares};
pub use runners::{Runners, WARNING};
