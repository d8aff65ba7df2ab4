//! Whether an agent fits at a point, and along a line.

use glam::DVec3;

use crate::map::AgentId;
use crate::world::World;

impl World {
    /// Whether the agent fits at this point. False out of bounds.
    pub fn is_free(&self, agent: AgentId, point: [f32; 3]) -> bool {
        self.space(agent).is_some_and(|space| space.fits(space.layout.to_voxels(point)))
    }

    /// Whether the agent, with its radius, can fly straight from one point to the other.
    ///
    /// The ends are not snapped: a point too near a surface sees nothing. For what an eye or a bullet
    /// reaches, use [`World::ray_cast`]. For a walker the line is that of its feet, and must stay within
    /// a step above the floor. Feet on the real floor, inside its voxels, are lifted out of them.
    pub fn line_of_sight(&self, agent: AgentId, from: [f32; 3], to: [f32; 3]) -> bool {
        let Some(space) = self.space(agent) else { return false };
        let [from, to] = [from, to].map(|end| {
            let point = space.layout.to_voxels(end);
            let mut lifted = [0.0, 1.0, 2.0].into_iter().map(|up| point + DVec3::Y * up);
            space.gait().and_then(|_| lifted.find(|&feet| space.fits(feet))).unwrap_or(point)
        });
        space.sees(from, to)
    }
}
