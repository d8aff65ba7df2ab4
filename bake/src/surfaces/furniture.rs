//! Finds the things that lie wholly within a box.

use glam::{DVec3, Vec3};
use navbake_core::sets::DisjointSets;
use rustc_hash::FxHashMap;

use super::rays::Surfaces;
use super::tree::{Corners, Seeker, enclose};
use crate::input::Triangle;

/// Among more triangles than this, only whole nodes count as things.
const MOST_TRIANGLES: usize = 20_000;
/// What is thinner than this many metres is a pebble, a decal or a tuft of grass.
const THINNEST: f32 = 0.25;

/// The box around each node, and each connected set of triangles, that lies within `room` and could be furniture.
pub fn furniture_in(surfaces: &Surfaces, room: [DVec3; 2]) -> Vec<[DVec3; 2]> {
    let mut gatherer = Gatherer { room: room.map(|corner| corner.as_vec3()), triangles: Vec::new() };
    surfaces.tree.search(&mut gatherer);
    let mut things = if gatherer.is_full() {
        surfaces.parts.iter().filter_map(|part| Some(part.corners?.map(Vec3::from))).collect()
    } else {
        connected_sets(&gatherer.triangles)
    };
    let thinnest = THINNEST.max(surfaces.voxel_size as f32);
    things.retain(|&thing| {
        enclose(thing, gatherer.room) == gatherer.room && (thing[1] - thing[0]).min_element() >= thinnest
    });
    things.into_iter().map(|thing| thing.map(|corner| corner.as_dvec3())).collect()
}

/// The box around each set of triangles that share corners.
fn connected_sets(triangles: &[Triangle]) -> Vec<Corners> {
    let mut sets = DisjointSets::new(triangles.len());
    let mut first_at = FxHashMap::default();
    for (index, triangle) in (0..).zip(triangles) {
        for corner in triangle {
            sets.join(index, *first_at.entry(corner.map(f32::to_bits)).or_insert(index));
        }
    }
    let (numbers, count) = sets.into_numbers();
    let mut boxes = vec![[Vec3::MAX, Vec3::MIN]; count];
    for (triangle, number) in triangles.iter().zip(numbers) {
        boxes[number as usize] = enclose(boxes[number as usize], corners_of(triangle));
    }
    boxes
}

fn corners_of(triangle: &Triangle) -> Corners {
    let [a, b, c] = triangle.map(Vec3::from);
    [a.min(b).min(c), a.max(b).max(c)]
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
        if self.distance_to(&corners_of(triangle)).is_some() {
            self.triangles.push(*triangle);
        }
    }
}
