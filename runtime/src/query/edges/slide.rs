//! Moves a body along the walls that are in its way.
//!
//! It heads for its goal, less whatever part of that goes into the walls that it has met. On an oblique wall
//! that heading still runs into the *teeth* of the voxel staircase, and the body goes out around each:
//!
//! ```text
//!            .-->  ___
//!            ^ ___|
//!   o--> ___ _|
//! ```

use glam::{DVec3, Vec3Swizzles};
use navbake_core::grid::Span;

use super::cursor::{Cursor, Face};
use super::normal::normal_at;
use crate::map::AgentId;
use crate::query::snap::snap_to_free;
use crate::space::OpenSpace;
use crate::world::World;

/// After this many voxels along a wall, the body tries for its goal again.
const GLIDE: f64 = 4.0;
/// Normals with at least this cosine between them, about 18 degrees, are of one wall.
const SAME_WALL: f64 = 0.95;
/// A move of fewer voxels than this is none.
const NO_MOVE: f64 = 1e-6;
/// A slide is given this many straight moves, and more for each voxel of its length.
const MOVES: [f64; 2] = [12.0, 3.0];

impl World {
    /// Where a body ends that moves from one point towards another, and slides along the walls and edges in
    /// its way.
    ///
    /// The end is free, and the body gets there through free space. It looks for no way around: use a path
    /// for that. A walker moves in plan, whatever the height of `to`, and ends on its floor.
    ///
    /// A start that is not free is first snapped, as a path's is. `None` if that fails, or if `to` is not
    /// finite.
    pub fn slide(&self, agent: AgentId, from: [f32; 3], to: [f32; 3]) -> Option<[f32; 3]> {
        let space = &self.space(agent)?;
        let mut goal = space.layout.to_voxels(to);
        if !goal.is_finite() {
            return None;
        }
        let spot = snap_to_free(self, space, from)?;
        let (cursor, start) = Cursor::at(space, &spot);
        if space.gait().is_some() {
            goal.y = start.y;
        }
        let longest = space.layout.bounds.size().as_dvec3().length();
        if start.distance(goal) > longest {
            goal = start + (goal - start).normalize() * longest;
        }
        let mut body = Slider { space, cursor, point: start, start, goal };
        body.slide();
        Some(body.position().unwrap_or(spot.position))
    }
}

struct Slider<'a, 'w> {
    space: &'a OpenSpace<'w>,
    cursor: Cursor,
    point: DVec3,
    start: DVec3,
    goal: DVec3,
}

impl Slider<'_, '_> {
    fn slide(&mut self) {
        let mut walls = Walls::default();
        let mut last_glide = DVec3::ZERO;
        let mut stop = self.cursor.sweep(self.space, &mut self.point, self.goal);
        let mut heading = self.goal - self.point;
        for _ in 0..(MOVES[0] + MOVES[1] * self.start.distance(self.goal)) as u32 {
            if let Some(face) = stop {
                let normal = normal_at(self.space, face);
                if !walls.add(normal) {
                    self.pass_tooth(face, normal, walls.allow(self.goal - self.point));
                }
            } else if heading.length() > GLIDE {
                walls = Walls::default();
                last_glide = heading;
            } else {
                return;
            }
            heading = walls.allow(self.goal - self.point);
            if walls.count == 0 {
                stop = self.cursor.sweep(self.space, &mut self.point, self.goal);
                heading = DVec3::ZERO;
            } else if heading.length() < NO_MOVE || heading.dot(last_glide) < 0.0 {
                return;
            } else {
                stop = self.go(heading.clamp_length_max(GLIDE));
            }
        }
    }

    /// Moves straight, but no farther from the start than the goal is.
    fn go(&mut self, by: DVec3) -> Option<Face> {
        let (mut to, range) = (self.point + by, self.start.distance(self.goal));
        if self.start.distance(to) > range {
            to = self.start + (to - self.start).normalize() * range;
        }
        self.cursor.sweep(self.space, &mut self.point, to)
    }

    /// Moves along a face, out from the wall, into the next voxel. It gets no farther on than `heading` goes.
    fn pass_tooth(&mut self, face: Face, normal: DVec3, heading: DVec3) {
        let mut outwards = normal;
        outwards[face.axis()] = 0.0;
        let axis = outwards.abs().max_position();
        if outwards[axis] == 0.0 {
            return;
        }
        let way = DVec3::AXES[axis] * outwards[axis].signum();
        let middle = self.cursor.voxel.as_dvec3() + 0.5;
        let mut distance = (middle - self.point).dot(way) + 0.5 + self.space.layout.inset;
        if heading.dot(way) > 0.0 {
            distance = distance.min(heading.length_squared() / heading.dot(way));
        }
        self.go(way * distance);
    }

    /// In metres. Rounding can tip a point out of its voxel, and then it is moved a little way in.
    fn position(&self) -> Option<[f32; 3]> {
        let (space, layout) = (self.space, self.space.layout);
        let inside = Span::unit(self.cursor.voxel).nearest(self.point, layout.inset);
        for mut point in [self.point, inside].map(|point| space.rounded(point)) {
            if let Some(gait) = space.gait() {
                point.y = space.floor_height(gait, point.xz(), self.cursor.voxel.y);
            }
            if space.fits(space.rounded(point)) {
                return Some(layout.to_metres(point));
            }
        }
        None
    }
}

/// The normals of the last three walls that a body has met.
#[derive(Default)]
struct Walls {
    normals: [DVec3; 3],
    count: usize,
}

impl Walls {
    fn known(&self) -> &[DVec3] {
        &self.normals[..self.count.min(3)]
    }

    /// Whether it is a new wall. A known one takes the new normal.
    fn add(&mut self, normal: DVec3) -> bool {
        if let Some(index) = self.known().iter().position(|known| known.dot(normal) >= SAME_WALL) {
            self.normals[index] = normal;
            return false;
        }
        self.normals[self.count % 3] = normal;
        self.count += 1;
        true
    }

    /// The most of a move that goes into no wall: all of it, or its part along one wall or between two.
    fn allow(&self, wish: DVec3) -> DVec3 {
        let mut best = DVec3::ZERO;
        let mut offer = |part: DVec3| {
            let is_allowed = self.known().iter().all(|normal| normal.dot(part) > -NO_MOVE);
            if is_allowed && part.length_squared() > best.length_squared() {
                best = part;
            }
        };
        offer(wish);
        for (index, &normal) in self.known().iter().enumerate() {
            offer(wish.reject_from_normalized(normal));
            for &other in &self.known()[..index] {
                let crease = normal.cross(other).normalize_or_zero();
                offer(crease * crease.dot(wish));
            }
        }
        best
    }
}
