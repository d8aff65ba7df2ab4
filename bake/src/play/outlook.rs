//! What is to be seen from a floor.

use glam::DVec3;

use super::floors::Floor;
use crate::surfaces::{Side, Surfaces, around};

/// The gradient of each ray. Walls and furniture are near the horizon.
const RISES: [f64; 6] = [0.02, 0.2, 0.06, 0.3, 0.12, 0.5];
/// Low enough to see furniture, in metres.
const EYE_HEIGHT: f64 = 0.7;

/// Each is a share of the rays.
#[derive(Clone, Copy, Default, Debug)]
pub struct Outlook {
    pub fronts: f64,
    pub backs: f64,
    /// Those that meet a surface with two sides.
    pub both: f64,
}

impl Outlook {
    /// Floors with other numbers look in other directions.
    pub fn from(surfaces: &Surfaces, floor: &Floor, number: usize) -> Self {
        let eye = floor.point + DVec3::Y * EYE_HEIGHT.max(surfaces.voxel_size).min(floor.headroom / 2.0);
        let (mut outlook, share) = (Self::default(), 1.0 / RISES.len() as f64);
        for (index, rise) in RISES.into_iter().enumerate() {
            let level = around(number * RISES.len() + index);
            let seen = surfaces.first(eye, DVec3::new(level.x, rise, level.y).normalize());
            match seen.map(|crossing| crossing.side) {
                Some(Side::Front) => outlook.fronts += share,
                Some(Side::Back) => outlook.backs += share,
                Some(Side::Both) => outlook.both += share,
                None => {}
            }
        }
        outlook
    }
}
