//! Finds the untagged openings that an agent fits through, but not at this voxel size.
//!
//! 1. `gaps` looks for two components of the agent's free space that face each other across a short stretch
//!    of empty voxels, which is about as large as the agent. That is cheap, and only a suspicion.
//! 2. `trial` bakes the few metres around the likeliest gaps again with finer voxels. Every grid is anchored at
//!    the origin, so what gets through there gets through in a bake of the whole level too.

mod gaps;
mod probe;
mod trial;

pub use trial::missed_openings;
