//! The content pipeline, through the real binary.

mod blame;
mod check;
mod config;
mod diff;
mod formats;
mod project;
