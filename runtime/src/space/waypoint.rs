//! A corner of a path, which can name a door or a traversal.

use crate::map::{ObstacleId, TraversalId};
use crate::state_hash::{Hashed, StateHasher};

/// A corner of a path.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// In metres.
    pub position: [f32; 3],
    /// A closed door or window to open before going on from here.
    pub door: Option<ObstacleId>,
    /// A traversal that starts here and ends at the next waypoint. The game carries the agent over.
    pub traversal: Option<TraversalId>,
}

impl Waypoint {
    pub(crate) fn at(position: [f32; 3]) -> Self {
        Self { position, door: None, traversal: None }
    }
}

impl Hashed for Waypoint {
    fn feed(&self, hasher: &mut StateHasher) {
        let Self { position, door, traversal } = self;
        hasher.add(position).add(door).add(&traversal.map(TraversalId::to_bits));
    }
}
