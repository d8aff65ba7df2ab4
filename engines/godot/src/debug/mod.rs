//! Debug drawing, in the editor's viewport and in the game.

mod layers;
mod overlay;
mod sketch;

pub use layers::{GROUND, PATHS, SHAPES};
pub use overlay::{Overlay, Request};
