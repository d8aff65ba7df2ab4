//! Walkers on baked levels, and fields for both kinds of agent.

mod cells;
mod changes;
mod commands;
mod corpus;
mod oracle;
mod paths;
mod scenes;
mod swarms;
