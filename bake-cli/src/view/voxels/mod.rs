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

/// The lowest slab of each stack of boxes. A walker's free space is a band that lies on the floor.
pub fn footing(boxes: &[Labelled]) -> impl Iterator<Item = Labelled> + use<> {
    let undersides = faces(boxes).into_iter().filter(|face| face.axis == 1 && face.labels[0] == NOTHING);
    undersides.map(|face| Labelled {
        span: Span::new(face.span().min, face.span().max + glam::IVec3::Y),
        label: face.labels[1],
    })
}
