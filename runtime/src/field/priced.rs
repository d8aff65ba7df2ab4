//! A walker's field with costs or traversals: Dijkstra's search over squares, with a heap for a queue.
//!
//! A move costs its length times the mean of the rates at its two ends. Lengths are the whole numbers of
//! `metres`, so that equal ways come out exactly equal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3Swizzles};
use navbake_core::grid::{Span, set_bits};
use navbake_core::ground::Gait;
use navbake_formats::records::NONE;

use super::links::Links;
use super::metres::{DIAGONAL, STRAIGHT};
use super::tiles::{ENDS, Node, TILE_SQUARES, Tiles, node_at, square_of, tile_of};
use super::{FieldRequest, Metric};
use crate::query::Hop;
use crate::space::{OpenSpace, base_of};
use crate::walk::{OPPOSITE, STRAIGHT_DIRECTIONS};

/// How the cheapest way leaves a square.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Source,
    /// In this direction.
    Move(u8),
    /// Over the link with this number.
    Link(u32),
}

#[derive(Clone, Copy)]
pub struct Label {
    pub cost: f64,
    pub rate: f32,
    pub exit: Exit,
}

const UNREACHED: Label = Label { cost: f64::INFINITY, rate: 1.0, exit: Exit::Source };

/// How far the search has got in one tile.
#[derive(Clone, Copy)]
struct Progress {
    /// The index of its first label, or `NONE` until a square of it is offered a way.
    labels: u32,
    settled: u64,
}

#[derive(Default)]
pub struct Priced {
    pub links: Links,
    /// For each tile.
    progress: Vec<Progress>,
    /// The tiles that have labels.
    touched: Vec<u32>,
    labels: Vec<Label>,
    /// The bits of a cost sort as it does. Ties go by the order of arrival, since the numbers of nodes depend on
    /// earlier fields.
    queue: BinaryHeap<Reverse<(u64, u32, Node)>>,
    arrivals: u32,
    diagonal: f64,
    /// A bit for each direction that moves may take.
    directions: u8,
    limit: f64,
    pub is_limited: bool,
}

impl Priced {
    pub fn clear(&mut self) {
        for tile in self.touched.drain(..) {
            self.progress[tile as usize] = Progress { labels: NONE, settled: 0 };
        }
        self.labels.clear();
        self.queue.clear();
        self.arrivals = 0;
        self.is_limited = false;
    }

    /// `limit` is in costs.
    pub fn begin(&mut self, request: &FieldRequest, limit: f64) {
        self.diagonal = if request.metric == Metric::Metres { DIAGONAL } else { STRAIGHT }.into();
        self.directions = if request.diagonals { u8::MAX } else { (1 << STRAIGHT_DIRECTIONS) - 1 };
        self.limit = limit;
    }

    pub fn add_source(&mut self, tiles: &Tiles, space: &OpenSpace, node: Node) {
        let index = self.index(tiles, space, node);
        self.offer(node, index, 0.0, Exit::Source);
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        self.progress.get(tile as usize).is_some_and(|progress| progress.labels != NONE)
    }

    pub fn squares(&self) -> usize {
        self.touched.iter().map(|&tile| self.progress[tile as usize].settled.count_ones() as usize).sum()
    }

    /// `None` until the square is settled.
    pub fn at(&self, node: Node) -> Option<Label> {
        let progress = self.progress.get(tile_of(node) as usize)?;
        let is_settled = progress.settled >> square_of(node) & 1 != 0;
        is_settled.then(|| self.labels[progress.labels as usize + square_of(node)])
    }

    /// The hop by which the cheapest way leaves a square.
    pub fn hop_from(&self, node: Node) -> Option<&Hop> {
        if let Exit::Link(link) = self.at(node)?.exit { Some(self.links.hop(link)) } else { None }
    }

    /// What a move between squares with these rates costs.
    #[inline]
    pub fn move_cost(&self, direction: usize, rates: [f32; 2]) -> f64 {
        let length = if direction < STRAIGHT_DIRECTIONS { STRAIGHT.into() } else { self.diagonal };
        length * (f64::from(rates[0]) + f64::from(rates[1])) / 2.0
    }

    /// Settles up to `budget` squares. True when all within the limit are settled.
    pub fn advance(&mut self, tiles: &mut Tiles, space: &OpenSpace, mut budget: u64) -> bool {
        while budget > 0
            && let Some(Reverse((_, _, node))) = self.queue.pop()
        {
            budget -= u64::from(self.settle(tiles, space, node));
        }
        self.queue.is_empty()
    }

    /// False if a cheaper way has settled the square already.
    fn settle(&mut self, tiles: &mut Tiles, space: &OpenSpace, node: Node) -> bool {
        let (tile, square) = (tile_of(node), square_of(node));
        let Progress { labels, settled } = self.progress[tile as usize];
        if settled >> square & 1 != 0 {
            return false;
        }
        self.progress[tile as usize].settled |= 1 << square;
        if settled == 0 {
            self.links.add_leaps_near(tiles, space, tile);
        }
        if !tiles.is_built(tile) {
            tiles.build(space, tile);
        }
        let here = self.labels[labels as usize + square];
        let mut chain = Some(tiles.moves(tile));
        while let Some(moves) = chain {
            for direction in set_bits((moves.by_square[square] & self.directions).into()) {
                let [place, end] = ENDS[square][direction];
                let next = node_at(moves.targets[usize::from(place)], end.into());
                let index = self.index(tiles, space, next);
                let cost = here.cost + self.move_cost(direction, [here.rate, self.labels[index].rate]);
                self.offer(next, index, cost, Exit::Move(OPPOSITE[direction] as u8));
            }
            chain = tiles.after(moves);
        }
        let mut number = self.links.first_at(node);
        while let Some(link) = self.links.get(number) {
            let index = self.index(tiles, space, link.far);
            self.offer(link.far, index, here.cost + link.cost, Exit::Link(number));
            number = link.next;
        }
        true
    }

    #[inline]
    fn offer(&mut self, node: Node, index: usize, cost: f64, exit: Exit) {
        let label = &mut self.labels[index];
        if cost >= label.cost {
            return;
        }
        if cost > self.limit {
            self.is_limited = true;
            return;
        }
        *label = Label { cost, exit, ..*label };
        self.queue.push(Reverse((cost.to_bits(), self.arrivals, node)));
        self.arrivals = self.arrivals.wrapping_add(1);
    }

    /// The index of a node's label. Its tile gets labels if it has none.
    #[inline]
    fn index(&mut self, tiles: &Tiles, space: &OpenSpace, node: Node) -> usize {
        if !self.has_reached(tile_of(node)) {
            self.add_labels(tiles, space, tile_of(node));
        }
        self.progress[tile_of(node) as usize].labels as usize + square_of(node)
    }

    #[cold]
    fn add_labels(&mut self, tiles: &Tiles, space: &OpenSpace, tile: u32) {
        self.progress.resize(tiles.len().max(self.progress.len()), Progress { labels: NONE, settled: 0 });
        self.progress[tile as usize].labels = self.labels.len() as u32;
        self.touched.push(tile);
        let mut labels = [UNREACHED; TILE_SQUARES];
        if let Some(gait) = space.gait().filter(|_| space.is_painted()) {
            fill_rates(space, gait, tiles.voxels(tile), &mut labels);
        }
        self.labels.extend(labels);
    }
}

/// Gives each square of the tile of these voxels the rate at its centre.
fn fill_rates(space: &OpenSpace, gait: &Gait, tile: Span, labels: &mut [Label; TILE_SQUARES]) {
    let width = IVec2::splat(gait.square);
    // The first square of the tile whose centre is at or past a column.
    let square_from = |column: IVec2| (column - tile.min.xz() - width / 2 + width - 1).div_euclid(width);
    for cell in space.cells_in(tile).filter(|cell| !cell.contents.gates.is_empty()) {
        cell.for_each_overlapping(tile, |free| {
            let is_own_floor = (tile.min.y..tile.max.y).contains(&base_of(gait, free.span));
            if !is_own_floor || !space.is_open(&cell, free.piece) {
                return;
            }
            let (rate, part) = (space.rate_in(&cell, free.piece), free.span.intersection(tile));
            let [min, max] = [part.min.xz(), part.max.xz()].map(square_from);
            for z in min.y..max.y {
                for x in min.x..max.x {
                    labels[(x + 8 * z) as usize].rate = rate;
                }
            }
        });
    }
}
