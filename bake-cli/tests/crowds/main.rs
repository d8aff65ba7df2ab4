//! Crowds, and pilots whose bodies have inertia.

#[allow(dead_code, reason = "the corpus tests use the rest")]
#[path = "../corpus/data.rs"]
mod data;
#[allow(dead_code, reason = "the walker tests use the rest")]
#[path = "../walkers/scenes.rs"]
mod shapes;

mod kit;

mod areas;
mod bodies;
mod corners;
mod manners;
mod meetings;
mod npcs;
mod pilots;
mod standoffs;
mod ticks;
mod traversals;
