//! What is to be seen from a floor.

use glam::DVec3;

use super::floors::Floor;
use crate::surfaces::{Side, Surfaces, around};

/// The gradient of each ray. They keep low, to see what stands on this floor and not what hangs over it.
const RISES: [f64; 4] = [0.01, 0.1, 0.03, 0.06];
/// Low enough to see furniture, in metres.
const EYE_HEIGHT: f64 = 0.7;
/// A wall this many metres away counts half.
const NEAR: f64 = 4.0;
/// What a surface with nothing behind it counts for. It may be no more than a box around the level.
const OUTERMOST: f64 = 0.05;
/// What the floor and the ceiling each add to [`Outlook::fronts`] or [`Outlook::backs`]. A ray adds 1.
const OWN_SURFACE: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// From 0 to 1: how closely walls and props stand around it.
    pub enclosure: f64,
    /// For each ray, the point that it met and what that adds to the enclosure.
    pub sights: [(DVec3, f64); RISES.len()],
    /// How many of the surfaces in sight have a front on this side.
    pub fronts: f64,
    /// How many have only a back.
    pub backs: f64,
}

impl Outlook {
    /// Floors with other numbers look in other directions.
    pub fn from(surfaces: &Surfaces, floor: &Floor, number: usize) -> Self {
        let mut outlook = Self::default();
        for side in [floor.underfoot].into_iter().chain(floor.overhead) {
            outlook.count(side, OWN_SURFACE);
        }
        let eye = floor.point + DVec3::Y * EYE_HEIGHT.max(surfaces.voxel_size).min(floor.headroom / 2.0);
        let near = NEAR.max(8.0 * surfaces.voxel_size);
        for (index, rise) in RISES.into_iter().enumerate() {
            let level = around(number * RISES.len() + index);
            let direction = DVec3::new(level.x, rise, level.y).normalize();
            let Some(seen) = surfaces.first(eye, direction) else { continue };
            outlook.count(seen.side, 1.0);
            // A ceiling encloses a crawl space as well as a room, so only what is upright counts.
            let uprightness = 1.0 - seen.levelness * seen.levelness;
            let weight = if surfaces.is_last(eye, direction, &seen) { OUTERMOST } else { 1.0 };
            let enclosure = weight * uprightness * near / (near + seen.distance) / RISES.len() as f64;
            outlook.enclosure += enclosure;
            outlook.sights[index] = (eye + direction * seen.distance, enclosure);
        }
        outlook
    }

    fn count(&mut self, side: Side, weight: f64) {
        if side == Side::Back {
            self.backs += weight;
        } else {
            self.fronts += weight;
        }
    }
}
