//! The ground as a walker finds it: columns, cells, and lines that follow the floor.

mod cells;
mod drape;
mod ground;

pub(crate) use cells::{Cell, DIRECTIONS};
pub(crate) use drape::Draper;
pub(crate) use ground::Ground;
