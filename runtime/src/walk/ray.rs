//! Tests a straight walk on the polygons, which are far fewer than the boxes.

use glam::DVec2;
use navbake_core::mesh::{CHUNK_SHIFT, UNITS, inset_of};
use navbake_formats::records::{Portal, portal_flags};
use navbake_formats::run;

use super::entry::{Entry, WAYS, edges, unpacked};
use crate::space::{Mesh, OpenSpace};

/// Only a damaged map leads a line round and round.
const MOST_POLYGONS: u32 = 1 << 16;

/// The mean rate of the line between two entries, if it stays on open polygons. Adds how many it crosses to `crossed`.
///
/// The polygons leave out slivers along the walls, so a walk that grazes one can be clear even so.
pub fn rate_on_mesh(
    space: &OpenSpace,
    mesh: &Mesh,
    from: &Entry,
    to: &Entry,
    crossed: &mut u32,
) -> Option<f64> {
    let along = to.point - from.point;
    let gap = 2.0 * f64::from(inset_of(space.layout)) / f64::from(UNITS);
    let goes_through = |[left, right]: [DVec2; 2]| {
        let [left, right] = [left, right].map(|end| along.perp_dot(end - from.point));
        (left >= 0.0) & (right <= 0.0) & (left > right)
    };
    let (mut at, mut number, mut chunk) = (from.chunk, from.polygon, mesh.chunk(from.chunk));
    // The rate of the polygon at hand, and by how much the rates before it have changed the mean.
    let (mut rate, mut surplus, mut sides) = (None, 0.0, [[from.point; 2]; 2]);
    for _ in 0..MOST_POLYGONS {
        *crossed = crossed.saturating_add(1);
        let polygon = chunk.polygons.get(number as usize)?;
        if !space.is_polygon_open(&chunk, polygon) {
            return None;
        }
        let own = f64::from(space.rate_on(&chunk, polygon));
        if let Some(before) = rate.replace(own).filter(|&before| before != own) {
            // The sliver of a seam counts at the dearer rate.
            let [left, right] = sides[usize::from(own < before)];
            surplus +=
                (before - own) * (left - from.point).perp_dot(right - left) / along.perp_dot(right - left);
        }
        // An end at a corner is in all the polygons around it.
        if (at, polygon.bases) == (to.chunk, to.bases) {
            let local = ((to.point - (at << CHUNK_SHIFT).as_dvec2()) * f64::from(UNITS)).as_vec2();
            if number == to.polygon || edges(&chunk, polygon).all(|[a, b]| (b - a).perp_dot(local - a) >= 0.0)
            {
                return Some(own + surplus);
            }
        }
        let ends = |portal: &Portal| [unpacked(at, portal.left), unpacked(at, portal.right)];
        let portal = run(chunk.portals, polygon.portals).iter().find(|portal| goes_through(ends(portal)))?;
        let ([left, right], way) = (ends(portal), WAYS[(portal.flags & portal_flags::WAY) as usize]);
        let is_past_end = (right - left).perp_dot(to.point - left) < 0.0;
        let is_border = portal.flags & portal_flags::BORDER != 0;
        if is_past_end || is_border && !goes_through([left, right].map(|end| end + way.as_dvec2() * gap)) {
            return None;
        }
        let far_side = chunk.far_side(portal).map(|far| far.map(|end| unpacked(at, end)));
        if far_side.is_some_and(|far| !goes_through(far)) {
            return None;
        }
        if portal.flags & portal_flags::LEAVES_CHUNK != 0 {
            at += way;
            chunk = mesh.chunk(at);
        }
        number = portal.to;
        sides = [[left, right], far_side.unwrap_or([left, right])];
    }
    None
}
