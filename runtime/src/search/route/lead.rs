//! Measures a flight through one portal after another.
//!
//! A way that is measured from portal to portal zigzags, and seems up to a third longer than it is. So a [`Lead`]
//! measures from the *root*, the last point at which the line had to bend:
//!
//! ```text
//!  root o . . . . | . . . . | . . . o      the line passes the last portal: the root stays
//!  root o . . . . o
//!                 | ' .     |              it would miss it: the root moves to that portal's edge
//!                 |     ' . o
//! ```
//!
//! Nothing here branches, so that eight lanes can run it at once.

use glam::{IVec3, Vec3};
use navbake_core::grid::Span;

/// The least and the greatest corner of an opening, a contact or a face.
pub type Portal = [Vec3; 2];

#[inline(always)]
pub fn portal_of(span: Span, origin: IVec3) -> Portal {
    [(span.min - origin).as_vec3(), (span.max - origin).as_vec3()]
}

/// A line that misses a portal by less than this many voxels passes it.
const HAIR: f32 = 0.01;

/// What the rest of the way is taken to be: straight to `point`, then `beyond`.
#[derive(Debug, Clone, Copy)]
pub struct Aim {
    pub point: Vec3,
    pub beyond: f32,
}

impl Aim {
    #[inline(always)]
    pub fn length_from(self, point: Vec3) -> f32 {
        point.distance(self.point) + self.beyond
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Lead {
    pub root: Vec3,
    /// The length of the way to the root.
    pub cost: f32,
    /// The last that the way has passed.
    pub portal: Portal,
}

impl Lead {
    pub fn at(point: Vec3) -> Self {
        Self { root: point, cost: 0.0, portal: [point; 2] }
    }

    /// The way on through `next` towards `aim`, and where it enters that.
    #[inline(always)]
    pub fn through(self, next: Portal, aim: Vec3) -> (Self, Vec3) {
        let Aim { point: root, beyond: cost } = self.aim_from(crossing(self.root, aim, next).0);
        (Self { root, cost, portal: next }, crossing(root, aim, next).0)
    }

    /// The way back from a point beyond the portal.
    #[inline(always)]
    pub fn aim_from(self, point: Vec3) -> Aim {
        let (edge, passes) = crossing(self.root, point, self.portal);
        let root = select(passes, self.root, edge);
        Aim { point: root, beyond: self.length_to(root) }
    }

    /// The length of the way to a point of the portal.
    #[inline(always)]
    pub fn length_to(self, entry: Vec3) -> f32 {
        self.cost + self.root.distance(entry)
    }
}

#[inline(always)]
fn select(condition: bool, yes: Vec3, no: Vec3) -> Vec3 {
    let pick = |yes, no| if condition { yes } else { no };
    Vec3::new(pick(yes.x, no.x), pick(yes.y, no.y), pick(yes.z, no.z))
}

/// About the best point of a portal for a way between two points, and whether that way is straight.
#[inline(always)]
pub fn crossing(from: Vec3, to: Vec3, [min, max]: Portal) -> (Vec3, bool) {
    let along = to - from;
    let (first, second) = ((min - HAIR - from) / along, (max + HAIR - from) / along);
    let (enters, leaves) = (first.min(second).max(Vec3::ZERO), first.max(second).min(Vec3::ONE));
    let enters = greater(greater(enters.x, enters.y), enters.z);
    let passes = (enters <= leaves.x) & (enters <= leaves.y) & (enters <= leaves.z);
    // A way round an edge meets it where it divides as the distances from it do. A first guess tells which edge.
    let edge = rough_crossing(from, to, [min, max]);
    let share = if passes { enters } else { share_of(from.distance(edge), to.distance(edge)) };
    ((from + along * share).max(min).min(max), passes)
}

/// The line is taken to pass the portal where it divides as its ends' distances from the portal do.
#[inline(always)]
pub fn rough_crossing(from: Vec3, to: Vec3, [min, max]: Portal) -> Vec3 {
    let share = share_of(from.distance(from.max(min).min(max)), to.distance(to.max(min).min(max)));
    (from + (to - from) * share).max(min).min(max)
}

#[inline(always)]
fn share_of(near: f32, far: f32) -> f32 {
    near / (near + far + 1e-6)
}

#[inline(always)]
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
