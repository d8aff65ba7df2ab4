//! Runs the stages in order, and stores what they give.

mod audit;
mod bake;
mod preview;
mod stages;
mod write;

pub use bake::Bake;
pub use preview::Preview;
pub use stages::Baked;
pub use write::{Compression, WriteError, to_bytes, write};
