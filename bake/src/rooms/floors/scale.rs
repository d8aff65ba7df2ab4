//! The width of the columns, and lengths in their terms.

use navbake_core::grid::BLOCK_SHIFT;

use crate::plan::Plan;

/// Columns of at least this many metres show closets and their doors.
const FINE_PITCH: f64 = 0.16;
/// They are used while the level's surface, over a column's footprint, is at most this.
const FINE_BUDGET: f64 = 3e5;
/// Columns twice as wide still show rooms and corridors, so a larger budget keeps them.
const COARSE_BUDGET: f64 = 1.5e6;
/// Wider columns than this would not show a corridor.
const WIDEST_PITCH: f64 = 1.3;

#[derive(Clone, Copy)]
pub struct Scale {
    /// A column is `1 << shift` voxels wide.
    pub shift: i32,
    pub voxel_size: f64,
}

impl Scale {
    /// `None` if the level is too coarse to have a floor plan.
    pub fn of(plan: &Plan, solid_voxels: u64) -> Option<Self> {
        let voxel_size = plan.settings.voxel_size;
        let is_affordable = |scale: &Self| {
            let budget = if scale.pitch() < 2.0 * FINE_PITCH { FINE_BUDGET } else { COARSE_BUDGET };
            scale.pitch() >= FINE_PITCH && (solid_voxels >> (2 * scale.shift)) as f64 <= budget
        };
        let mut scales = (0..BLOCK_SHIFT).map(|shift| Self { shift, voxel_size });
        let scale = scales.find(is_affordable).unwrap_or(Self { shift: BLOCK_SHIFT, voxel_size });
        (plan.has_floor_plan() && scale.pitch() <= WIDEST_PITCH).then_some(scale)
    }

    /// A length in metres, in columns.
    pub fn columns(&self, metres: f32) -> f32 {
        (f64::from(metres) / self.pitch()) as f32
    }

    /// A height in metres, in whole voxels.
    pub fn voxels(&self, metres: f32) -> i32 {
        (f64::from(metres) / self.voxel_size).round() as i32
    }

    /// The width of a column, in metres.
    fn pitch(&self) -> f64 {
        self.voxel_size * f64::from(1 << self.shift)
    }
}
