//! A walker's field: one of the three searches, and the tiles that they share.

use glam::IVec2;
use navbake_core::grid::Span;
use navbake_core::ground::Gait;

use super::metres::{DIAGONAL, MAX_COST, Metres, STRAIGHT};
use super::priced::{Exit, Label, Priced};
use super::steps::Steps;
use super::tiles::Tiles;
use super::{FieldRequest, Metric};
use crate::query::Hop;
use crate::space::OpenSpace;
use crate::walk::{Ground, STRAIGHT_DIRECTIONS, Square};

/// Tiles are forgotten once there are this many, and four times as many as a field has ever used.
const KEPT_TILES: usize = 8192;

/// A *cost* is a length as the search counts it. A straight move costs 1 in steps, and [`STRAIGHT`] in metres
/// or with prices.
#[derive(Default)]
pub struct Walking {
    pub tiles: Tiles,
    steps: Steps,
    metres: Metres,
    priced: Priced,
    is_priced: bool,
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
        self.priced.clear();
        self.is_priced = false;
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

    /// Call after [`Self::begin`] to weigh rates and take hops. `hops` are the tagged and added ones.
    pub fn heed_prices(&mut self, space: &OpenSpace, request: &FieldRequest, hops: &[Hop]) {
        self.is_priced = true;
        if !self.in_metres {
            self.unit /= f64::from(STRAIGHT);
        }
        let costs = |limit: f32| f64::from(limit) * (1.0 + f64::from(f32::EPSILON)) / self.unit;
        self.priced.begin(request, request.limit.map_or(f64::INFINITY, costs));
        self.priced.links.begin(&mut self.tiles, space, hops, request.outward);
    }

    pub fn add_source(&mut self, space: &OpenSpace, square: Square) {
        let node = self.tiles.node(square);
        if self.is_priced {
            self.priced.add_source(&self.tiles, space, node)
        } else if self.in_metres {
            self.metres.add_source(&self.tiles, node)
        } else {
            self.steps.add_source(&self.tiles, node)
        }
    }

    pub fn advance(&mut self, space: &OpenSpace, budget: u64) -> bool {
        if self.is_priced {
            self.priced.advance(&mut self.tiles, space, budget)
        } else if self.in_metres {
            self.metres.advance(&mut self.tiles, space, self.diagonals, self.limit, budget)
        } else {
            self.steps.advance(&mut self.tiles, space, self.diagonals, self.limit, budget)
        }
    }

    /// Whether the limit may have kept a complete field from some square.
    pub fn is_limited(&self) -> bool {
        self.steps.has_frontier() || self.metres.has_frontier() || self.priced.is_limited
    }

    pub fn squares(&self) -> usize {
        self.steps.squares() + self.metres.squares() + self.priced.squares()
    }

    /// Whether a change to these free voxels can change the field.
    pub fn depends_on(&self, free: Span, gait: &Gait) -> bool {
        self.tiles.around(free, gait).any(|tile| self.has_reached(tile))
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        self.steps.has_reached(tile) || self.metres.has_reached(tile) || self.priced.has_reached(tile)
    }

    /// The chunks whose leaps the field has looked at.
    pub fn leap_chunks(&self) -> impl Iterator<Item = IVec2> {
        self.priced.links.chunks().take_while(|_| self.is_priced)
    }

    /// Whether distances can differ from lengths.
    pub fn is_priced(&self) -> bool {
        self.is_priced
    }

    /// Whether its hops lead away from the sources.
    pub fn is_outward(&self) -> bool {
        self.priced.links.is_outward
    }

    /// Without prices.
    #[inline]
    fn cost(&self, square: Square) -> Option<u32> {
        let node = self.tiles.find(square)?;
        if self.in_metres { self.metres.at(node) } else { self.steps.at(node) }
    }

    /// With prices.
    fn label(&self, square: Square) -> Option<Label> {
        self.priced.at(self.tiles.find(square)?)
    }

    #[inline]
    pub fn distance(&self, square: Square) -> Option<f32> {
        let cost = if self.is_priced { self.label(square)?.cost } else { self.cost(square)?.into() };
        Some((cost * self.unit) as f32)
    }

    /// The distance in square widths, whatever the metric.
    pub fn squares_away(&self, square: Square) -> Option<f32> {
        if self.is_priced {
            return self.label(square).map(|label| (label.cost / f64::from(STRAIGHT)) as f32);
        }
        self.cost(square).map(|cost| cost as f32 / if self.in_metres { STRAIGHT as f32 } else { 1.0 })
    }

    /// The rate of a square that has a distance.
    pub fn rate(&self, square: Square) -> f32 {
        if self.is_priced { self.label(square).map_or(1.0, |label| label.rate) } else { 1.0 }
    }

    /// A traversal can be free, so not every square at distance 0 is one.
    pub fn is_source(&self, square: Square) -> bool {
        if self.is_priced {
            return self.label(square).is_some_and(|label| label.exit == Exit::Source);
        }
        self.cost(square) == Some(0)
    }

    /// The hop that the cheapest way takes at this square.
    #[inline]
    pub fn hop_from(&self, square: Square) -> Option<&Hop> {
        if self.is_priced { self.priced.hop_from(self.tiles.find(square)?) } else { None }
    }

    /// Whether the hop that is taken at `square` joins it to `end`.
    pub fn is_past(&self, square: Square, end: Square) -> bool {
        let Some(Label { exit: Exit::Link(link), .. }) = self.label(square) else { return false };
        self.priced.links.get(link).map(|link| link.near) == self.tiles.find(end)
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
    ///
    /// `None` where that way [takes a hop](Self::hop_from).
    pub fn downhill(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        if self.is_priced {
            return self.downhill_by_price(ground, square);
        }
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

    fn downhill_by_price(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        let here = self.label(square)?;
        let Exit::Move(found_by) = here.exit else { return None };
        let mut best = None;
        for (direction, next) in self.neighbours(ground, square).into_iter().enumerate() {
            let Some((next, there)) = next.and_then(|next| Some((next, self.label(next)?))) else { continue };
            let cost = there.cost + self.priced.move_cost(direction, [here.rate, there.rate]);
            // Beyond a very dear traversal, rounding can swallow a move.
            let is_lower = there.cost < here.cost || direction == usize::from(found_by);
            if is_lower && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, next));
            }
        }
        best.map(|(_, next)| next)
    }

    /// The neighbour that gains the most distance for its rate, or one would flee into the mud.
    fn uphill_by_price(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        let here = self.label(square)?;
        let gain = |next: &Square| {
            self.label(*next).map_or(f64::MAX, |there| (there.cost - here.cost) / f64::from(there.rate))
        };
        let higher = self.neighbours(ground, square).into_iter().flatten().filter(|next| gain(next) > 0.0);
        higher.rev().max_by(|a, b| gain(a).total_cmp(&gain(b)))
    }

    /// The neighbour that is farthest from the sources, if it is farther than `square`.
    pub fn uphill(&self, ground: &mut Ground, square: Square) -> Option<Square> {
        if self.is_priced {
            return self.uphill_by_price(ground, square);
        }
        let here = self.cost(square)?;
        let cost = |next: &Square| self.cost(*next).unwrap_or(u32::MAX);
        let higher = self.neighbours(ground, square).into_iter().flatten().filter(|next| cost(next) > here);
        // The last of equals wins, so going backwards favours straight moves.
        higher.rev().max_by_key(cost)
    }
}
