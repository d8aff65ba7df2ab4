//! The floors in one column, and what is over and under each.

use glam::DVec3;

use super::columns::Column;
use crate::surfaces::{Side, Surfaces};

/// The cosine of the steepest slope that counts as a floor, about 53 degrees.
const STEEPEST: f64 = 0.6;
/// The headroom that a person needs, in metres.
pub const STATURE: f64 = 1.9;

#[derive(Clone, Copy)]
pub struct Floor {
    /// On it, in metres.
    pub point: DVec3,
    /// The square metres that it stands for.
    pub area: f64,
    /// Up to the next surface, in metres. Infinite under the open sky.
    pub headroom: f64,
    pub underfoot: Side,
    pub overhead: Option<Side>,
}

/// From the lowest up.
pub fn floors_in(surfaces: &Surfaces, column: &Column) -> Vec<Floor> {
    let Some([_, highest]) = surfaces.corners() else { return Vec::new() };
    let top = DVec3::new(column.at.x, highest.y + surfaces.voxel_size, column.at.y);
    let crossings = surfaces.all(top, DVec3::NEG_Y, f64::MAX);
    let mut floors = Vec::new();
    for (index, crossing) in crossings.iter().enumerate().rev() {
        let above = index.checked_sub(1).map(|index| crossings[index]);
        let headroom = above.map_or(f64::INFINITY, |above| crossing.distance - above.distance);
        // Less than a voxel and a half holds no free voxel.
        if crossing.levelness >= STEEPEST && headroom >= 1.5 * surfaces.voxel_size {
            floors.push(Floor {
                point: top.with_y(top.y - crossing.distance),
                area: column.area,
                headroom,
                underfoot: crossing.side,
                overhead: above.map(|above| above.side.opposite()),
            });
        }
    }
    floors
}
