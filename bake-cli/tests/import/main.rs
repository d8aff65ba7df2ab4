//! Tests of the scene importer.

mod builder;
mod colliders;
mod corpus;
mod doors;
mod errors;
mod geometry;
mod godot;
mod limits;
mod moving_ai;
mod names;
mod tags;
mod valid;
mod ways;
