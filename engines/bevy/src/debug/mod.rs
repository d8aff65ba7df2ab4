//! Draws what the agents see, with gizmos.

mod plugin;
mod space;

pub use plugin::{NavGizmos, NavbakeDebugPlugin};
