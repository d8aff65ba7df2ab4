//! From triangles to the solid voxels of each block, and from those to the cells of the grid.

mod areas;
mod cells;
mod handles;
mod obstacles;
mod tables;
mod volumes;
mod voxelize;
mod walls;

pub use tables::solid_tables;
pub use volumes::Volumes;
pub use voxelize::Statics;
pub use walls::Walls;
