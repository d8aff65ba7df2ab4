//! `NavbakeWorld3D`. Each file adds one group of its methods.

mod baking;
mod doors;
mod frames;
mod lookup;
mod node;
mod paths;
mod queries;

pub use lookup::{FOLLOWERS, find_world};
pub use node::NavbakeWorld3D;
