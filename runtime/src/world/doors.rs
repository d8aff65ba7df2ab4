//! Which leaves stand where, and which of them an agent may open.

use std::sync::Arc;

use navbake_formats::records::{self, Gate};

use crate::{ObstacleId, ObstacleKind, Waypoint};

/// The closed doors that an agent may open on its way. The default is none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Doors(Access);

#[derive(Debug, Clone, Default, PartialEq)]
enum Access {
    #[default]
    None,
    All,
    /// Sorted.
    Only(Arc<[ObstacleId]>),
}

impl Doors {
    /// Closed doors are walls.
    pub fn none() -> Self {
        Self(Access::None)
    }

    /// Every door, but no window.
    pub fn all() -> Self {
        Self(Access::All)
    }

    /// These doors and windows. Clones share the list. Other handles in it have no effect.
    pub fn only(doors: impl IntoIterator<Item = ObstacleId>) -> Self {
        let mut doors = Vec::from_iter(doors);
        doors.sort_unstable();
        if doors.is_empty() { Self::none() } else { Self(Access::Only(doors.into())) }
    }

    pub(crate) fn opens(&self) -> Opens<'_> {
        match &self.0 {
            Access::None => Opens::None,
            Access::All => Opens::All,
            Access::Only(doors) => Opens::Only(doors),
        }
    }
}

/// The state of a door or window.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DoorState {
    /// As exported.
    Closed,
    /// Its leaf stands in its open pose.
    Open,
    /// It was removed.
    Destroyed,
}

/// The states of a baked obstacle. The first two equal the low bit of the stamp that stands in them.
pub const EXPORTED: u8 = 0;
pub const OPEN: u8 = 1;
pub const GONE: u8 = 2;

#[derive(Clone, Copy, Default)]
pub enum Opens<'a> {
    #[default]
    None,
    All,
    /// Sorted.
    Only(&'a [ObstacleId]),
    NamedBy(&'a [Waypoint]),
}

/// Tells which baked stamps are in one agent's way.
#[derive(Clone, Copy)]
pub struct Gates<'a> {
    /// Ends early where the rest are as exported.
    pub states: &'a [u8],
    pub obstacles: &'a [records::Obstacle],
    pub opens: Opens<'a>,
    /// Whether to keep clear of where the leaf of a door that it may open would come to stand.
    pub avoids_swing: bool,
}

impl Gates<'_> {
    #[inline]
    pub fn state(&self, index: u32) -> u8 {
        self.states.get(index as usize).copied().unwrap_or(EXPORTED)
    }

    #[inline]
    pub fn blocks(&self, gate: Gate) -> bool {
        if self.would_open(gate.door()) {
            return self.avoids_swing && gate.is_open_pose();
        }
        self.state(gate.door()) == if gate.is_open_pose() { OPEN } else { EXPORTED }
    }

    /// Whether the obstacle is closed and the agent may open it.
    #[inline]
    pub fn would_open(&self, index: u32) -> bool {
        let Some(door) = self.obstacles.get(index as usize) else { return false };
        let allowed = match self.opens {
            Opens::None => false,
            Opens::All => ObstacleKind::of(door) == ObstacleKind::Door,
            Opens::Only(doors) => doors.binary_search(&ObstacleId(door.key)).is_ok(),
            Opens::NamedBy(waypoints) => {
                waypoints.iter().any(|point| point.door == Some(ObstacleId(door.key)))
            }
        };
        allowed && self.state(index) == EXPORTED
    }
}
