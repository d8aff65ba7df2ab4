//! The work on single blocks. The bake runs it on every block; a world, on the few that a change touches.

mod areas;
mod ball;
mod bands;
mod body;
mod contacts;
mod cut;
mod free_space;
mod grow;
mod interior;
mod labels;
mod merge;
mod pieces;
mod rasterize;
mod shape;

pub use areas::AreaStamp;
pub use ball::{Ball, MAX_RADIUS};
pub use body::Body;
pub use contacts::{Contact, find_contacts, for_each_neighbour, pack_contacts};
pub use free_space::{CellBuilder, SolidSource};
pub use grow::Surroundings;
pub use labels::add_labels;
pub use merge::{merge_blocks, place_of};
pub use pieces::{Zone, block_cell, filled_cell, merged_cell};
pub use rasterize::{Corners, FEW_BLOCKS, bounding_voxels, for_each_block, rasterize};
pub use shape::{Cover, MAX_OBSTACLE_BLOCKS, Mesh, ShapeVoxels, Solid};
