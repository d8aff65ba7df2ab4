//! Whether an agent fits at a point, and along a line.

use crate::map::AgentId;
use crate::walk::keeps_to_line;
use crate::world::World;

impl World {
    /// Whether the agent fits at this point. False out of bounds.
    ///
    /// A walker's point is that of its feet, on the floor or up to a step above it.
    pub fn is_free(&self, agent: AgentId, point: [f32; 3]) -> bool {
        self.space(agent).is_some_and(|space| space.fits(space.layout.to_voxels(point)))
    }

    /// Whether the agent, with its radius, can fly straight from one point to the other.
    ///
    /// The ends are not snapped: a point too near a surface sees nothing. For what an eye or a bullet
    /// reaches, use [`World::ray_cast`]. For a walker the line is that of its feet, and must stay on the
    /// floor or within a step above it.
    pub fn line_of_sight(&self, agent: AgentId, from: [f32; 3], to: [f32; 3]) -> bool {
        let Some(space) = self.space(agent) else { return false };
        keeps_to_line(&space, space.layout.to_voxels(from), space.layout.to_voxels(to))
    }
}
