//! Flyers from bake to query: seeded properties against slow oracles, and scenes that trip others up.
//!
//! `NAVBAKE_SEED_FACTOR=50` tries fifty times as many seeds, and `NAVBAKE_FIRST_SEED` says where to start.

mod build;
mod checks;
mod edits;
mod frame;
mod house;
mod levels;
mod oracle;
mod seeds;

mod batches;
mod changes;
mod connectivity;
mod doors;
mod fields;
mod files;
mod holes;
mod hostile;
mod inspection;
mod paths;
mod pitfalls;
mod pitfalls_in_play;
mod queries;
mod repeatable;
mod saves;
mod sectors;
mod slices;
mod voxels;
mod wings;
