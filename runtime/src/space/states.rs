//! What has become of the baked obstacles in one world.

use navbake_formats::records::{self, Gate};

use crate::map::ObstacleId;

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

    /// Fills `states` with what they would be if those of some `doors`, which are sorted, were gone that are closed.
    pub fn states_without(&self, doors: &[ObstacleId], states: &mut Vec<ObstacleState>) {
        let mut doors = doors.iter().peekable();
        states.clear();
        for (index, record) in (0..).zip(self.records) {
            while doors.next_if(|door| door.0 < record.key).is_some() {}
            let is_gone = self.is_as_exported(index) && doors.peek().is_some_and(|door| door.0 == record.key);
            states.push(if is_gone { ObstacleState::Gone } else { self.state(index) });
        }
    }

    /// Whether the leaf is in this pose now.
    #[inline]
    pub fn stands(&self, gate: Gate) -> bool {
        self.state(gate.door())
            == if gate.is_open_pose() { ObstacleState::Open } else { ObstacleState::Exported }
    }
}
