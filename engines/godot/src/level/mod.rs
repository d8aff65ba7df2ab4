//! The level's nodes: their tags, and the doors and props of the map that they stand for.

mod anchor;
mod bindings;
mod door;
mod matching;
mod tags;

pub use bindings::Bindings;
pub use door::Hinge;
pub use tags::{Label, setting, wrapped_child};
