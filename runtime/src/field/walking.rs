//! A walker's field: one of the two searches, and the tiles that they share.

use navbake_core::grid::Span;
use navbake_core::kernels::Gait;

use super::metres::{DIAGONAL, MAX_COST, Metres, STRAIGHT};
use super::steps::Steps;
use super::tiles::Tiles;
use super::{FieldRequest, Metric};
use crate::space::OpenSpace;
use crate::walk::{Cell, Ground};

/// Tiles are forgotten once there are this many, and four times as many as a field has ever used.
const KEPT_TILES: usize = 8192;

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
        (self.in_metres, self.diagonals) = (request.metric == Metric::Metres, request.diagonals);
        let width = f64::from(gait.cell) * space.layout.voxel_size;
        self.unit = if self.in_metres { width / f64::from(STRAIGHT) } else { 1.0 };
        // A limit that is a cell's distance, rounded to `f32`, includes that cell.
        let costs = |limit: f32| f64::from(limit) * (1.0 + f64::from(f32::EPSILON)) / self.unit;
        self.limit = request.limit.map_or(u32::MAX, |limit| costs(limit) as u32).min(MAX_COST);
    }

    pub fn add_source(&mut self, cell: Cell) {
        let node = self.tiles.node(cell);
        match self.in_metres {
            true => self.metres.add_source(&self.tiles, node),
            false => self.steps.add_source(&self.tiles, node),
        }
    }

    pub fn advance(&mut self, space: &OpenSpace, budget: u64) -> bool {
        match self.in_metres {
            true => self.metres.advance(&mut self.tiles, space, self.diagonals, self.limit, budget),
            false => self.steps.advance(&mut self.tiles, space, self.diagonals, self.limit, budget),
        }
    }

    /// Whether the limit may have kept a complete field from some cell.
    pub fn is_limited(&self) -> bool {
        self.steps.has_frontier() || self.metres.has_frontier()
    }

    pub fn cells(&self) -> usize {
        self.steps.cells() + self.metres.cells()
    }

    /// Whether a change to these free voxels can change the field.
    pub fn depends_on(&self, free: Span, gait: &Gait) -> bool {
        self.tiles
            .around(free, gait)
            .any(|tile| self.steps.has_reached(tile) || self.metres.has_reached(tile))
    }

    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        let node = self.tiles.find(cell)?;
        if self.in_metres { self.metres.at(node) } else { self.steps.at(node) }
    }

    pub fn distance(&self, cell: Cell) -> Option<f32> {
        self.cost(cell).map(|cost| (f64::from(cost) * self.unit) as f32)
    }

    /// The distance in cell widths, whatever the metric.
    pub fn cells_away(&self, cell: Cell) -> Option<f32> {
        self.cost(cell).map(|cost| cost as f32 / if self.in_metres { STRAIGHT as f32 } else { 1.0 })
    }

    /// The cells one move away, by direction.
    pub fn neighbours(&self, ground: &mut Ground, cell: Cell) -> [Option<Cell>; 8] {
        let mut cells = ground.neighbours(cell);
        cells[if self.diagonals { 8 } else { 4 }..].fill(None);
        cells
    }

    /// The next cell of a shortest way to a source. Straight moves win ties, so that it does not zigzag.
    pub fn downhill(&self, ground: &mut Ground, cell: Cell) -> Option<Cell> {
        let here = self.cost(cell)?;
        let lower = self.neighbours(ground, cell).into_iter().enumerate().filter_map(|(direction, next)| {
            let there = self.cost(next?).filter(|&there| there < here)?;
            let extra = if self.in_metres && direction >= 4 { DIAGONAL - STRAIGHT } else { 0 };
            Some((there + extra, next?))
        });
        lower.min_by_key(|&(cost, _)| cost).map(|(_, next)| next)
    }

    /// The neighbour that is farthest from the sources, if it is farther than `cell`.
    pub fn uphill(&self, ground: &mut Ground, cell: Cell) -> Option<Cell> {
        let here = self.cost(cell)?;
        let cost = |next: &Cell| self.cost(*next).unwrap_or(u32::MAX);
        let higher = self.neighbours(ground, cell).into_iter().flatten().filter(|next| cost(next) > here);
        higher.rev().max_by_key(cost)
    }
}
