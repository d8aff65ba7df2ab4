//! The inside of the `navbake` command, shared with its tests and benchmarks.
//!
//! This library is no part of the API: script against the command, or link `navbake-runtime`.

pub mod bake;
pub mod check;
pub mod commands;
pub mod config;
pub mod diff;
pub mod import;
pub mod output;
pub mod scene;
pub mod text;
pub mod view;
