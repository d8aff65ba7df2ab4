//! Where things are: voxels, blocks and regions, and views of the tables that describe them.

pub(crate) mod bricks;
pub(crate) mod cell;
pub(crate) mod directory;
pub(crate) mod layout;
pub(crate) mod probe;
pub(crate) mod rows;
pub(crate) mod span;
