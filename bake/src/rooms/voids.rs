//! Finds the void between a level and the box that some editors put around it.
//!
//! It is walled in as a room is. But the level's rooms lie within it, and it sees the backs of their walls.

use std::cmp::Reverse;

use glam::DVec3;

use super::cores::Exposure;
use super::fragments::{Fragments, Neighbour};
use super::label::Label;
use crate::surfaces::{Side, Surfaces};

/// Only this many of the largest fragments are tried.
const MOST_CANDIDATES: usize = 4;
/// In metres. Anything smaller could be a crate whose faces are flipped.
pub const SMALLEST_ROOM: DVec3 = DVec3::new(2.4, 1.9, 2.4);
/// In square metres. A smaller opening is a crack, and a larger one is a way into a room.
const LARGEST_CRACK: f64 = 1.0;

/// The remaining fragments that lie behind most of the level's rooms.
pub fn find_voids(fragments: &mut Fragments, surfaces: &Surfaces) -> Vec<u32> {
    let mut rooms = fragments.remaining();
    rooms.retain(|&number| {
        let fragment = fragments.get(number);
        let size = fragment.shape.span.size().as_dvec3() * surfaces.voxel_size;
        fragment.exposure == Exposure::Indoors && !fragment.is_leaf() && size.cmpge(SMALLEST_ROOM).all()
    });
    rooms.sort_by_key(|&number| Reverse(fragments.get(number).voxels));

    let mut voids = Vec::new();
    for &candidate in rooms.iter().take(MOST_CANDIDATES) {
        if !matches!(fragments.get(candidate).label, Label::Room(_)) {
            continue;
        }
        let beside = fragments.neighbours(candidate);
        let (mut hidden, mut all) = (0, 0);
        for &room in rooms.iter().filter(|&&room| room != candidate) {
            let voxels = fragments.get(room).voxels;
            all += voxels;
            if !opens_into(&beside, room, surfaces) && is_behind(fragments, candidate, room, surfaces) {
                hidden += voxels;
            }
        }
        let has_door = beside.iter().any(|other| fragments.get(other.fragment).is_leaf());
        if 2 * hidden > all && !has_door {
            voids.push(candidate);
        }
    }
    voids
}

fn opens_into(beside: &[Neighbour], room: u32, surfaces: &Surfaces) -> bool {
    let face_area = surfaces.voxel_size * surfaces.voxel_size;
    beside.iter().any(|other| other.fragment == room && other.faces as f64 * face_area > LARGEST_CRACK)
}

/// Whether one fragment lies on every side of a room, even under it, and sees a back when it looks that way.
fn is_behind(fragments: &Fragments, outer: u32, room: u32, surfaces: &Surfaces) -> bool {
    let [outer, room] = [outer, room].map(|number| fragments.get(number).shape);
    if !(outer.span.min.cmplt(room.span.min).all() && room.span.max.cmplt(outer.span.max).all()) {
        return false;
    }
    let [eye, target] = [outer, room].map(|shape| shape.thickest.centre() * surfaces.voxel_size);
    surfaces.first(eye, (target - eye).normalize()).is_some_and(|crossing| crossing.side == Side::Back)
}
