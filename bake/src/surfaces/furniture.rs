//! Finds what may be the furniture of a closed box.

use glam::{DVec3, Vec3};

use super::rays::Surfaces;
use super::shells::shells_of;
use super::tree::{Corners, Seeker, corners_of, enclose};
use crate::input::Triangle;

/// Among more triangles than this, only whole nodes count as things.
const MOST_TRIANGLES: usize = 20_000;
/// What is thinner than this many metres is a pebble, a decal or a tuft of grass.
const THINNEST: f32 = 0.25;

/// The box around each thing that lies within `room`, stands at its bottom and has the size of furniture.
pub fn furniture_in(surfaces: &Surfaces, room: [DVec3; 2]) -> Vec<[DVec3; 2]> {
    let mut gatherer = Gatherer { room: room.map(|corner| corner.as_vec3()), triangles: Vec::new() };
    surfaces.tree.search(&mut gatherer);
    let mut things = if gatherer.is_full() {
        surfaces.parts.iter().filter_map(|part| Some(part.corners?.map(Vec3::from))).collect()
    } else {
        shells_of(&gatherer.triangles).iter().map(|shell| corners_of(shell)).collect::<Vec<_>>()
    };
    let thinnest = THINNEST.max(surfaces.voxel_size as f32);
    // Its bottom is within the voxels of the floor.
    let lowest = gatherer.room[0].y + 4.0 * surfaces.voxel_size as f32;
    things.retain(|&thing| {
        enclose(thing, gatherer.room) == gatherer.room
            && thing[0].y <= lowest
            && (thing[1] - thing[0]).min_element() >= thinnest
    });
    things.into_iter().map(|thing| thing.map(|corner| corner.as_dvec3())).collect()
}

/// Collects the triangles whose boxes meet a room, until it has too many.
struct Gatherer {
    room: Corners,
    triangles: Vec<Triangle>,
}

impl Gatherer {
    fn is_full(&self) -> bool {
        self.triangles.len() > MOST_TRIANGLES
    }
}

impl Seeker for Gatherer {
    fn distance_to(&self, [min, max]: &Corners) -> Option<f64> {
        let overlaps = min.cmple(self.room[1]).all() && max.cmpge(self.room[0]).all();
        (overlaps && !self.is_full()).then_some(0.0)
    }

    fn meet(&mut self, triangle: &Triangle) {
        if self.distance_to(&corners_of(&[*triangle])).is_some() {
            self.triangles.push(*triangle);
        }
    }
}
