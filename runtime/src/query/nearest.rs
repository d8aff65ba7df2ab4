//! The nearest place at which an agent fits.

use super::{Snap, Snapper};
use crate::map::AgentId;
use crate::world::World;

impl World {
    /// The point itself if the agent fits there, else the nearest that it fits at, within `max_distance`
    /// metres.
    ///
    /// The way there crosses no wall, and pockets are a last resort. It looks at most 128 voxels far.
    /// `None` out of bounds. A walker's point is first dropped to what is under it, or lifted out of a floor
    /// that it has sunk into by up to a step. It ends on a floor.
    pub fn nearest_free(&self, agent: AgentId, point: [f32; 3], max_distance: f32) -> Option<[f32; 3]> {
        let (space, solids) = (&self.space(agent)?, &self.solids());
        let within = space.layout.length_in_voxels(max_distance.max(0.0));
        let spot = Snapper::default().nearest(Snap { space, solids, position: point, within })?;
        (space.gait().is_none() || spot.moved <= within).then_some(spot.position)
    }
}
