//! One module for each table of the performance page.

pub mod bake;
pub mod bots;
pub mod changes;
pub mod check;
pub mod costs;
pub mod crowds;
pub mod fields;
pub mod paths;
pub mod rebake;
pub mod routes;
pub mod scale;
pub mod sizes;
pub mod spikes;
pub mod turns;
pub mod voxelize;
pub mod walkers;
