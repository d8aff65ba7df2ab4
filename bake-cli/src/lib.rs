//! The inside of the `navbake` command, shared with its tests and benchmarks.
//!
//! This library is no part of the API: script against the command, or link `navbake-runtime`.

pub mod import;
pub mod scene;
