//! Areas, traversals and many goals, on seeded yards, against a plain directed Dijkstra.
//!
//! `model` is a yard as exact shapes and `oracle` searches that; neither knows navbake's voxels. `yard` keeps a
//! model and a world in step.

mod model;
mod oracle;
mod yard;

mod areas;
mod cheapest;
mod cover;
mod fields;
mod leaping_fields;
mod npcs;
mod room;
mod traversals;
