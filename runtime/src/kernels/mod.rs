//! The work on single blocks. The bake runs it on every block; a world, on the few that a change touches.

pub(crate) mod ball;
pub(crate) mod body;
pub(crate) mod cut;
pub(crate) mod dispatch;
pub(crate) mod free_space;
pub(crate) mod grow;
pub(crate) mod interior;
pub(crate) mod link;
pub(crate) mod merge;
pub(crate) mod pieces;
pub(crate) mod rasterize;
pub(crate) mod sets;
pub(crate) mod shape;
pub(crate) mod slope;
pub(crate) mod stand;
