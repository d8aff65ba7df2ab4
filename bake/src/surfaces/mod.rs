//! Rays against the level's triangles, which know what voxels have lost: the side that a surface faces.
//!
//! A player sees the fronts of triangles. So a space that sees their backs is inside or behind something.

mod clues;
mod furniture;
mod hollows;
mod rays;
mod shells;
mod tree;
mod winding;

pub use clues::Clues;
pub use furniture::furniture_in;
pub use hollows::is_inside_something;
pub use rays::{Side, Surfaces, around};
pub use winding::surfaces_of;
