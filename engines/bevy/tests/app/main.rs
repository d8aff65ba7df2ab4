//! Drives the plugin inside headless Bevy apps. Where agents go is judged by the level's triangles.
#![cfg(all(feature = "bake", feature = "debug", feature = "gltf"))]

mod agents;
mod baking;
mod churn;
mod doors;
mod drawing;
mod game;
mod log;
mod maps;
mod queries;
#[path = "../../demo/src/referee.rs"]
mod referee;
mod shapes;
mod traversals;
mod worlds;
mod yard;
