//! The content pipeline, through the real binary.

mod blame;
mod check;
mod config;
mod diff;
mod formats;
#[allow(dead_code, reason = "the flight tests use all of it")]
#[path = "../flight/frame.rs"]
mod frame;
mod project;
