//! Tells whether a short walk joins two points.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec3Swizzles};
use navbake_formats::records::portal_flags;
use navbake_formats::run;
use rustc_hash::FxHashSet;

use super::footholds::{Foothold, PolygonId, Terrain};
use crate::walk::{WAYS, unpacked};

/// A way into a polygon.
#[derive(Clone, Copy)]
struct Arrival {
    polygon: PolygonId,
    point: DVec2,
    walked: f64,
}

/// Memory for an A* over the polygons, reused from one to the next.
#[derive(Default)]
pub struct Detours {
    arrivals: Vec<Arrival>,
    /// The bits of an estimate, which sort as it does, and the index of its arrival.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    closed: FxHashSet<PolygonId>,
}

impl Detours {
    /// Whether it finds a walk that is at most `limit` long in plan, and passes no door's leaf.
    ///
    /// It crosses each portal where that looks best at the time. So the walk is a real one, but it can miss one
    /// that is only just short enough.
    pub fn has_walk(&mut self, terrain: &Terrain, from: &Foothold, to: &Foothold, limit: f64) -> bool {
        let goal = to.point.xz();
        self.arrivals.clear();
        self.open.clear();
        self.closed.clear();
        self.offer(Arrival { polygon: from.polygon, point: from.point.xz(), walked: 0.0 }, goal, limit);
        while let Some(Reverse((_, index))) = self.open.pop() {
            let here = self.arrivals[index];
            if here.polygon == to.polygon {
                return true;
            }
            if !self.closed.insert(here.polygon) {
                continue;
            }
            let (chunk, view) = (here.polygon.0, terrain.mesh.chunk(here.polygon.0));
            let Some(polygon) = view.polygons.get(here.polygon.1 as usize) else { continue };
            if terrain.has_leaf(run(view.gates, polygon.gates)) {
                continue;
            }
            for portal in run(view.portals, polygon.portals) {
                let leaves_chunk = portal.flags & portal_flags::LEAVES_CHUNK != 0;
                let way = WAYS[(portal.flags & portal_flags::WAY) as usize];
                let polygon = (if leaves_chunk { chunk + way } else { chunk }, portal.to);
                if !self.closed.contains(&polygon) {
                    let ends = [portal.left, portal.right].map(|end| unpacked(chunk, end));
                    let point = best_crossing(ends, here.point, goal);
                    let walked = here.walked + here.point.distance(point);
                    self.offer(Arrival { polygon, point, walked }, goal, limit);
                }
            }
        }
        false
    }

    fn offer(&mut self, arrival: Arrival, goal: DVec2, limit: f64) {
        let estimate = arrival.walked + arrival.point.distance(goal);
        if estimate <= limit {
            self.open.push(Reverse((estimate.to_bits(), self.arrivals.len())));
            self.arrivals.push(arrival);
        }
    }
}

/// The point of a portal by which the way from one point to another is shortest.
fn best_crossing([left, right]: [DVec2; 2], from: DVec2, to: DVec2) -> DVec2 {
    let along = right - left;
    let [before, after] = [from, to].map(|point| along.perp_dot(point - left).abs());
    let on_line = from.lerp(to, before / (before + after).max(f64::MIN_POSITIVE));
    let share = along.dot(on_line - left) / along.length_squared().max(f64::MIN_POSITIVE);
    left + along * share.clamp(0.0, 1.0)
}
