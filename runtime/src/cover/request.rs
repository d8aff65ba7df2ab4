//! What cover is sought, and what is found.

use crate::map::AgentId;
use crate::space::{Costs, Doors, Traversals};

/// A question about where to hide.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct CoverRequest {
    /// Who is hiding.
    pub agent: AgentId,
    /// Where it is, in metres. This is snapped as the start of a path is.
    pub from: [f32; 3],
    /// The threat's eye, in metres.
    pub threat: [f32; 3],
    /// The greatest cost of the way to a point, in metres.
    pub within: f32,
    /// The most points that are wanted. By default 8.
    pub count: usize,
    /// The least straight distance between two points, in metres. By default 1.
    pub spacing: f32,
    /// How much of a walker must be hidden, in metres from its feet: less for one that crouches. By default all.
    pub height: Option<f32>,
    /// The closed doors that it may open on its way. By default none.
    pub doors: Doors,
    /// What a metre costs in each area, and which are forbidden. By default it costs 1 everywhere.
    pub costs: Costs,
    /// The traversals that it may use. By default none.
    pub may_use: Traversals,
}

impl CoverRequest {
    /// A request with the defaults.
    pub fn new(agent: AgentId, from: [f32; 3], threat: [f32; 3], within: f32) -> Self {
        Self {
            agent,
            from,
            threat,
            within,
            count: 8,
            spacing: 1.0,
            height: None,
            doors: Doors::none(),
            costs: Costs::new(),
            may_use: Traversals::none(),
        }
    }

    /// Sets [`Self::count`](#structfield.count).
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Sets [`Self::spacing`](#structfield.spacing).
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets [`Self::height`](#structfield.height).
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Sets [`Self::doors`](#structfield.doors).
    pub fn doors(self, doors: Doors) -> Self {
        Self { doors, ..self }
    }

    /// Sets [`Self::costs`](#structfield.costs).
    pub fn costs(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Sets [`Self::may_use`](#structfield.may_use).
    pub fn may_use(self, may_use: Traversals) -> Self {
        Self { may_use, ..self }
    }

    pub(super) fn check(&self) -> Result<(), CoverError> {
        let lengths =
            [("within", self.within), ("spacing", self.spacing), ("height", self.height.unwrap_or(0.0))];
        if let Some(&(name, _)) = lengths.iter().find(|(_, metres)| !(0.0..f32::INFINITY).contains(metres)) {
            return Err(CoverError::InvalidLength { name });
        }
        if self.threat.iter().all(|along| along.is_finite()) {
            Ok(())
        } else {
            Err(CoverError::InvalidThreat)
        }
    }
}

/// A place that a threat cannot see.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CoverPoint {
    /// A free point, in metres. A walker's is on the floor.
    pub position: [f32; 3],
    /// What the way there costs, in metres, as a [`Field`](crate::Field) measures it.
    pub distance: f32,
}

/// Why cover was not sought.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CoverError {
    /// The agent is not one of this map's.
    #[error("the agent is not one of this map's")]
    UnknownAgent,
    /// A length is negative, infinite or NaN.
    #[error("`{name}` must be a finite length of 0 or more")]
    #[non_exhaustive]
    InvalidLength {
        /// The member of the request.
        name: &'static str,
    },
    /// A coordinate of the threat is infinite or NaN.
    #[error("the threat is not a finite point")]
    InvalidThreat,
    /// The start is outside the map's bounds, or is not a number.
    #[error("the start is outside the map")]
    StartOutOfBounds,
    /// The agent fits nowhere near the start.
    #[error("the agent fits nowhere near the start")]
    StartBlocked,
}
