//! How much care a flyer's search takes.
//!
//! The coarse graphs take sectors and pieces to be convex, so they underrate a way that must go round something inside
//! one. That shows only once the line is taut. If it is then longer than ways that they had left untried, the search
//! goes a second round, for just those ways. A line that is still far longer than they can explain has met a detour that
//! they cannot see, as into a duct whose inside and outside are one piece. A third round then searches the boxes
//! carefully, from the other end. The shortest line is kept.

use super::graphs::Graph;
use super::tree::{Care, Manner};
use crate::query::PathRequest;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Round {
    #[default]
    First,
    /// Each with the length to beat, in voxels.
    Second(f32),
    /// From the goal to the start.
    Third(f32),
    /// For a request that asks for the shortest path.
    Thorough(f32),
    /// The same from the goal to the start. A search misjudges a way now and then, but seldom from both ends.
    Reversed(f32),
}

/// No second round is worth it for a line within this of the straight one, and no thorough round within that.
const NEARLY_STRAIGHT: [f32; 2] = [1.03, 1.005];
/// The second round seeks ways of at most this share of the line's length.
const WORTH_A_ROUND: f32 = 0.975;
/// A line of this many times the least estimate of the coarse searches gets a third round.
const UNEXPLAINED: f32 = 1.1;
/// Boxes are measured through their faces, which overrates a way that smoothing will improve.
const BOXES_OVERRATE: f32 = 1.1;
/// The search over sectors goes on to this many times the estimate with which it arrived, to save a second round.
const SECTORS_GO_ON: f32 = 1.03;

/// Over open ground, the ways within a few percent of the shortest fill a space that grows with the square of the trip's
/// length. So between these lengths, in voxels, the weights of the coarse searches rise by this much.
const FAR: [f32; 2] = [500.0, 2000.0];
const FAR_WEIGHT: f32 = 0.08;

/// From a way through this many sectors to one through that many, a line may be up to this share longer without being in
/// doubt.
const MANY_SECTORS: [f32; 2] = [6.0, 12.0];
const SECTORS_ALLOWANCE: f32 = 0.08;
/// The same from cells of this many boxes to cells of that many, where no sectors guide the search. Among sectors, so
/// many boxes mostly mean oblique walls, behind which there may well be a shorter way.
const CLUTTERED: [f32; 2] = [48.0, 112.0];
const CLUTTER_ALLOWANCE: f32 = 0.04;
/// There, more rounds triple the work of a trip that was dear already, and shorten one in a hundred by much. So such a
/// trip is allowed more: from this many nodes to that many, and from cells of this many boxes to cells of that many.
const DEAR_NODES: [f32; 2] = [200.0, 300.0];
const DEAR_CELLS: [f32; 2] = [48.0, 56.0];
const DEAR_ALLOWANCE: f32 = 0.13;
/// The same for a hasty request, anywhere.
const HASTY_ALLOWANCE: f32 = 0.2;
/// Without sectors to guide it, the quick search over pieces overrates a way through a building. So a line of this many
/// times the straight one is then in doubt, whatever that search says: in the open, and among clutter.
const LONG_WAY_ROUND: [f32; 2] = [1.1, 1.25];

/// What makes every line longer than the coarse graphs say, the untried ones too. A second round would then be dear, and
/// would find the same way again.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bias {
    /// Of the boxes that were expanded, and of all the boxes in their cells: how finely clutter cuts the free space.
    cells: u32,
    boxes: f32,
    /// Those along the way. Over many, what each is underrated by evens out.
    pub sectors: usize,
    /// Those that the first round expanded.
    pub nodes: u32,
}

impl Bias {
    /// Hears of the cell of each box that is expanded.
    pub fn note_cell(&mut self, boxes: usize) {
        self.cells += 1;
        self.boxes += boxes as f32;
    }

    /// The longest line that is not in doubt, given the least estimate that the coarse searches have left untried.
    fn trusted_length(self, untried: f32, straight: f32, is_hasty: bool) -> f32 {
        if is_hasty || untried.is_infinite() {
            untried * (1.0 + HASTY_ALLOWANCE)
        } else if self.sectors > 0 {
            untried * (1.0 + SECTORS_ALLOWANCE * share_of(self.sectors as f32, MANY_SECTORS))
        } else {
            let boxes = self.boxes / self.cells.max(1) as f32;
            let clutter = share_of(boxes, CLUTTERED);
            let dearness = share_of(boxes, DEAR_CELLS) * share_of(self.nodes as f32, DEAR_NODES);
            let allowed = untried * (1.0 + (CLUTTER_ALLOWANCE * clutter).max(DEAR_ALLOWANCE * dearness));
            let long_way_round = LONG_WAY_ROUND[0] + clutter * (LONG_WAY_ROUND[1] - LONG_WAY_ROUND[0]);
            if dearness > 0.0 { allowed } else { allowed.min(long_way_round * straight) }
        }
    }
}

/// How far a value lies from one bound to the other, from 0 to 1.
fn share_of(value: f32, [low, high]: [f32; 2]) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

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
        let is_unexplained = length > UNEXPLAINED * untried.max(straight);
        match self {
            Self::First if is_in_doubt => Some(Self::Second(length)),
            Self::Second(_) if is_unexplained && !request.hasty && !request.shortest => {
                Some(Self::Third(length))
            }
            Self::Thorough(_) => Some(Self::Reversed(length)),
            Self::Reversed(_) => None,
            _ => {
                (request.shortest && length > NEARLY_STRAIGHT[1] * straight).then_some(Self::Thorough(length))
            }
        }
    }

    /// Whether it searches from the goal to the start.
    pub fn is_reversed(self) -> bool {
        matches!(self, Self::Third(_) | Self::Reversed(_))
    }

    /// `straight` is the distance between the ends. The weights were tuned on generated buildings and on the Warframe
    /// maps.
    pub fn manner(self, graph: Graph, is_guided: bool, straight: f32) -> Manner {
        let far = share_of(straight, FAR) * FAR_WEIGHT;
        let quick = |weight| Manner { weight, care: None };
        let careful =
            |weight, least_saving, longest| Manner { weight, care: Some(Care { least_saving, longest }) };
        match (self, graph) {
            (Self::First | Self::Second(_) | Self::Third(_), Graph::Sectors) => {
                careful(1.03 + far, 0.01, f32::INFINITY)
            }
            (Self::First, Graph::Pieces) => quick(1.02 + far),
            (Self::First, Graph::Boxes) if is_guided => quick(1.18),
            (Self::Second(length) | Self::Third(length), Graph::Pieces) => {
                careful(1.0 + far, 0.03, WORTH_A_ROUND * length)
            }
            (Self::First, Graph::Boxes) => quick(1.15),
            (Self::Second(_), Graph::Boxes) => quick(1.08),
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
            Self::Second(length) | Self::Third(length) | Self::Thorough(length) | Self::Reversed(length) => {
                length
            }
        }
    }
}
