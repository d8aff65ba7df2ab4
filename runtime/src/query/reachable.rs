//! Whether a path exists, without a search.

use super::{PathRequest, Placer};
use crate::world::{PathfindingObstacle, World, WorldError};

impl World {
    /// Whether a search with no node limit would find a path. It takes no search to tell.
    ///
    /// The ends are snapped, and the request's doors, forbidden areas and traversals count, as for a path.
    pub fn is_reachable(&self, request: &PathRequest) -> bool {
        Placer::default().ends(self, request).is_ok_and(|ends| ends.connected)
    }

    /// Whether adding `obstacle` would leave no path for a request that has one now. The world does not change.
    ///
    /// This costs about as much as adding it for one agent, and a copy of the world's lists of changes.
    pub fn would_cut(
        &self,
        obstacle: &PathfindingObstacle,
        request: &PathRequest,
    ) -> Result<bool, WorldError> {
        let trial = self.trial_with(obstacle.clone(), request.agent)?;
        Ok(self.is_reachable(request) && !trial.is_reachable(request))
    }
}
