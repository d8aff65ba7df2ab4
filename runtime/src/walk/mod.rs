//! The ground as a walker finds it: columns, squares, polygons, and lines that follow the floor.

mod corridor;
mod cut;
mod drape;
mod entry;
mod ground;
mod profile;
mod ray;
mod squares;

pub(crate) use corridor::{Corridor, Crossing, Passage};
pub(crate) use drape::{Draper, keeps_to_line};
pub(crate) use entry::{Entry, WAYS, edges, entry_of, on_floor, unpacked};
pub(crate) use ground::Ground;
pub(crate) use ray::rate_on_mesh;
pub(crate) use squares::{DIRECTIONS, OPPOSITE, STRAIGHT_DIRECTIONS, Square, move_margin};
