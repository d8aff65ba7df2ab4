//! The edges of an agent's free space: the nearest one, and sliding along them.
//!
//! An edge is made of voxel faces, so an oblique wall is a staircase. `cursor` moves through the free voxels,
//! and `normal` recovers the wall from its staircase. Both treat a walker as a flyer that is held to one storey
//! and moves only in plan, so `slide` and `wall` serve either.

mod cursor;
mod normal;
mod slide;
mod wall;

pub use cursor::Cursor;
pub use wall::Wall;
