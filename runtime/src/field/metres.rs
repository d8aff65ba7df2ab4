//! Dijkstra's search over cells, with buckets for a queue (Dial, "Algorithm 360", 1969).
//!
//! A bucket is as wide as the shortest move, so its cells cannot improve each other and need no order.

use navbake_core::cpu::vectorized;
use navbake_core::grid::set_bits;

use super::tiles::{ENDS, Moves, Node, Tiles};
use crate::space::OpenSpace;

/// Their ratio is within 4 parts in 10 million of √2.
pub const STRAIGHT: u32 = 985;
pub const DIAGONAL: u32 = 1393;
const COSTS: [u32; 8] = [STRAIGHT, STRAIGHT, STRAIGHT, STRAIGHT, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];
/// Adding a move to this cannot overflow.
pub const MAX_COST: u32 = u32::MAX - 4 * DIAGONAL;

#[derive(Default)]
pub struct Metres {
    /// For each node. `u32::MAX` until it is reached.
    costs: Vec<u32>,
    /// For each tile, the cells whose cost is final.
    settled: Vec<u64>,
    /// The tiles that have any.
    touched: Vec<u32>,
    /// A move ends at most two buckets on. The first is the one being emptied.
    buckets: [Vec<Node>; 3],
    /// The least cost of the first bucket.
    floor: u32,
    is_limited: bool,
}

impl Metres {
    pub fn clear(&mut self) {
        for tile in self.touched.drain(..).map(|tile| tile as usize) {
            self.settled[tile] = 0;
            self.costs[tile << 6..][..64].fill(u32::MAX);
        }
        for bucket in &mut self.buckets {
            bucket.drain(..).for_each(|node| self.costs[node as usize] = u32::MAX);
        }
        (self.floor, self.is_limited) = (0, false);
    }

    pub fn add_source(&mut self, tiles: &Tiles, node: Node) {
        self.cover(tiles);
        self.costs[node as usize] = 0;
        self.buckets[0].push(node);
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        let costs = self.costs.get((tile as usize) << 6..).unwrap_or_default();
        costs.iter().take(64).any(|&cost| cost != u32::MAX)
    }

    /// Whether cells were left that might have spread.
    pub fn has_frontier(&self) -> bool {
        self.is_limited
    }

    pub fn cells(&self) -> usize {
        self.touched.iter().map(|&tile| self.settled[tile as usize].count_ones() as usize).sum()
    }

    #[inline]
    pub fn at(&self, node: Node) -> Option<u32> {
        (self.settled.get(node as usize >> 6)? >> (node & 63) & 1 != 0).then(|| self.costs[node as usize])
    }

    /// Settles up to `budget` cells. True when all that cost at most `limit` are settled.
    pub fn advance(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        diagonals: bool,
        limit: u32,
        mut budget: u64,
    ) -> bool {
        let directions = if diagonals { 0xff } else { 0x0f };
        vectorized(
            #[inline(always)]
            || loop {
                while budget > 0
                    && let Some(node) = self.buckets[0].pop()
                {
                    budget -= u64::from(self.settle(tiles, space, node, directions, limit));
                }
                if !self.buckets[0].is_empty() {
                    return false;
                }
                if self.buckets.iter().all(Vec::is_empty) {
                    return true;
                }
                self.turn();
            },
        )
    }

    /// Copies, so that each bucket keeps its role and one warm run sizes them all for the next.
    #[inline(always)]
    fn turn(&mut self) {
        let [first, second, third] = &mut self.buckets;
        first.append(second);
        second.append(third);
        self.floor += STRAIGHT;
    }

    /// False if a shorter way has settled the cell already.
    #[inline(always)]
    fn settle(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        node: Node,
        directions: u8,
        limit: u32,
    ) -> bool {
        let (tile, cell) = (node >> 6, node as usize & 63);
        let before = self.settled[tile as usize];
        if before >> cell & 1 != 0 {
            return false;
        }
        self.settled[tile as usize] |= 1 << cell;
        if before == 0 {
            self.touched.push(tile);
        }
        if !tiles.is_built(tile) {
            tiles.build(space, tile);
            self.cover(tiles);
        }
        let (cost, mut moves) = (self.costs[node as usize], Some(tiles.moves(tile)));
        while let Some(some) = moves {
            self.relax(some, cell, cost, some.by_cell[cell] & directions, limit);
            moves = tiles.after(some);
        }
        true
    }

    #[inline(always)]
    fn relax(&mut self, moves: &Moves, cell: usize, cost: u32, directions: u8, limit: u32) {
        let (mut nodes, mut improved) = ([0; 8], 0u8);
        for (direction, [place, end]) in ENDS[cell].into_iter().enumerate() {
            nodes[direction] = moves.targets[usize::from(place)] << 6 | u32::from(end);
            improved |=
                u8::from(cost + COSTS[direction] < self.costs[nodes[direction] as usize]) << direction;
        }
        for direction in set_bits((improved & directions).into()) {
            let (node, cost) = (nodes[direction], cost + COSTS[direction]);
            if cost > limit {
                self.is_limited = true;
                continue;
            }
            self.costs[node as usize] = cost;
            self.buckets[1 + usize::from(cost >= self.floor + 2 * STRAIGHT)].push(node);
        }
    }

    fn cover(&mut self, tiles: &Tiles) {
        let count = tiles.len().max(self.settled.len());
        self.settled.resize(count, 0);
        self.costs.resize(count << 6, u32::MAX);
    }
}
