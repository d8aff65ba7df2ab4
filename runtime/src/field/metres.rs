//! A field in metres: Dijkstra's search over squares, with buckets for a queue (Dial, "Algorithm 360", 1969).
//!
//! A bucket is as wide as the shortest move, so its squares cannot improve each other and need no order.

use navbake_core::cpu::vectorized;
use navbake_core::grid::set_bits;

use super::tiles::{ENDS, Moves, Node, TILE_SQUARES, Tiles, node_at, square_of, tile_of};
use crate::space::OpenSpace;

/// The costs of the two kinds of move. Their ratio is within 4 parts in 10 million of √2.
pub const STRAIGHT: u32 = 985;
pub const DIAGONAL: u32 = 1393;
const COSTS: [u32; 8] = [STRAIGHT, STRAIGHT, STRAIGHT, STRAIGHT, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];
/// Adding a move to this cannot overflow.
pub const MAX_COST: u32 = u32::MAX - 4 * DIAGONAL;

// Masks with a bit for each of the directions.
const ALL_MOVES: u8 = 0xff;
const STRAIGHT_MOVES: u8 = 0x0f;

#[derive(Default)]
pub struct Metres {
    /// For each node. `u32::MAX` until it is reached.
    costs: Vec<u32>,
    /// For each tile, the squares whose cost is final.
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
            self.costs[tile * TILE_SQUARES..][..TILE_SQUARES].fill(u32::MAX);
        }
        for bucket in &mut self.buckets {
            for node in bucket.drain(..) {
                self.costs[node as usize] = u32::MAX;
            }
        }
        self.floor = 0;
        self.is_limited = false;
    }

    pub fn add_source(&mut self, tiles: &Tiles, node: Node) {
        self.cover(tiles);
        self.costs[node as usize] = 0;
        self.buckets[0].push(node);
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        let costs = self.costs.get(tile as usize * TILE_SQUARES..).unwrap_or_default();
        costs.iter().take(TILE_SQUARES).any(|&cost| cost != u32::MAX)
    }

    /// Whether squares were left that might have spread.
    pub fn has_frontier(&self) -> bool {
        self.is_limited
    }

    pub fn squares(&self) -> usize {
        self.touched.iter().map(|&tile| self.settled[tile as usize].count_ones() as usize).sum()
    }

    #[inline]
    pub fn at(&self, node: Node) -> Option<u32> {
        let is_settled = self.settled.get(tile_of(node) as usize)? >> square_of(node) & 1 != 0;
        is_settled.then(|| self.costs[node as usize])
    }

    /// Settles up to `budget` squares. True when all that cost at most `limit` are settled.
    pub fn advance(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        diagonals: bool,
        limit: u32,
        mut budget: u64,
    ) -> bool {
        let directions = if diagonals { ALL_MOVES } else { STRAIGHT_MOVES };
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
                self.next_bucket();
            },
        )
    }

    /// Moves each bucket's nodes one forward. If they were swapped instead, the buckets would change
    /// roles, and one run would not size them all for the next.
    #[inline(always)]
    fn next_bucket(&mut self) {
        let [first, second, third] = &mut self.buckets;
        first.append(second);
        second.append(third);
        self.floor += STRAIGHT;
    }

    /// False if a shorter way has settled the square already.
    #[inline(always)]
    fn settle(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        node: Node,
        directions: u8,
        limit: u32,
    ) -> bool {
        let tile = tile_of(node);
        let square = square_of(node);
        let before = self.settled[tile as usize];
        if before >> square & 1 != 0 {
            return false;
        }
        self.settled[tile as usize] |= 1 << square;
        if before == 0 {
            self.touched.push(tile);
        }
        if !tiles.is_built(tile) {
            tiles.build(space, tile);
            self.cover(tiles);
        }
        let cost = self.costs[node as usize];
        let mut chain = Some(tiles.moves(tile));
        while let Some(moves) = chain {
            self.relax(moves, square, cost, moves.by_square[square] & directions, limit);
            chain = tiles.after(moves);
        }
        true
    }

    /// Queues the neighbours in `directions` that are cheaper by way of this square.
    ///
    /// All eight are compared first, legal or not, which takes no branch.
    #[inline(always)]
    fn relax(&mut self, moves: &Moves, square: usize, cost: u32, directions: u8, limit: u32) {
        let mut nodes = [0; 8];
        let mut improved = 0u8;
        for (direction, [place, end]) in ENDS[square].into_iter().enumerate() {
            nodes[direction] = node_at(moves.targets[usize::from(place)], end.into());
            improved |=
                u8::from(cost + COSTS[direction] < self.costs[nodes[direction] as usize]) << direction;
        }
        for direction in set_bits((improved & directions).into()) {
            let node = nodes[direction];
            let cost = cost + COSTS[direction];
            if cost > limit {
                self.is_limited = true;
                continue;
            }
            self.costs[node as usize] = cost;
            self.buckets[1 + usize::from(cost >= self.floor + 2 * STRAIGHT)].push(node);
        }
    }

    /// Makes room for the tiles that have been added.
    fn cover(&mut self, tiles: &Tiles) {
        let count = tiles.len().max(self.settled.len());
        self.settled.resize(count, 0);
        self.costs.resize(count * TILE_SQUARES, u32::MAX);
    }
}
