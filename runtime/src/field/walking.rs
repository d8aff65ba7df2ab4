//! A walker's field: one of the two searches, and the tiles that they share.

use navbake_core::grid::Span;
use navbake_core::ground::Gait;

use super::metres::{DIAGONAL, MAX_COST, Metres, STRAIGHT};
use super::steps::Steps;
use super::tiles::Tiles;
use super::{FieldRequest, Metric};
use crate::space::OpenSpace;
use crate::walk::{Ground, STRAIGHT_DIRECTIONS, Square};

/// Tiles are forgotten once there are this many, and four times as many as a field has ever used.
const KEPT_TILES: usize = 8192;

/// A *cost* is a length as the search counts it. A straight move costs 1 in steps, and [`STRAIGHT`] in metres.
#[derive(Default)]
pub struct Walking {
    pub tiles: Tiles,
    steps: Steps,
    metres: Metres,
    in_metres: bool,
    diagonals: bool,
    /// In costs.
    limit: u32,
    /// What one cost is in the metric.
    unit: f64,
    /// The most tiles that one field has added, and how many there were before the last.
    most_added: usize,
    tiles_before: usize,
}

impl Walking {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.metres.clear();
    }

    /// Call after [`Self::clear`]. `is_same_ground` tells whether the tiles are this agent's, on this map.
    pub fn begin(&mut self, space: &OpenSpace, gait: &Gait, request: &FieldRequest, is_same_ground: bool) {
        self.most_added = self.most_added.max(self.tiles.len() - self.tiles_before);
        if !is_same_ground || self.tiles.len() > KEPT_TILES.max(4 * self.most_added) {
            self.tiles.reset(gait);
        }
        self.tiles_before = self.tiles.len();
        self.in_metres = request.metric == Metric::Metres;
        self.diagonals = request.diagonals;
        let width = f64::from(gait.square) * space.layout.voxel_size;
        self.unit = if self.in_metres { width / f64::from(STRAIGHT) } else { 1.0 };
        // A limit that is a square's distance, rounded to `f32`, includes that square.
        let costs = |limit: f32| f64::from(limit) * (1.0 + f64::from(f32::EPSILON)) / self.unit;
        self.limit = request.limit.map_or(u32::MAX, |limit| costs(limit) as u32).min(MAX_COST);
    }

    pub fn add_source(&mut self, square: Square) {
        let node = self.tiles.node(square);
        if self.in_metres {
            self.metres.add_source(&self.tiles, node)
        } else {
            self.steps.add_source(&self.tiles, node)
        }
    }

    pub fn advance(&mut self, space: &OpenSpace, budget: u64) -> bool {
        if self.in_metres {
            self.metres.advance(&mut self.tiles, space, self.diagonals, self.limit, budget)
        } else {
            self.steps.advance(&mut self.tiles, space, self.diagonals, self.limit, budget)
        }
    }

    /// Whether the limit may have kept a complete field from some square.
    pub fn is_limited(&self) -> bool {
        self.steps.has_frontier() || self.metres.has_frontier()
    }

    pub fn squares(&self) -> usize {
        self.steps.squares() + self.metres.squares()
    }

    /// Whether a change to these free voxels can change the field.
    pub fn depends_on(&self, free: Span, gait: &Gait) -> bool {
        self.tiles
            .around(free, gait)
            .any(|tile| self.steps.has_reached(tile) || self.metres.has_reached(tile))
    }

    #[inline]
    pub fn cost(&self, square: Square) -> Option<u32> {
        let node = self.tiles.find(square)?;
        if self.in_metres { self.metres.at(node) } else { self.steps.at(node) }
    }

    pub fn distance(&self, square: Square) -> Option<f32> {
        self.cost(square).map(|cost| (f64::from(cost) * self.unit) as f32)
    }

    /// The distance in square widths, whatever the metric.
    pub fn squares_away(&self, square: Square) -> Option<f32> {
        self.cost(square).map(|cost| cost as f32 / if self.in_metres { STRAIGHT as f32 } else { 1.0 })
    }

    /// The squares one move away, by direction.
    pub fn neighbours(&self, ground: &mut Ground, square: Square) -> [Option<Square>; 8] {
        let mut squares = ground.neighbours(square);
        if !self.diagonals {
            squares[STRAIGHT_DIRECTIONS..].fill(None);
        }
        squares
    }

    /// The next square of a shortest way to a source. Straight moves win ties, so that it does not zigzag.
    pub fn downhill(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        let here = self.cost(square)?;
        let mut best = None;
        for (direction, next) in self.neighbours(ground, square).into_iter().enumerate() {
            let Some(next) = next else { continue };
            let Some(there) = self.cost(next).filter(|&there| there < here) else { continue };
            let is_longer = self.in_metres && direction >= STRAIGHT_DIRECTIONS;
            let cost = if is_longer { there + (DIAGONAL - STRAIGHT) } else { there };
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, next));
            }
        }
        best.map(|(_, next)| next)
    }

    /// The neighbour that is farthest from the sources, if it is farther than `square`.
    pub fn uphill(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        let here = self.cost(square)?;
        let cost = |next: &Square| self.cost(*next).unwrap_or(u32::MAX);
        let higher = self.neighbours(ground, square).into_iter().flatten().filter(|next| cost(next) > here);
        // The last of equals wins, so going backwards favours straight moves.
        higher.rev().max_by_key(cost)
    }
}
