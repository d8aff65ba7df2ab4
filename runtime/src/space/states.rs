//! What has become of the baked obstacles in one world.

use navbake_formats::records::{self, Gate};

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

/// What has become of a baked prop, door or window. Saves hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum ObstacleState {
    /// A prop is in its place, and a door is closed.
    Exported = 0,
    Open = 1,
    /// It was removed, or a prop was moved.
    Gone = 2,
}

/// The baked obstacles of a map, with their states.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub records: &'a [records::Obstacle],
    /// Ends early where the rest are as exported.
    pub states: &'a [ObstacleState],
}

impl Obstacles<'_> {
    #[inline]
    pub fn state(&self, index: u32) -> ObstacleState {
        self.states.get(index as usize).copied().unwrap_or(ObstacleState::Exported)
    }

    #[inline]
    pub fn is_as_exported(&self, index: u32) -> bool {
        self.state(index) == ObstacleState::Exported
    }

    /// Whether the leaf is in this pose now.
    #[inline]
    pub fn stands(&self, gate: Gate) -> bool {
        self.state(gate.door())
            == if gate.is_open_pose() { ObstacleState::Open } else { ObstacleState::Exported }
    }
}
