//! What a field is asked, and what it answers.

use crate::map::AgentId;
use crate::space::Doors;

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
}

impl FieldRequest {
    /// A request with the defaults.
    pub fn new(agent: AgentId, metric: Metric) -> Self {
        Self { agent, metric, limit: None, diagonals: true, doors: Doors::none() }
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
}

/// What a field holds at one place.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub enum Reading {
    /// The distance to the nearest source, in the field's metric.
    Distance(f32),
    /// The agent cannot be there: an obstacle, a wall, no floor, or out of bounds.
    Blocked,
    /// No source is within the limit.
    BeyondLimit,
    /// No way leads to any source.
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
}
