//! The ground as a walker finds it: columns, squares, and lines that follow the floor.

mod drape;
mod ground;
mod squares;

pub(crate) use drape::Draper;
pub(crate) use ground::Ground;
pub(crate) use squares::{DIRECTIONS, STRAIGHT_DIRECTIONS, Square, move_margin};
