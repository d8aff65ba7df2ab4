//! Chooses a velocity that meets no body and no wall, and keeps the step that is taken from touching a body.

mod contacts;
mod obstacles;
mod solver;

pub use contacts::{allowed_share, is_entangled, keep_apart};
pub use obstacles::{HORIZON, PARTING, limit_for, right_of};
pub use solver::{Limit, Solver};
