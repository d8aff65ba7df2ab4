//! Finds a walker's drops, climbs and jumps. The bake and a changed world both do it here.
//!
//! 1. `ledges` picks points along the outer edges of the polygons.
//! 2. `arcs` looks ahead from each, and keeps those at which the floor ends with nothing in the way.
//! 3. `landings` lists the ground that lies under or across from such a point.
//! 4. `detours` leaves out what a short walk gets to, and `arcs` proves the rest clear among the `voxels`.
//! 5. `finder` does all that for one *tile* of columns, and leaves out near-duplicates.
//!
//! A climb is a drop taken backwards, so it is found from its top. A tile's leaps depend only on what stands
//! within [`Limits::influence`] of it. Lengths are in voxels.

mod arcs;
mod detours;
mod finder;
mod footholds;
mod landings;
mod ledges;
mod limits;
mod lists;
mod voxels;

pub(crate) use finder::{Finder, columns_of, tiles_around};
pub(crate) use ledges::chunks_of;
pub(crate) use limits::Limits;
pub use lists::leap_tables;
pub(crate) use lists::{sort_by_chunk, tile_of};
