//! Straightens a walker's path as seen from above, and lays it on the floor.
//!
//! A straight walk goes over bumps that no straight line in the walker's space does, so shortcuts are
//! found by following the floor. Each is then hung from the edges of the steps that it crosses.

use glam::{DVec3, Vec3Swizzles};

use super::ground::{Crossing, Ground};
use crate::space::OpenSpace;

/// How many edges one segment may pass over.
const LOOK_AHEAD: usize = 96;
/// A walk keeps to the floor until this many times a step's height from it.
const APPROACH: f64 = 2.0;
/// The columns that cost as much to follow as one box costs to see through.
const COLUMNS_PER_BOX: u32 = 2;

/// A point that a straight walk may bend at.
#[derive(Clone, Copy)]
struct Bend {
    point: DVec3,
    /// The heights of the floor just before and just after it.
    floors: [f64; 2],
    /// No segment passes over it.
    pinned: bool,
}

impl Bend {
    fn on_floor(point: DVec3) -> Self {
        Self { point, floors: [point.y; 2], pinned: true }
    }
}

/// Memory for laying paths on the floor.
#[derive(Default)]
pub struct Draper {
    /// A path that is clear, and may hover.
    line: Vec<DVec3>,
    /// The point of it that was reached, and the one being tried.
    anchor: usize,
    target: usize,
    bends: Vec<Bend>,
}

impl Draper {
    /// Takes all of `path` but its start. [`Self::step`] builds it up again.
    pub fn begin(&mut self, path: &mut Vec<DVec3>) {
        self.line.clone_from(path);
        path.truncate(1);
        self.anchor = 0;
        self.target = self.line.len().saturating_sub(1);
    }

    /// Tries one shortcut, adding its cost in boxes to `boxes`. True when `path` is complete.
    pub fn step(&mut self, space: &OpenSpace, path: &mut Vec<DVec3>, boxes: &mut u32) -> bool {
        if self.anchor >= self.target {
            return true;
        }
        let Some(mut ground) = Ground::of(space) else { return true };
        let hovering = self.line[self.target];
        let settled = ground.settle(hovering).map(|point| rounded(space, point));
        let goal = settled.filter(|&point| space.sees(point, hovering)).unwrap_or(hovering);
        if !self.walk(space, goal, path, boxes) {
            if self.target > self.anchor + 1 {
                self.target = self.anchor + (self.target - self.anchor) * 2 / 3;
                return false;
            }
            // The line itself is clear, so it is the last resort.
            for point in [self.line[self.anchor], hovering, goal] {
                extend(path, point);
            }
        }
        self.anchor = self.target;
        self.target = self.line.len() - 1;
        self.anchor == self.target
    }

    /// Adds the straight walk from the end of `path` to `to`, if there is one.
    pub fn walk(&mut self, space: &OpenSpace, to: DVec3, path: &mut Vec<DVec3>, boxes: &mut u32) -> bool {
        let (Some(mut ground), Some(&from)) = (Ground::of(space), path.last()) else { return false };
        let (mut columns, length) = (0, path.len());
        self.bends.clear();
        self.bends.push(Bend::on_floor(from));
        let arrives = ground
            .follow(from, to, &mut columns, |edge| self.add_bend(space, edge_of(space, from, to, edge)));
        *boxes += columns / COLUMNS_PER_BOX;
        self.add_bend(space, Bend::on_floor(to));
        let is_clear = arrives && self.hang(space, path, boxes);
        if !is_clear {
            path.truncate(length);
        }
        is_clear
    }

    /// Also pins the floor beside a high step, so that a long approach does not float up to it.
    fn add_bend(&mut self, space: &OpenSpace, next: Bend) {
        let last = self.bends[self.bends.len() - 1];
        let (floor, run) = (last.floors[1], last.point.xz().distance(next.point.xz()));
        for (edge, other) in [(last.point, next.point), (next.point, last.point)] {
            let approach = APPROACH * (edge.y - floor);
            if edge.y - floor > 1.5 && run > 3.0 * approach {
                let foot = edge.lerp(other, approach / run).with_y(floor);
                self.bends.push(Bend::on_floor(rounded(space, foot)));
            }
        }
        self.bends.push(next);
    }

    /// Goes from bend to bend, each time to a far one that is in sight. False if the way is blocked.
    fn hang(&self, space: &OpenSpace, path: &mut Vec<DVec3>, boxes: &mut u32) -> bool {
        let mut rest = &self.bends[..];
        while let [from, ahead @ ..] = rest
            && let Some(next) = ahead.first()
        {
            let pin = ahead.iter().take(LOOK_AHEAD).position(|bend| bend.pinned);
            let farthest = pin.unwrap_or(LOOK_AHEAD - 1);
            let mut tries = std::iter::successors(Some(farthest), |&n| (n > 0).then_some(n * 3 / 4));
            let seen = tries.find(|&n| space.sees_counting(from.point, ahead[n].point, boxes));
            if seen.is_none() {
                // Under a low ceiling, only the floor itself is free.
                let mut at = from.point;
                for point in [at.with_y(from.floors[1]), next.point.with_y(next.floors[0]), next.point] {
                    let point = rounded(space, point);
                    if !space.sees_counting(at, point, boxes) {
                        return false;
                    }
                    at = point;
                    extend(path, point);
                }
            }
            rest = &ahead[seen.unwrap_or(0)..];
            extend(path, rest[0].point);
        }
        true
    }
}

/// The top of a step, a hair out over the lower floor so that a line can come down from it.
fn edge_of(space: &OpenSpace, from: DVec3, to: DVec3, crossing: Crossing) -> Bend {
    let floors = crossing.floors.map(|floor| f64::from(floor) + space.layout.lift);
    // A line that grazes the edge would go far to get that far out, and past the step's end.
    let hair = (space.layout.inset * crossing.per_voxel).min(0.5 / from.xz().distance(to.xz()));
    let hair = hair.copysign(floors[0] - floors[1]);
    let point = from.lerp(to, (crossing.fraction + hair).clamp(0.0, 1.0)).with_y(floors[0].max(floors[1]));
    Bend { point: rounded(space, point), floors, pinned: false }
}

/// A point as it comes back from `f32` metres.
fn rounded(space: &OpenSpace, point: DVec3) -> DVec3 {
    space.layout.to_voxels(space.layout.to_metres(point))
}

fn extend(path: &mut Vec<DVec3>, point: DVec3) {
    if path.last() != Some(&point) {
        path.push(point);
    }
}
