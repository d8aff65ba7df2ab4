//! Settles the voxel size, the bounds and the agents before anything large is allocated.

mod agents;
mod ranges;
mod settle;
mod survey;

pub use settle::Plan;
