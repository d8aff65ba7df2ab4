//! One module for each table of the performance page.

pub mod bake;
pub mod changes;
pub mod check;
pub mod fields;
pub mod paths;
pub mod routes;
pub mod voxelize;
