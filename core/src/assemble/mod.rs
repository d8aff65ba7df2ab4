//! Puts the tables of a map together.

mod flat;

pub use flat::{GRID_HEIGHT, grid_solids};
