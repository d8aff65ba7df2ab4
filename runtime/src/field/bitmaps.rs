//! Works out the moves of a tile from its boxes, many times faster than square by square.
//!
//! The tile and a border of one are 10 by 10 columns, so the floors at one height are the bits of one word. Two
//! columns side by side are *joined* if their bands overlap. A straight move takes one join, and a diagonal one all
//! four around its corner, so a direction is the AND of a few shifted copies.

use glam::{IVec2, IVec3};
use navbake_core::grid::Span;
use navbake_core::ground::Gait;

use crate::space::{OpenSpace, base_of};
use crate::walk::DIRECTIONS;

/// Bit x + 10 z, from the least corner of the border.
type Columns = u128;

const WIDTH: i32 = 10;
/// The first column of each row.
const ROW_STARTS: Columns = ((1 << (WIDTH * WIDTH)) - 1) / ((1 << WIDTH) - 1);
/// With more heights than this around it, a tile is done square by square.
const MOST_HEIGHTS: usize = 16;

/// The floors in and around a tile, of which no column has two.
pub struct Floors {
    /// The base of some bands, and their columns.
    heights: [(i32, Columns); MOST_HEIGHTS],
    count: usize,
    /// For each direction, the columns that can go that way.
    moves: [Columns; 8],
}

impl Floors {
    /// `None` unless squares are one voxel wide, and no column has two floors that a move from the tile could meet.
    pub fn around(space: &OpenSpace, tile: Span) -> Option<Self> {
        let gait = space.gait().filter(|gait| gait.square == 1)?;
        // A diagonal move is two steps.
        let margin = IVec3::ONE.with_y(2 * gait.base_of(gait.band - 1));
        let around = Span::new(tile.min - margin, tile.max + margin);
        let mut floors = Self { heights: [(0, 0); MOST_HEIGHTS], count: 0, moves: [0; 8] };
        let mut fits = true;
        for cell in around.blocks().points().filter_map(|block| space.ground_at(block)) {
            cell.for_each_overlapping(around, |free| {
                let base = base_of(gait, free.span);
                if base >= around.min.y && space.is_open(&cell, free.piece) {
                    fits &= floors.add(base, free.span.intersection(around).moved(-around.min));
                }
            });
        }
        (fits && floors.find_moves(gait)).then_some(floors)
    }

    /// False if there are too many heights.
    #[inline]
    fn add(&mut self, base: i32, Span { min, max }: Span) -> bool {
        let index = self.heights().iter().position(|&(own, _)| own == base).unwrap_or(self.count);
        let Some(height) = self.heights.get_mut(index) else { return false };
        let rows = ROW_STARTS & ((1 << (WIDTH * max.z)) - (1 << (WIDTH * min.z)));
        *height = (base, height.1 | ((rows << max.x) - (rows << min.x)));
        self.count = self.count.max(index + 1);
        true
    }

    fn heights(&self) -> &[(i32, Columns)] {
        &self.heights[..self.count]
    }

    pub fn bases(&self) -> impl Iterator<Item = i32> {
        self.heights().iter().map(|&(base, _)| base)
    }

    /// The columns whose base is among `count` heights from `low` up.
    fn between(&self, low: i32, count: i32) -> Columns {
        let within = self.heights().iter().filter(|(base, _)| (low..low + count).contains(base));
        within.fold(0, |all, (_, columns)| all | columns)
    }

    /// False if a column has two floors.
    fn find_moves(&mut self, gait: &Gait) -> bool {
        // The columns that are joined to the next along x, and along z.
        let (mut along_x, mut along_z, mut all) = (0, 0, 0);
        for &(base, columns) in self.heights() {
            if all & columns != 0 {
                return false;
            }
            all |= columns;
            let overlapping = self.between(base - gait.band + 1, 2 * gait.band - 1);
            along_x |= columns & overlapping >> 1;
            along_z |= columns & overlapping >> WIDTH;
        }
        let corners = along_x & along_x >> WIDTH & along_z & along_z >> 1;
        self.moves = DIRECTIONS.map(|way| {
            let joins = if way.y == 0 {
                along_x
            } else if way.x == 0 {
                along_z
            } else {
                corners
            };
            // A join is noted at the least of its columns.
            beside(joins, way.min(IVec2::ZERO))
        });
        true
    }

    /// For each direction, the tile's squares from which a move that way ends among as many heights from `low` up.
    pub fn moves(&self, tile: Span, low: i32) -> [u64; 8] {
        let [starts, ends] = [tile.min.y, low].map(|low| self.between(low, tile.size().y));
        std::array::from_fn(|way| without_border(starts & self.moves[way] & beside(ends, DIRECTIONS[way])))
    }
}

/// The columns whose neighbour at this offset is set.
#[inline(always)]
fn beside(columns: Columns, offset: IVec2) -> Columns {
    let shift = offset.x + WIDTH * offset.y;
    if shift < 0 { columns << -shift } else { columns >> shift }
}

#[inline(always)]
fn without_border(columns: Columns) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|row| (columns >> (WIDTH * (row as i32 + 1) + 1)) as u8))
}

/// Turns a mask of squares for each direction into a mask of directions for each square.
pub fn by_square(by_direction: &[u64; 8]) -> [u8; 64] {
    let mut squares = [0; 64];
    for (row, squares) in squares.chunks_exact_mut(8).enumerate() {
        let mut bits = u64::from_le_bytes(by_direction.map(|mask| (mask >> (8 * row)) as u8));
        // Transposes 8 by 8 bits, by swapping ever larger blocks across the diagonal.
        for (shift, mask) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)] {
            let differing = (bits ^ bits >> shift) & mask;
            bits ^= differing | differing << shift;
        }
        squares.copy_from_slice(&bits.to_le_bytes());
    }
    squares
}
