//! From labelled boxes of voxels to the merged faces between them.

mod faces;
mod frame;

pub use faces::{Face, faces};
pub use frame::Frame;
use navbake_core::grid::Span;

/// A point, in metres.
pub type Point = [f32; 3];

/// The label of whatever no box covers.
pub const NOTHING: u32 = 0;

/// A box of voxels that share a label. The boxes of one layer never overlap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Labelled {
    pub span: Span,
    pub label: u32,
}
