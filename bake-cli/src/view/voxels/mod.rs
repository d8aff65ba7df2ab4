//! From labelled boxes of voxels to the merged faces between them.

mod faces;
mod frame;

pub use faces::{Face, faces};
pub use frame::Frame;
use navbake_core::grid::{Rows, Span};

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

/// The lowest layer of each stack of boxes. A walker's free space is a band that lies on the floor.
pub fn footing(boxes: &[Labelled]) -> impl Iterator<Item = Labelled> + use<> {
    let undersides = faces(boxes).into_iter().filter(|face| face.axis == 1 && face.labels[0] == NOTHING);
    undersides.map(|face| Labelled {
        span: Span::new(face.span().min, face.span().max + glam::IVec3::Y),
        label: face.labels[1],
    })
}

/// The set voxels of a block, as boxes one voxel high.
pub fn boxes_of(rows: &Rows, origin: glam::IVec3) -> Vec<Span> {
    let (mut left, mut boxes) = (rows.0, Vec::new());
    for (z, y) in (0..32).flat_map(|z| (0..32).map(move |y| (z, y))) {
        while left[z][y] != 0 {
            let x = left[z][y].trailing_zeros();
            let width = (left[z][y] >> x).trailing_ones();
            let run = (u32::MAX >> (32 - width)) << x;
            let depth = left[z..].iter().take_while(|slice| slice[y] & run == run).count();
            left[z..z + depth].iter_mut().for_each(|slice| slice[y] &= !run);
            let min = origin + glam::ivec3(x as i32, y as i32, z as i32);
            boxes.push(Span::new(min, min + glam::ivec3(width as i32, 1, depth as i32)));
        }
    }
    boxes
}
