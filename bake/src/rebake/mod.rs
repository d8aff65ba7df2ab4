//! What a rebake can keep of the previous map.
//!
//! Each stage keeps a cell only if nothing that the cell is a function of has changed, so a rebake gives the
//! same bytes as a full bake. What changed is narrowed down twice:
//!
//! 1. [`Previous`] compares the fingerprints of the nodes, which tells which blocks to voxelize again.
//! 2. [`Changes`] compares the new voxels with the old, which tells which cells of each layer to build again.
//!
//! Rooms are found in steps that the map does not store. Those are in its `cache`, and without it they are redone.

mod cache;
mod changes;
mod previous;
mod sources;

pub use cache::{has_cache, with_cache, write_cache};
pub use changes::{Changes, OldLayer};
pub use previous::{BAKE_REVISION, Previous, has_settings_of};
pub use sources::{NodeKind, SourceNode, record_nodes, source_nodes, stored_nodes};
