//! The ground as a walker finds it: columns, squares, polygons, and lines that follow the floor.

mod corridor;
mod drape;
mod entry;
mod ground;
mod profile;
mod squares;

pub(crate) use corridor::{Corridor, Passage};
pub(crate) use drape::{Draper, keeps_to_line};
pub(crate) use entry::{Entry, entry_of, on_floor, unpacked};
pub(crate) use ground::Ground;
pub(crate) use squares::{DIRECTIONS, STRAIGHT_DIRECTIONS, Square, move_margin};
