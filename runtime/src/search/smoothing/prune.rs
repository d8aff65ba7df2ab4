//! Drops the corners of a walker's line that only the seams between areas have put there.
//!
//! A line that bends at a seam has a corner on each side of it, and one that starts anew on a polygon's edge can
//! mistake a portal in line with that edge. The polygons leave the seams out, so this asks the boxes.

use glam::{DVec3, Vec3Swizzles};

use crate::space::OpenSpace;

/// Corners that are less than this many voxels apart may be the two sides of one seam.
const TWINS: f64 = 3.0;
/// A corner is dropped even if that costs this share more, and this many voxels.
const SLACK: [f64; 2] = [0.001, 0.5];

/// Unless the line `changes_rate`, only corners that have a twin are tried. Tells whether any was dropped.
pub fn prune(space: &OpenSpace, line: &mut Vec<DVec3>, changes_rate: bool, boxes: &mut u32) -> bool {
    let mut cost =
        |from: DVec3, to: DVec3| Some(space.rate_between(from, to, boxes)? * from.xz().distance(to.xz()));
    let (mut index, length) = (0, line.len());
    // That of the segment before the corner at hand, if it is known.
    let mut arriving = None;
    while let Some(&[before, corner, after]) = line.get(index..index + 3) {
        let has_twin = [before, after].iter().any(|other| other.xz().distance(corner.xz()) < TWINS);
        let straight = if changes_rate || has_twin { cost(before, after) } else { None };
        let leaving = straight.and_then(|_| cost(corner, after));
        if let Some(straight) = straight {
            let bent =
                arriving.or_else(|| cost(before, corner)).zip(leaving).map(|(first, second)| first + second);
            if bent.is_none_or(|bent| straight <= bent * (1.0 + SLACK[0]) + SLACK[1]) {
                line.remove(index + 1);
                arriving = Some(straight);
                continue;
            }
        }
        arriving = leaving;
        index += 1;
    }
    line.len() < length
}
