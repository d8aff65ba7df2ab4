//! The content pipeline, through the real binary.

mod blame;
#[allow(dead_code, reason = "the import tests use all of it")]
#[path = "../import/builder.rs"]
mod builder;
mod check;
mod config;
mod diff;
mod exports;
mod formats;
#[allow(dead_code, reason = "the flight tests use all of it")]
#[path = "../flight/frame.rs"]
mod frame;
mod project;
