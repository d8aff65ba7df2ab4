//! The normal of the wall that a voxel face is part of.
//!
//! The outline of the free space is followed both ways from the face for as long as it is a *digital straight
//! segment*: its faces look only two ways, and those are mixed as evenly as they can be. The sum of their
//! normals is then the wall's. A corner ends the segment, so the wall beyond it does not tilt the answer.
//!
//! ```text
//!                  ___ ___|
//!          ___ ___|       |  <- two upright faces in a row: another wall
//!  ___ ___|
//! ```

use glam::{DVec3, IVec3};

use super::cursor::Face;
use crate::space::OpenSpace;

/// The outline is followed for this many faces each way, which tells its angle to about 3 degrees.
const EACH_WAY: usize = 14;

/// The unit normal, which points into the free space. A walker's is level.
pub fn normal_at(space: &OpenSpace, face: Face) -> DVec3 {
    let axis = face.axis();
    if space.gait().is_some() {
        return section(space, face, 2 - axis).0.normalize();
    }
    // Two sections through the wall share an axis, and each gives the ratio of another to it. That is most
    // exact if the shared axis is one that the wall mostly faces.
    let (first, usual) = section(space, face, (axis + 1) % 3);
    let (second, _) = section(space, usual, (axis + 2) % 3);
    let shared = usual.axis();
    let mut normal = first / first[shared].abs();
    normal[(axis + 2) % 3] = second[(axis + 2) % 3] / second[shared].abs();
    normal.normalize()
}

/// The sum of the normals along the outline that sets out along `axis`, and a near face of the commoner kind.
fn section(space: &OpenSpace, start: Face, axis: usize) -> (DVec3, Face) {
    let mut ends = [1, -1].map(|sign| Some((start, IVec3::AXES[axis] * sign)));
    let mut segment = Segment::new();
    let mut other: Option<Face> = None;
    for side in (0..2 * EACH_WAY).map(|turn| turn % 2) {
        let Some((face, along)) = ends[side].take() else { continue };
        let (next, along) = follow(space, face, along);
        let is_other = next.into != start.into;
        let is_third_kind = is_other && other.map_or(next.axis() != axis, |other| other.into != next.into);
        if !is_third_kind && segment.extend(side, is_other) {
            ends[side] = Some((next, along));
            if is_other {
                other.get_or_insert(next);
            }
        }
    }
    let others = segment.kinds.count_ones();
    let alike = segment.length - others;
    // One odd face before a corner is the start of that corner.
    let is_corner = others == 1 && alike > 2 && ends.iter().any(Option::is_none);
    let Some(other) = other.filter(|_| !is_corner) else { return (-start.into.as_dvec3(), start) };
    let sum = start.into.as_dvec3() * f64::from(alike) + other.into.as_dvec3() * f64::from(others);
    (-sum, if others > alike { other } else { start })
}

/// The next face of an outline, and the way that the outline goes on from there.
fn follow(space: &OpenSpace, face: Face, along: IVec3) -> (Face, IVec3) {
    let Some(ahead) = face.free.next(space, along) else {
        return (Face { into: along, ..face }, -face.into);
    };
    match ahead.next(space, face.into) {
        None => (Face { free: ahead, ..face }, along),
        Some(around) => (Face { free: around, into: -along }, face.into),
    }
}

/// A row of faces of two kinds. It is straight if any two stretches of one length differ by at most one in how
/// many of each kind they have.
struct Segment {
    /// A bit for each face, set if it is not of the first one's kind.
    kinds: u32,
    length: u32,
    /// For each length, the fewest and the most set bits in a stretch.
    counts: [[u8; 2]; 2 * EACH_WAY + 2],
}

impl Segment {
    fn new() -> Self {
        let mut counts = [[u8::MAX, 0]; 2 * EACH_WAY + 2];
        counts[1] = [0, 0];
        Self { kinds: 0, length: 1, counts }
    }

    /// Adds a face at end 0 or 1, unless that would bend it.
    fn extend(&mut self, end: usize, is_other: bool) -> bool {
        let (bit, length) = (u32::from(is_other), self.length + 1);
        let kinds = if end == 0 { self.kinds << 1 | bit } else { self.kinds | bit << self.length };
        let mut counts = self.counts;
        let mut count = 0;
        for stretch in 1..=length {
            let place = if end == 0 { stretch - 1 } else { length - stretch };
            count += (kinds >> place & 1) as u8;
            let [fewest, most] = &mut counts[stretch as usize];
            *fewest = count.min(*fewest);
            *most = count.max(*most);
            if *most - *fewest > 1 {
                return false;
            }
        }
        *self = Self { kinds, length, counts };
        true
    }
}
