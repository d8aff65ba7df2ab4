//! A flyer's short ways out of a dear area.
//!
//! The cheapest flight from a point in a dear area mostly leaves it at once, and each voxel by which it misses the
//! nearest face is paid at the dear rate. No fixed points on the faces are near enough for that, so each point finds
//! its own ways out, by rays. Those do not depend on how the area is cut into boxes.

use glam::{DVec3, IVec3};
use navbake_core::grid::{MARGIN, Span, voxel_of};

use crate::field::flying::Key;
use crate::space::OpenSpace;

/// The length of a ray, in voxels. From deeper in, a way to a patch of the face is nearly as short.
const REACH: f64 = 32.0;
/// Two for each ray.
pub const MOST_EXITS: usize = 2 * 26;

/// A point just inside a cheaper box. The flight to it is yet to be tested for sight.
#[derive(Clone, Copy)]
pub struct Exit {
    pub key: Key,
    pub point: DVec3,
    /// What the ray costs up to there, in voxels.
    pub cost: f64,
}

/// The exits from a point whose box has `rate`, toward the faces, edges and corners of a cube around it.
pub fn exits(space: &OpenSpace, from: DVec3, rate: f64) -> impl Iterator<Item = Exit> {
    let ways = Span::new(IVec3::NEG_ONE, IVec3::splat(2)).points().filter(|&way| way != IVec3::ZERO);
    ways.flat_map(move |way| exits_along(space, from, way.as_dvec3().normalize(), rate)).flatten()
}

/// Where a ray first gets cheaper, and where it gets cheapest if that is later, as for a marsh within mud.
fn exits_along(space: &OpenSpace, from: DVec3, way: DVec3, mut least_rate: f64) -> [Option<Exit>; 2] {
    let (layout, to) = (space.layout, from + way * REACH);
    let (mut exits, mut length, mut cost) = ([None; 2], 0.0, 0.0);
    while length < REACH {
        let ahead = length + MARGIN;
        let point = from + way * ahead;
        let Some((piece, free)) = space.box_at(voxel_of(point)) else { break };
        let rate = f64::from(space.rate_in(&piece.cell, free.piece));
        if rate < least_rate {
            least_rate = rate;
            // Rounded as it will be returned, so that what is tested for sight is what is flown.
            let point = layout.to_voxels(layout.to_metres(free.span.nearest(point, layout.inset)));
            let key = (piece.id.cell, free.index as u32);
            exits[usize::from(exits[0].is_some())] = Some(Exit { key, point, cost });
        }
        let left = free.span.clip_segment(from, to).map_or(ahead, |[_, left]| ahead.max(left * REACH));
        cost += rate * (left - length);
        length = left;
    }
    exits
}
