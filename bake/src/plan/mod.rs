//! Settles the voxel size, the bounds and the agents before anything large is allocated.

mod agents;
mod automatic;
mod limits;
mod ranges;
mod settle;
mod survey;

pub use limits::{Limits, MAX_SECTOR_BLOCKS};
pub use settle::Plan;
