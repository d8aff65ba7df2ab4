//! Settles the voxel size, the bounds and the agents before anything large is allocated.

mod agents;
mod automatic;
mod ranges;
mod settle;
mod survey;

pub use automatic::graded_sizes;
pub use settle::Plan;
