//! What a walker may do, worked out from triangles. Everything is in world space, in metres.

mod arcs;
mod columns;
mod footing;
mod legal;
mod shortest;

pub use columns::{Columns, Hole, Part, Role};
pub use footing::{Body, Oracle};
pub use legal::{Fault, Line, ON_FLOOR};
