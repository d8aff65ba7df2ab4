//! Builds layers of cells: any layer, and the free space of the agents.

mod agents;
mod build;

pub use agents::free_space;
pub use build::{build_layer, with_neighbours};
