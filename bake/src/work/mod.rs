//! How the work of a bake is shared out, watched and cancelled. No other folder knows of rayon.

mod progress;
mod tasks;
pub mod threads;

pub use progress::{Listener, Monitor, Progress, Stage, Watcher};
pub use tasks::{Cancelled, Tasks};
