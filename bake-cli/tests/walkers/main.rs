//! Walkers on baked levels, and fields for both kinds of agent.

mod cells;
mod changes;
mod closing_in;
mod commands;
mod corpus;
#[allow(dead_code, unused_imports, reason = "the bake's tests use the rest")]
#[path = "../../../bake/tests/ground/oracle/mod.rs"]
mod ground;
mod npcs;
mod oracle;
mod paths;
mod scenes;
mod swarms;
