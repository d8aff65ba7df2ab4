//! The rule that keeps bodies apart, whatever velocities were chosen.
//!
//! In one tick a bot may close at most half of the gap to each neighbour. The neighbour keeps to the other
//! half, so the two never overlap. Standing still always obeys the rule. These are buffered Voronoi cells
//! (Zhou, Wang, Bandyopadhyay and Schwager, 2017).

use glam::Vec3;

use crate::crowd::nearby::{Bearing, Shape};

/// Gaps are counted from this share of the sum of two radii. That leaves room to slip past a body that is touched.
const CORE: f32 = 0.98;
/// A step may break the rule by this share of the radii, which is rounding.
const ROUNDING: f32 = 1e-5;
/// Bodies nearer than this share were put there by the game.
const ENTANGLED: f32 = 0.9;

/// Whether the rule is lifted for the two. In a pile it would hold everyone fast.
#[inline]
pub fn is_entangled(other: &Bearing) -> bool {
    other.distance < ENTANGLED * other.radii
}

#[inline]
fn allowance(other: &Bearing) -> f32 {
    if is_entangled(other) {
        return f32::INFINITY;
    }
    (other.distance - CORE * other.radii).max(0.0) / 2.0
}

/// A step much like `step` that slides along the bodies in its way. `None` if `step` keeps to the rule.
#[inline]
pub fn keep_apart(own: &Shape, neighbours: &[Bearing], mut step: Vec3) -> Option<Vec3> {
    let mut is_changed = false;
    for other in neighbours {
        let excess = step.dot(other.way) - allowance(other);
        if excess > 0.0 {
            step -= own.movable(other.way) * excess;
            is_changed = true;
        }
    }
    is_changed.then(|| step * allowed_share(neighbours, step))
}

/// How much of a step keeps to the rule, from 0 to 1.
#[inline]
pub fn allowed_share(neighbours: &[Bearing], step: Vec3) -> f32 {
    let mut share = 1.0_f32;
    for other in neighbours {
        let closed = step.dot(other.way);
        if closed > allowance(other) + ROUNDING * other.radii {
            share = share.min(allowance(other) / closed);
        }
    }
    share
}
