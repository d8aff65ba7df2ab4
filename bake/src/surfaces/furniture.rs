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

/// Four directions in plan, along no axis and no diagonal, so that each leads to its own corner of a box.
const CORNERWARD: [Vec3; 4] = [
    Vec3::new(1.0, 0.0, 0.7),
    Vec3::new(-0.7, 0.0, 1.0),
    Vec3::new(-1.0, 0.0, -0.7),
    Vec3::new(0.7, 0.0, -1.0),
];

/// For each thing that lies within `room`, stands at its bottom and is no crumb: a ring of points over its
/// corners, and another beside them.
pub fn furniture_in(surfaces: &Surfaces, room: [DVec3; 2]) -> Vec<[DVec3; 4]> {
    let (room, voxel_size) = (room.map(|corner| corner.as_vec3()), surfaces.voxel_size as f32);
    let mut gatherer = Gatherer { room, triangles: Vec::new() };
    surfaces.tree.search(&mut gatherer);
    let rings_of = |triangles: &[Triangle], thing @ [min, max]: Corners| {
        // The room takes in the voxels of its floor.
        let stands = min.y <= room[0].y + 4.0 * voxel_size;
        let is_furniture =
            enclose(thing, room) == room && stands && (max - min).min_element() >= THINNEST.max(voxel_size);
        is_furniture.then(|| {
            let (middle, corners) = (min.midpoint(max), CORNERWARD.map(|way| farthest(triangles, way)));
            // These are drawn in a little, away from any wall that the thing leans on.
            let over = |corner: Vec3| corner.lerp(middle, 0.3).with_y(max.y + 1.5 * voxel_size);
            // A pillar has nothing over it.
            let beside = |corner: Vec3| {
                let corner = corner.with_y(middle.y);
                corner + (corner - middle).normalize_or_zero() * 2.5 * voxel_size
            };
            [corners.map(over), corners.map(beside)].map(|ring| ring.map(|point| point.as_dvec3()))
        })
    };
    if gatherer.is_full() {
        let parts = surfaces.parts.iter();
        parts.filter_map(|part| rings_of(&part.triangles, part.corners?.map(Vec3::from))).flatten().collect()
    } else {
        let shells = shells_of(&gatherer.triangles);
        shells.iter().filter_map(|shell| rings_of(shell, corners_of(shell))).flatten().collect()
    }
}

fn farthest(triangles: &[Triangle], way: Vec3) -> Vec3 {
    let corners = triangles.as_flattened().iter().map(|&corner| Vec3::from(corner));
    corners.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)).then(a.x.total_cmp(&b.x))).unwrap_or_default()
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
