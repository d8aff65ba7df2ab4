//! Debug drawing, in the editor's viewport and in the game.

mod layers;
mod overlay;
mod sketch;

pub use layers::{FREE_SPACE, GROUND, PATHS, ROOMS, SHAPES};
pub use overlay::{Overlay, Request};
