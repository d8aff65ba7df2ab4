//! Fields, routes and NPCs on maps that are built from grids.

mod allocation;
mod fields;
mod grids;
mod npcs;
mod routes;
