//! Where things are: voxels, bricks, blocks and regions, and the two forms of a block's voxels.

mod bricks;
mod cover;
mod lanes;
mod layout;
mod rows;
mod span;
mod span_tree;

pub use bricks::{Bricks, OwnedBricks, Stored, add_brick, changes_along_z};
pub use cover::cover;
pub use lanes::{SpanLanes, VoxelLanes, point_lanes};
pub use layout::{
    BLOCK, BLOCK_SHIFT, BlockId, Layout, MARGIN, MAX_COORDINATE, MAX_REGIONS, REGION_BLOCKS, REGION_SHIFT,
    VOXEL_SIZES, voxel_of, voxel_of_near,
};
pub use rows::{RowBuffer, Rows, WHOLE_BLOCK, bit_run, set_bits, spread_over};
pub use span::Span;
pub use span_tree::SpanTree;
