//! What one query may use of a world.
//!
//! The geometry is the same for every query. All that differs between two queries of one agent is in its
//! [`Filter`], so a new rule about where an agent may go is added here and in
//! [`OpenSpace`](super::OpenSpace), and reaches every search, field and sight test from there.

use std::sync::Arc;

use navbake_formats::records::Gate;

use super::costs::Price;
use super::states::Obstacles;
use super::{Costs, Traversals, Waypoint};
use crate::map::{ObstacleId, ObstacleKind};
use crate::state_hash::{Hashed, StateHasher};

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

    /// The filter of an agent that may open these.
    #[inline]
    pub(crate) fn filter(&self) -> Filter<'_> {
        Filter::opening(match &self.0 {
            Access::None => Opens::None,
            Access::All => Opens::All,
            Access::Only(doors) => Opens::Only(doors),
        })
    }
}

/// The closed doors that a filter counts as open. This is [`Doors`], borrowed.
#[derive(Clone, Copy, Default)]
pub enum Opens<'a> {
    #[default]
    None,
    /// Every door, but no window.
    All,
    /// Sorted.
    Only(&'a [ObstacleId]),
    /// Those that a path has promised to open.
    NamedBy(&'a [Waypoint]),
}

/// The rules of one query. The default takes the world as it stands.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    pub opens: Opens<'a>,
    /// Whether to keep clear of where the leaf of a door that it may open would come to stand.
    pub avoids_swing: bool,
    /// With these, the query sees the *painted* free space, which is split by area. Without, it sees the plain one.
    pub prices: Option<&'a [Price]>,
    pub forbids_every_area: bool,
    /// `None` if it may use no traversal.
    pub may_use: Option<&'a Traversals>,
}

impl<'a> Filter<'a> {
    pub const fn opening(opens: Opens<'a>) -> Self {
        Self { opens, avoids_swing: false, prices: None, forbids_every_area: false, may_use: None }
    }

    #[inline]
    pub fn with_costs(self, costs: &'a Costs) -> Self {
        Self { prices: costs.prices(), ..self }
    }

    #[inline]
    pub fn using(self, traversals: &'a Traversals) -> Self {
        Self { may_use: Some(traversals).filter(|allowed| !allowed.is_empty()), ..self }
    }

    /// The same, with the doors as they stand.
    #[inline]
    pub fn opening_nothing(self) -> Self {
        Self { opens: Opens::None, avoids_swing: false, ..self }
    }

    /// One that sees the same free space, all of it open but for the doors as they stand.
    pub fn neutral(self) -> Self {
        Self { prices: self.prices.map(|_| &[][..]), ..Self::default() }
    }

    pub fn forbids_any_area(&self) -> bool {
        self.prices.unwrap_or_default().iter().any(|(_, factor)| factor.is_infinite())
    }

    /// What a unit of length costs in a piece or a polygon that has these gates.
    #[inline]
    pub fn rate(&self, gates: &[Gate]) -> f32 {
        gates.iter().filter_map(|&gate| self.price(gate)).reduce(f32::max).unwrap_or(1.0)
    }

    #[inline]
    fn price(&self, area: Gate) -> Option<f32> {
        self.prices?.iter().find(|(listed, _)| *listed == area).map(|&(_, factor)| factor)
    }

    pub fn opens_any_door(&self) -> bool {
        !matches!(self.opens, Opens::None)
    }

    /// Whether a leaf in this pose, or an area, is in the agent's way.
    #[inline]
    pub fn blocks(&self, obstacles: &Obstacles, gate: Gate) -> bool {
        if gate.is_area() {
            return self.forbids_every_area || self.price(gate) == Some(f32::INFINITY);
        }
        if self.would_open(obstacles, gate.door()) {
            return self.avoids_swing && gate.is_open_pose();
        }
        obstacles.stands(gate)
    }

    /// Whether the door with this index is closed and the agent may open it.
    #[inline]
    pub fn would_open(&self, obstacles: &Obstacles, index: u32) -> bool {
        let Some(door) = obstacles.records.get(index as usize) else { return false };
        let id = ObstacleId::from_bits(door.key);
        let is_allowed = match self.opens {
            Opens::None => false,
            Opens::All => ObstacleKind::of(door) == ObstacleKind::Door,
            Opens::Only(doors) => doors.binary_search(&id).is_ok(),
            Opens::NamedBy(waypoints) => waypoints.iter().any(|point| point.door == Some(id)),
        };
        is_allowed && obstacles.is_as_exported(index)
    }
}

impl Hashed for Doors {
    fn feed(&self, hasher: &mut StateHasher) {
        match &self.0 {
            Access::None => hasher.add(&0_u32),
            Access::All => hasher.add(&1_u32),
            Access::Only(doors) => hasher.add(&2_u32).add(&**doors),
        };
    }
}
