//! What a field is asked, and what it answers.

use crate::map::{AgentId, TraversalId};
use crate::query::{Direction, Hop};
use crate::space::{Costs, Doors, Filter, Traversals};
use crate::state_hash::{Hashed, StateHasher};

/// What a field counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Moves from cell to cell, straight or diagonal. Only walkers have cells.
    Steps,
    /// For a walker, the length of those moves as seen from above. For a flyer, the length of a flight.
    Metres,
}

/// What kind of field to compute.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct FieldRequest {
    /// Whose distances these are.
    pub agent: AgentId,
    /// What is counted.
    pub metric: Metric,
    /// The greatest distance that is recorded, in the metric. By default there is none.
    pub limit: Option<f32>,
    /// Whether a cell has 8 neighbours rather than 4. By default it has. No move cuts a corner.
    pub diagonals: bool,
    /// The closed doors that count as open. By default none.
    pub doors: Doors,
    /// Whether ground that does not lead to a source gets distances too, from its nearest place that is in view
    /// of the source. So chasers close in on a player who is on a crate or in the air. By default false.
    pub close_in: bool,
    /// How far from a source such a place may be, in metres; for a walker, as seen from above. By default 5.
    pub close_in_distance: f32,
    /// What a metre or a step costs in each area, and which are forbidden. Distances and the limit are then costs.
    pub costs: Costs,
    /// The traversals that it may use. By default none. In steps, one costs a step for each cell's width of its cost.
    pub may_use: Traversals,
    /// Whether distances are those from the sources, as for click-to-move, rather than to them, as for chasers.
    /// By default false. The two differ only where a traversal leads one way.
    pub outward: bool,
}

impl FieldRequest {
    /// A request with the defaults.
    pub fn new(agent: AgentId, metric: Metric) -> Self {
        Self {
            agent,
            metric,
            limit: None,
            diagonals: true,
            doors: Doors::none(),
            close_in: false,
            close_in_distance: 5.0,
            costs: Costs::new(),
            may_use: Traversals::none(),
            outward: false,
        }
    }

    /// What the field may use of the world.
    #[inline]
    pub(crate) fn filter(&self) -> Filter<'_> {
        self.doors.filter().with_costs(&self.costs).using(&self.may_use)
    }

    /// How the field follows traversals as it spreads.
    pub(crate) fn direction(&self) -> Direction {
        if self.outward { Direction::Forwards } else { Direction::Backwards }
    }

    /// Sets [`Self::costs`](#structfield.costs).
    pub fn costs(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Sets [`Self::may_use`](#structfield.may_use).
    pub fn may_use(self, may_use: Traversals) -> Self {
        Self { may_use, ..self }
    }

    /// Sets [`Self::outward`](#structfield.outward).
    pub fn outward(self, outward: bool) -> Self {
        Self { outward, ..self }
    }

    /// Sets [`Self::limit`](#structfield.limit).
    pub fn limit(self, limit: f32) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Sets [`Self::diagonals`](#structfield.diagonals).
    pub fn diagonals(self, diagonals: bool) -> Self {
        Self { diagonals, ..self }
    }

    /// Sets [`Self::doors`](#structfield.doors).
    pub fn doors(self, doors: Doors) -> Self {
        Self { doors, ..self }
    }

    /// Sets [`Self::close_in`](#structfield.close_in).
    pub fn close_in(self, close_in: bool) -> Self {
        Self { close_in, ..self }
    }

    /// Sets [`Self::close_in_distance`](#structfield.close_in_distance).
    pub fn close_in_distance(self, close_in_distance: f32) -> Self {
        Self { close_in_distance, ..self }
    }
}

/// What a field holds at one place.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub enum Reading {
    /// The distance to the nearest source, in the field's metric.
    Distance(f32),
    /// The agent cannot be there: an obstacle, a wall, a forbidden area, no floor, or out of bounds.
    Blocked,
    /// No source is within the limit.
    BeyondLimit,
    /// No way leads to any source or, in an outward field, from any.
    CutOff,
    /// The field has not got there yet.
    Pending,
}

impl Reading {
    /// The distance, if there is one.
    pub fn distance(self) -> Option<f32> {
        if let Self::Distance(distance) = self { Some(distance) } else { None }
    }
}

/// What to do next to get nearer to a field's source.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FieldStep {
    /// Where to head, in metres.
    pub point: [f32; 3],
    /// A traversal that starts at `point`. The game carries the agent over.
    pub traversal: Option<TraversalId>,
    /// Where the step ends: at the end of the traversal, or else at `point`.
    pub landing: [f32; 3],
}

impl FieldStep {
    pub(super) fn to(point: [f32; 3]) -> Self {
        Self { point, traversal: None, landing: point }
    }

    pub(super) fn over(hop: &Hop) -> Self {
        Self { point: hop.from.position, traversal: Some(hop.id), landing: hop.to.position }
    }
}

/// Why a field was not started. It is then empty.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The agent is not one of this map's.
    #[error("the agent is not one of this map's")]
    UnknownAgent,
    /// [`Metric::Steps`] was asked of a flyer.
    #[error("a flyer has no cells to count steps in; measure its field in metres")]
    NoCells,
    /// The limit is negative or NaN.
    #[error("the limit must be 0 or more")]
    InvalidLimit,
    /// A source is outside the map's bounds, or is not a number.
    #[error("source {index} is outside the map")]
    #[non_exhaustive]
    SourceOutOfBounds {
        /// Its place among the sources.
        index: usize,
    },
    /// The agent fits nowhere near a source.
    #[error("the agent fits nowhere near source {index}")]
    #[non_exhaustive]
    SourceBlocked {
        /// Its place among the sources.
        index: usize,
    },
    /// [`FieldRequest::close_in_distance`](FieldRequest#structfield.close_in_distance) is negative or NaN.
    #[error("the distance to close in from must be 0 or more")]
    InvalidCloseInDistance,
}

impl Hashed for FieldRequest {
    fn feed(&self, hasher: &mut StateHasher) {
        let Self {
            agent,
            metric,
            limit,
            diagonals,
            doors,
            close_in,
            close_in_distance,
            costs,
            may_use,
            outward,
        } = self;
        hasher.add(&(agent.index() as u32)).add(&(*metric as u32)).add(limit).add(diagonals).add(doors);
        hasher.add(close_in).add(close_in_distance).add(costs).add(may_use).add(outward);
    }
}
