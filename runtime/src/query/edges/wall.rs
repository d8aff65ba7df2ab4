//! The nearest edge of free space.
//!
//! A best-first search over boxes of voxels that are not yet known to be free. It takes the nearest such
//! voxel. If that is free, its whole free box is cut away, and what is left goes back as up to six boxes. The
//! nearest voxel of each of those lies against the free box, so a walker's storey is carried along.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{DVec3, IVec3, Vec3Swizzles};
use navbake_core::grid::Span;

use super::cursor::{Cursor, Face};
use super::normal::normal_at;
use crate::map::AgentId;
use crate::query::snap::snap_to_free;
use crate::space::OpenSpace;
use crate::world::World;

/// The nearest voxel of a flat wall is at most this much farther than it is along the normal: the height of a
/// tooth, and a little for the normal's error.
const ROUGHNESS: f64 = 1.25;

/// The nearest edge of an agent's free space. See [`World::wall`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// How far the agent can move before it gets there, in metres. Its radius is already taken off.
    pub distance: f32,
    /// The unit vector away from the edge, into the free space. A walker's is level.
    pub normal: [f32; 3],
}

impl World {
    /// The nearest edge of the agent's free space, if there is one within `max_distance` metres.
    ///
    /// That is where a wall, a closed door, a drop or the map's bounds would stop it. A walker's is measured
    /// in plan, on its own storey. The time that it takes grows with the distance looked over.
    ///
    /// A point that is not free is first snapped, as a path's start is, and if it lay beyond an edge the
    /// distance is 0. `None` if it cannot be snapped.
    pub fn wall(&self, agent: AgentId, point: [f32; 3], max_distance: f32) -> Option<Wall> {
        thread_local!(static UNKNOWN: RefCell<BinaryHeap<Unknown>> = RefCell::default());
        let space = &self.space(agent)?;
        let spot = snap_to_free(self, space, point)?;
        let is_beyond = match space.gait() {
            None => spot.moved > 0.0,
            Some(_) => spot.point.xz() != space.layout.to_voxels(point).xz(),
        };
        let within = space.layout.length_in_voxels(max_distance.max(0.0));
        // A snapped point lies just inside the edge.
        let within = if is_beyond { within.max(1.0) } else { within };
        let (cursor, point) = Cursor::at(space, &spot);
        let (face, away) =
            UNKNOWN.with_borrow_mut(|heap| nearest_face(space, heap, cursor, point, within))?;

        let mut normal = normal_at(space, face);
        // Off the end of a wall, or by a post, the way from the nearest point tells more.
        if away.length() - away.dot(normal) > ROUGHNESS {
            normal = away.normalize();
        }
        let distance = if is_beyond { 0.0 } else { away.length() * space.layout.voxel_size };
        // Adding 0 turns -0 into 0.
        Some(Wall { distance: distance as f32, normal: (normal + 0.0).as_vec3().into() })
    }
}

/// Voxels that may not be free.
struct Unknown {
    span: Span,
    squared_distance: f64,
    /// The way into the nearest of them.
    entry: Face,
}

impl Ord for Unknown {
    /// The nearest is the greatest. Spans do not overlap, so their corners settle ties.
    fn cmp(&self, other: &Self) -> Ordering {
        let by_corner = || self.span.min.to_array().cmp(&other.span.min.to_array());
        other.squared_distance.total_cmp(&self.squared_distance).then_with(by_corner)
    }
}

impl PartialOrd for Unknown {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Unknown {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Unknown {}

/// The nearest face, and the way from it to the point.
fn nearest_face(
    space: &OpenSpace,
    heap: &mut BinaryHeap<Unknown>,
    mut cursor: Cursor,
    point: DVec3,
    within: f64,
) -> Option<(Face, DVec3)> {
    let mut rest = space.layout.bounds.grown(1);
    let mut axes = &[0, 1, 2][..];
    if space.gait().is_some() {
        rest = Span::new(rest.min.with_y(cursor.span.min.y), rest.max.with_y(cursor.span.max.y));
        axes = &[0, 2];
    }
    heap.clear();
    loop {
        for &axis in axes {
            let (mut below, mut above) = (rest, rest);
            below.max[axis] = cursor.span.min[axis];
            above.min[axis] = cursor.span.max[axis];
            rest.min[axis] = rest.min[axis].max(cursor.span.min[axis]);
            rest.max[axis] = rest.max[axis].min(cursor.span.max[axis]);
            for (span, into) in [(below, -IVec3::AXES[axis]), (above, IVec3::AXES[axis])] {
                let squared_distance = span.nearest(point, 0.0).distance_squared(point);
                if !span.is_empty() && squared_distance <= within * within {
                    let free = cursor.nearest_to(cursor.voxel.max(span.min).min(span.max - 1));
                    heap.push(Unknown { span, squared_distance, entry: Face { free, into } });
                }
            }
        }
        let Unknown { span, entry, .. } = heap.pop()?;
        let Some(next) = entry.free.next(space, entry.into) else {
            return Some((entry, point - span.nearest(point, 0.0)));
        };
        cursor = next;
        rest = span;
    }
}
