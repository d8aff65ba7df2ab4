//! The height of a walker's floor.

use glam::DVec3;

use crate::map::AgentId;
use crate::world::World;

impl World {
    /// The height in metres of the walker's floor at or under a point, however far down that is.
    ///
    /// A point that has sunk into a floor by up to a step gets that floor. The floor goes right up to walls
    /// and edges, where the walker itself does not fit, and across the gaps that it strides over.
    ///
    /// `None` beside or under the bounds, for a flyer, and if the first thing under the point is too steep or is tagged
    /// `nofloor`. Doors and windows are passed over.
    pub fn floor(&self, agent: AgentId, point: [f32; 3]) -> Option<f32> {
        let space = self.space(agent)?;
        let (gait, layout) = (space.gait()?, space.layout);
        let point = layout.to_voxels(point);
        // A ray from the sky finds the floor too. No number stays none.
        let top = f64::from(layout.bounds.max.y) - 0.5;
        let point = if point.y > top { point.with_y(top) } else { point };
        if !layout.holds(point) {
            return None;
        }
        let (rise, fall) = (f64::from(gait.step), point.y - f64::from(layout.bounds.min.y) + 1.0);
        let surface = space.solids().surface_under(gait, point + DVec3::Y * rise, fall + rise);
        // The walker's own ground is above that surface where it bridges a gap.
        let above_surface = surface.map_or(fall, |surface| point.y - surface.height + 1.0);
        let height = match space.stand_under(gait, point, above_surface, rise) {
            Some((_, height)) => height,
            None => surface.filter(|surface| surface.is_floor)?.height,
        };
        Some(layout.to_metres(point.with_y(height))[1])
    }
}
