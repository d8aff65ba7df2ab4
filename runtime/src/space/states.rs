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

/// The states of a baked obstacle.
pub const EXPORTED: u8 = 0;
pub const OPEN: u8 = 1;
pub const GONE: u8 = 2;

/// The baked obstacles of a map, with their states.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub records: &'a [records::Obstacle],
    /// Ends early where the rest are as exported.
    pub states: &'a [u8],
}

impl Obstacles<'_> {
    #[inline]
    pub fn state(&self, index: u32) -> u8 {
        self.states.get(index as usize).copied().unwrap_or(EXPORTED)
    }

    /// Whether the leaf is in this pose now.
    #[inline]
    pub fn stands(&self, gate: Gate) -> bool {
        self.state(gate.door()) == if gate.is_open_pose() { OPEN } else { EXPORTED }
    }
}
