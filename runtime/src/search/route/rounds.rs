//! How much care a flyer's search takes.
//!
//! The coarse graphs take sectors and pieces to be convex, so they underrate a way that must go round something inside
//! one. That shows only once the line is taut. If it is then longer than ways that they had left untried, the search
//! goes a second round, for just those ways. Among clutter nearly every line is, and a round is dear, so there it seeks only
//! ways that are much shorter, with less care. A line that is still far longer than they can explain has met a detour that
//! they cannot see, as into a duct whose inside and outside are one piece. A third round then searches the boxes
//! carefully, from the other end. The shortest line is kept.

use super::doubt::{Bias, between, share_of};
use super::graphs::Graph;
use super::tree::{Care, Manner};
use crate::query::PathRequest;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Round {
    #[default]
    First,
    /// Each with the length to beat, in voxels.
    Second { length: f32, dearness: f32 },
    /// From the goal to the start.
    Third(f32),
    /// For a request that asks for the shortest path.
    Thorough(f32),
    /// The same from the goal to the start. A search misjudges a way now and then, but seldom from both ends.
    Reversed(f32),
}

/// No second round is worth it for a line within this of the straight one, and no thorough round within that.
const NEARLY_STRAIGHT: [f32; 2] = [1.03, 1.005];
// These pairs are for the second round of a usual trip, and of the dearest.
/// It seeks ways of at most this share of the line's length.
const WORTH_A_ROUND: [f32; 2] = [0.975, 0.9];
/// See [`Care::least_saving`].
const SECOND_SAVING: [f32; 2] = [0.03, 0.12];
/// Those of its search on boxes.
const SECOND_WEIGHT: [f32; 2] = [1.03, 1.22];
const SECOND_TOLL: [f32; 2] = [0.0, 0.04];

/// Tolls are these shares of the distance between the ends, or of this many voxels if that is less.
const FIRST_TOLL: f32 = 0.06;
const LONGEST_TOLLED: f32 = 360.0;
/// Boxes are measured through their faces, which overrates a way that smoothing will improve.
const BOXES_OVERRATE: f32 = 1.1;
/// The search over sectors goes on to this many times the estimate with which it arrived, to save a second round.
const SECTORS_GO_ON: f32 = 1.03;

/// Over open ground, the ways within a few percent of the shortest fill a space that grows with the square of the trip's
/// length. So between these lengths, in voxels, the weights of the coarse searches rise by this much.
const FAR: [f32; 2] = [500.0, 2000.0];
const FAR_WEIGHT: f32 = 0.08;

impl Round {
    /// The round that is to follow this one, given the length of the best line, that of the straight one, and the least
    /// estimate that the coarse searches have left untried.
    pub fn next(
        self,
        request: &PathRequest,
        [length, straight, untried]: [f32; 3],
        bias: Bias,
    ) -> Option<Self> {
        let trusted = bias.trusted_length(untried, straight, request.hasty);
        let is_in_doubt = length > trusted && length > NEARLY_STRAIGHT[0] * straight;
        let is_unexplained = bias.is_unexplained(length, untried.max(straight));
        match self {
            Self::First if is_in_doubt => Some(Self::Second { length, dearness: bias.dearness() }),
            Self::Second { .. } if is_unexplained && !request.hasty && !request.shortest => {
                Some(Self::Third(length))
            }
            Self::Thorough(_) => Some(Self::Reversed(length)),
            Self::Reversed(_) => None,
            _ => {
                (request.shortest && length > NEARLY_STRAIGHT[1] * straight).then_some(Self::Thorough(length))
            }
        }
    }

    pub fn is_thorough(self) -> bool {
        matches!(self, Self::Thorough(_) | Self::Reversed(_))
    }

    /// Whether it searches from the goal to the start.
    pub fn is_reversed(self) -> bool {
        matches!(self, Self::Third(_) | Self::Reversed(_))
    }

    /// `straight` is the distance between the ends. The weights were tuned on generated buildings, real levels and the
    /// Warframe maps.
    pub fn manner(self, graph: Graph, is_guided: bool, straight: f32) -> Manner {
        let far = share_of(straight, FAR) * FAR_WEIGHT;
        let quick = |weight, toll| Manner { weight, care: None, toll: toll * straight.min(LONGEST_TOLLED) };
        let careful = |weight, least_saving, longest| Manner {
            weight,
            care: Some(Care { least_saving, longest }),
            toll: 0.0,
        };
        match (self, graph) {
            (Self::First | Self::Second { .. } | Self::Third(_), Graph::Sectors) => {
                careful(1.03 + far, 0.01, f32::INFINITY)
            }
            (Self::First, Graph::Pieces) => quick(1.02 + far, 0.0),
            (Self::First, Graph::Boxes) if is_guided => quick(1.16, FIRST_TOLL),
            (Self::First, Graph::Boxes) => quick(1.15, 0.0),
            (Self::Second { length, dearness }, Graph::Pieces) => careful(
                1.0 + far,
                between(SECOND_SAVING, dearness),
                between(WORTH_A_ROUND, dearness) * length,
            ),
            (Self::Second { dearness, .. }, Graph::Boxes) => {
                quick(between(SECOND_WEIGHT, dearness), between(SECOND_TOLL, dearness))
            }
            (Self::Third(length), Graph::Pieces) => {
                careful(1.0 + far, SECOND_SAVING[0], WORTH_A_ROUND[0] * length)
            }
            (Self::Third(length), Graph::Boxes) => careful(1.08, 0.02, BOXES_OVERRATE * length),
            (Self::Thorough(length) | Self::Reversed(length), Graph::Boxes) => {
                careful(1.0, 0.002, BOXES_OVERRATE * length)
            }
            (Self::Thorough(length) | Self::Reversed(length), _) => careful(1.0, 0.002, length),
        }
    }

    /// The estimate up to which a coarse search goes on after it has arrived with this one.
    pub fn horizon(self, graph: Graph, arrival: f32) -> f32 {
        match self {
            Self::First if graph == Graph::Sectors => SECTORS_GO_ON * arrival,
            Self::First => arrival,
            Self::Second { length, .. }
            | Self::Third(length)
            | Self::Thorough(length)
            | Self::Reversed(length) => length,
        }
    }
}
