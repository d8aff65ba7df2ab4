//! What a search gives.

use glam::Vec3;

use crate::map::AgentId;
use crate::space::{Costs, Filter, Opens, Waypoint};
use crate::world::Revision;

/// How a search stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub enum Status {
    /// No search was started, or it was cancelled.
    #[default]
    Idle,
    /// It needs more steps.
    Searching,
    /// The path reaches the goal.
    Found,
    /// It is proven that no path exists.
    Unreachable,
    /// The node limit came first, or changes kept blocking the path. It is partial: the best that was found.
    OutOfBudget,
    /// The agent fits nowhere near the start.
    StartBlocked,
    /// The agent fits nowhere near the goal.
    GoalBlocked,
    /// An end is outside the map's bounds, or is not a number.
    OutOfBounds,
    /// The agent is not one of this map's.
    UnknownAgent,
}

/// Straight segments that keep the agent's radius from everything solid, and the traversals between them.
#[derive(Debug, Default)]
pub struct Path {
    pub(crate) waypoints: Vec<Waypoint>,
    pub(crate) agent: AgentId,
    /// The state of the world in which it is known to be clear.
    pub(crate) revision: Revision,
    pub(crate) partial: bool,
    pub(crate) meets_swing: bool,
    pub(crate) snapped: [f32; 2],
    /// Those of its request.
    pub(crate) costs: Costs,
    /// `None` if that is its length.
    pub(crate) cost: Option<f32>,
    pub(crate) goal: usize,
}

impl Path {
    /// From the start to the end, both included. Empty if there is no path.
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    /// In metres. A traversal counts as the straight line between its ends.
    pub fn length(&self) -> f32 {
        let length =
            |pair: &[Waypoint]| f64::from(Vec3::from(pair[0].position).distance(pair[1].position.into()));
        self.waypoints.windows(2).map(length).fold(0.0, |sum, length| sum + length) as f32
    }

    /// What it cost when it was found: each metre by its area, and each traversal by its own cost.
    pub fn cost(&self) -> f32 {
        self.cost.unwrap_or_else(|| self.length())
    }

    /// The index of the goal that it leads to, among those of [`PathRequest::to_any`](crate::PathRequest::to_any).
    /// For any other request it is 0.
    pub fn goal(&self) -> usize {
        self.goal
    }

    /// Whether it ends short of the goal: at the closest reachable place, or where the search gave up.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Whether it passes where the leaf of a door that it names will stand once open.
    ///
    /// That is so only if no other way was found. Opening that door may then block the path.
    pub fn meets_swing(&self) -> bool {
        self.meets_swing
    }

    /// How far the start was moved to where the agent fits, in metres. 0 if it was free.
    pub fn start_snapped(&self) -> f32 {
        self.snapped[0]
    }

    /// How far the goal was moved to where the agent fits, in metres. 0 if it was free.
    pub fn goal_snapped(&self) -> f32 {
        self.snapped[1]
    }

    /// What it has to stay clear under.
    pub(crate) fn filter(&self) -> Filter<'_> {
        Filter::opening(Opens::NamedBy(&self.waypoints)).with_costs(&self.costs)
    }

    pub(crate) fn clear(&mut self) {
        self.waypoints.clear();
        *self = Self { waypoints: std::mem::take(&mut self.waypoints), agent: self.agent, ..Self::default() };
    }
}

impl Clone for Path {
    fn clone(&self) -> Self {
        Self { waypoints: self.waypoints.clone(), costs: self.costs.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.waypoints.clone_from(&source.waypoints);
        *self =
            Self { waypoints: std::mem::take(&mut self.waypoints), costs: source.costs.clone(), ..*source };
    }
}

/// Paths are equal if they lead the same agent along the same waypoints, and both or neither are partial.
impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        (&self.waypoints, self.agent, self.partial) == (&other.waypoints, other.agent, other.partial)
    }
}
