//! Seeded cases, the scenes that they build, and baked levels that answer to the oracle.

mod case;
mod level;
pub mod scenes;
pub mod shapes;
pub mod yards;

pub use case::{Case, Leaping, VOXEL, for_seeds};
pub use level::{Level, in_plan, options_of, oracle_of, scene_of};
