//! Distance fields on a 2D grid with the `pathfinding` crate.
//!
//! A move goes to one of 8 neighbours and cuts no corner.

use std::cell::Cell;

use pathfinding::directed::bfs::bfs_reach;
use pathfinding::directed::dijkstra;

use super::set_bits;

const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const STRAIGHT: u32 = 100_000;
const DIAGONAL: u32 = 141_421;
const COSTS: [u32; 8] = [STRAIGHT, STRAIGHT, STRAIGHT, STRAIGHT, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];

/// A grid whose legal moves are worked out beforehand, so that a search reads one byte a cell.
pub struct FlatGrid {
    width: u32,
    /// A bit for each of `DIRECTIONS`.
    moves: Vec<u8>,
    offsets: [i32; 8],
}

/// What a search covered.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    /// The cells given a distance, the source included.
    pub cells: usize,
    /// In steps for a breadth-first search, in cell widths for Dijkstra's.
    pub greatest_distance: f64,
}

impl FlatGrid {
    /// `blocked` holds the rows one after another.
    pub fn new(width: u32, height: u32, blocked: &[bool]) -> Self {
        assert_eq!(blocked.len(), width as usize * height as usize);
        let (columns, rows) = (width as i32, height as i32);
        let is_free = |x, y| {
            (0..columns).contains(&x) && (0..rows).contains(&y) && !blocked[(y * columns + x) as usize]
        };
        let moves_from = |cell: i32| {
            let (x, y) = (cell % columns, cell / columns);
            let is_legal = |[dx, dy]: [i32; 2]| {
                is_free(x, y) && is_free(x + dx, y) && is_free(x, y + dy) && is_free(x + dx, y + dy)
            };
            (0..8).map(|bit| u8::from(is_legal(DIRECTIONS[bit])) << bit).sum()
        };
        let moves = (0..columns * rows).map(moves_from).collect();
        Self { width, moves, offsets: DIRECTIONS.map(|[dx, dy]| dy * columns + dx) }
    }

    /// Finds the steps to every cell within `limit` of `[x, y]`, or to all that can be reached.
    pub fn breadth_first(&self, from: [u32; 2], limit: Option<u32>) -> Reach {
        // Cells come out a layer at a time, so counting layers gives their distances with no second table.
        let steps = Cell::new(0);
        let mut search = bfs_reach(self.cell(from), |&cell| {
            let moves = if Some(steps.get()) == limit { 0 } else { self.moves[cell as usize] };
            set_bits(moves.into()).map(move |direction| cell.wrapping_add_signed(self.offsets[direction]))
        });
        let mut cells = 0;
        loop {
            let layer = search.remaining_nodes_low_bound();
            cells += search.by_ref().take(layer).count();
            if search.remaining_nodes_low_bound() == 0 {
                return Reach { cells, greatest_distance: steps.get().into() };
            }
            steps.set(steps.get() + 1);
        }
    }

    /// Finds the length of the shortest way from `[x, y]` to every cell that can be reached.
    pub fn dijkstra_all(&self, from: [u32; 2]) -> Reach {
        let others = dijkstra::dijkstra_all(&self.cell(from), |&cell| {
            set_bits(self.moves[cell as usize].into())
                .map(move |direction| (cell.wrapping_add_signed(self.offsets[direction]), COSTS[direction]))
        });
        let greatest_cost = others.values().map(|&(_, cost)| cost).max().unwrap_or(0);
        Reach { cells: others.len() + 1, greatest_distance: f64::from(greatest_cost) / f64::from(STRAIGHT) }
    }

    fn cell(&self, [x, y]: [u32; 2]) -> u32 {
        y * self.width + x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_bounds_a_square() {
        let grid = FlatGrid::new(9, 9, &[false; 81]);
        assert_eq!(grid.breadth_first([4, 4], Some(2)), Reach { cells: 25, greatest_distance: 2.0 });
        assert_eq!(grid.dijkstra_all([4, 4]), Reach { cells: 81, greatest_distance: 5.65684 });
    }

    #[test]
    fn no_corner_is_cut() {
        let ring = FlatGrid::new(3, 3, &std::array::from_fn::<_, 9, _>(|cell| cell == 4));
        assert_eq!(ring.breadth_first([0, 0], None), Reach { cells: 8, greatest_distance: 4.0 });
        assert_eq!(ring.dijkstra_all([0, 0]), Reach { cells: 8, greatest_distance: 4.0 });
    }
}
