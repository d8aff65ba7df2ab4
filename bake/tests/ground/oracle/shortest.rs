//! Routes that every walker must match: Dijkstra's algorithm on a lattice, with room to spare in every way.
//!
//! They take no gap, no narrow floor, and no step or slope near the limit. So the true shortest is no longer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::footing::{Oracle, directions, strides};
use super::legal::SPARE;

const PITCH: f64 = 0.15;
/// With their quarter turns, these are within 3% of any straight line.
const MOVES: [[i32; 2]; 4] = [[1, 0], [2, 1], [1, 1], [1, 2]];
const STRIDE: f64 = 0.04;
/// The strides in the shortest tread that is promised. Risers nearer together count as one.
const TREAD: usize = 5;

/// A place on the lattice, and its height in millimetres.
type Node = [i32; 3];

impl Oracle {
    /// Whether the walker can stand here beyond doubt.
    pub fn is_roomy(&self, feet: DVec3) -> bool {
        let radius = self.body.radius + SPARE * self.voxel;
        directions(32).all(|direction| self.walk_easily(feet, direction * radius).is_some())
    }

    /// Where a straight walk ends, if all of it is plainly floor.
    fn walk_easily(&self, from: DVec3, by: DVec2) -> Option<DVec3> {
        let step = self.body.step - 0.05;
        let steepest = (self.body.slope - 2.0).to_radians().tan();
        let headroom = self.body.height + 2.0 * self.voxel;
        let length = by.length();
        let (mut behind, mut feet) = ([from.y; TREAD], from);
        for (index, along) in strides(length, STRIDE).enumerate() {
            let at = from.xz() + by * (along / length);
            let (under, ceiling) = self.surface(at, feet.y + step);
            let span = under?;
            let is_easy = |floor: &f64| (span.top - floor).abs() <= step && ceiling >= floor + headroom;
            let is_floor = span.bears() && span.gradient.length_squared() <= steepest * steepest;
            if !is_floor || !is_easy(&span.top) || !behind.iter().all(is_easy) {
                return None;
            }
            behind[index % TREAD] = span.top;
            feet = DVec3::new(at.x, span.top, at.y);
        }
        Some(feet)
    }

    /// The places that can be reached from a roomy one, nearest first, each with its distance in plan.
    pub fn distances(&self, from: DVec3) -> Vec<(DVec3, f64)> {
        let turns = |[x, z]: [i32; 2]| [[x, z], [-z, x], [-x, -z], [z, -x]];
        let mut places = BTreeMap::<Node, DVec3>::from([([0, 0, millimetres(from.y)], from)]);
        let mut frontier = BinaryHeap::from([Reverse((0, [0, 0, millimetres(from.y)]))]);
        let (mut done, mut reached) = (BTreeSet::new(), Vec::new());
        while let Some(Reverse((distance, node))) = frontier.pop() {
            let feet = places[&node];
            if !done.insert(node) || !self.is_roomy(feet) {
                continue;
            }
            reached.push((feet, f64::from(distance) / 1000.0));
            for [x, z] in MOVES.into_iter().flat_map(turns) {
                let by = DVec2::new(x.into(), z.into()) * PITCH;
                let Some(there) = self.walk_easily(feet, by) else { continue };
                let next = [node[0] + x, node[1] + z, millimetres(there.y)];
                if !done.contains(&next) {
                    places.insert(next, there);
                    frontier.push(Reverse((distance + millimetres(by.length()), next)));
                }
            }
        }
        reached
    }
}

fn millimetres(metres: f64) -> i32 {
    (metres * 1000.0).round() as i32
}
