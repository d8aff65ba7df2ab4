//! The public API, as a game uses it. These tests run with and without the `rayon` feature.

mod areas;
mod bytes;
mod level;
mod refusals;
mod sizes;
mod tags;
mod watching;
