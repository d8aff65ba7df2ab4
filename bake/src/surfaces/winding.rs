//! Notices a level that was exported inside out, as by a mirror that left the winding alone.
//!
//! From above, such a level shows backs. So does a sealed one whose faces look inward, as they should. What tells
//! them apart is their props, beams and slabs: nothing that thin is a room, so it should face outward.

use glam::DVec3;

use super::rays::{Side, Surfaces};
use super::shells::shells_of;
use super::tree::{TRIANGLES_PER_BUNCH, Tree, corners_of, widened};
use crate::input::{Level, Triangle};
use crate::work::{Cancelled, Tasks};

/// At most this many lists of neighbouring triangles are looked at.
const MOST_LISTS: usize = 96;
/// Half the side of the largest cube that is surely no room, in metres.
const THIN: f64 = 0.75;

/// The static geometry of a level, with its fronts and backs swapped if it is inside out.
pub fn surfaces_of<'a>(level: &'a Level, voxel_size: f64, tasks: &Tasks) -> Result<Surfaces<'a>, Cancelled> {
    let parts: Vec<_> = level.statics.iter().collect();
    let as_wound = Surfaces { tree: Tree::of(&parts, tasks)?, parts, voxel_size, is_inside_out: false };
    Ok(Surfaces { is_inside_out: is_inside_out(&as_wound), ..as_wound })
}

fn is_inside_out(surfaces: &Surfaces) -> bool {
    let lists = || surfaces.parts.iter().flat_map(|part| part.triangles.chunks(TRIANGLES_PER_BUNCH));
    let lists: Vec<_> = lists().step_by(lists().count().div_ceil(MOST_LISTS).max(1)).collect();
    shows_backs_from_above(surfaces, &lists)
        && thin_things_face_inward(&lists, THIN.max(2.0 * surfaces.voxel_size))
}

fn shows_backs_from_above(surfaces: &Surfaces, lists: &[&[Triangle]]) -> bool {
    let Some([_, top]) = surfaces.corners() else { return false };
    let mut balance = 0.0;
    for list in lists {
        let in_plan = |triangle: &Triangle| normal_of(triangle).y.abs();
        let Some(widest) = list.iter().max_by(|a, b| in_plan(a).total_cmp(&in_plan(b))) else { continue };
        let middle = widened(widest).into_iter().sum::<DVec3>() / 3.0;
        let seen = surfaces.first(middle.with_y(top.y + surfaces.voxel_size), DVec3::NEG_Y);
        match seen.map(|crossing| crossing.side) {
            Some(Side::Back) => balance += in_plan(widest).sqrt(),
            Some(_) => balance -= in_plan(widest).sqrt(),
            None => {}
        }
    }
    balance > 0.0
}

fn thin_things_face_inward(lists: &[&[Triangle]], thin: f64) -> bool {
    let (mut inward, mut outward) = (0.0, 0.0);
    for shell in lists.iter().flat_map(|list| shells_of(list)) {
        let [min, max] = corners_of(&shell);
        let centre = min.midpoint(max).as_dvec3();
        let (mut normals, mut area, mut volume) = (DVec3::ZERO, 0.0, 0.0);
        for triangle in &shell {
            let normal = normal_of(triangle);
            normals += normal;
            area += normal.length();
            volume += normal.dot(widened(triangle)[0] - centre);
        }
        // The normals of a closed shell cancel. This admits a box with no bottom too.
        let is_closed = normals.length() < 0.25 * area;
        // How far its faces are from its centre, on average.
        let depth = volume / area;
        if is_closed && (-thin..0.0).contains(&depth) {
            inward += area.sqrt();
        } else if is_closed && depth > 0.0 && depth <= thin {
            outward += area.sqrt();
        }
    }
    inward > 3.0 * outward
}

/// As long as twice the triangle's area.
fn normal_of(triangle: &Triangle) -> DVec3 {
    let [a, b, c] = widened(triangle);
    (b - a).cross(c - a)
}
