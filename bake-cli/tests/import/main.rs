//! Tests of the scene importer.

mod builder;
mod corpus;
mod doors;
mod errors;
mod geometry;
mod limits;
mod moving_ai;
mod names;
mod tags;
mod ways;
