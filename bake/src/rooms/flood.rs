//! A multi-source flood fill: the cores take turns to grow by a voxel, so they meet halfway through a doorway.
//!
//! ```text
//!   AA.#.BB      AAA#BBB      AAA#BBB
//!   AA...BB  ->  AAA.BBB  ->  AAAABBB     a tie goes to the core whose turn comes first
//!   AA.#.BB      AAA#BBB      AAA#BBB
//! ```
//!
//! It needs no queue. Each core is a bit mask, and a step is a few shifts and ORs over whole rows.

use std::ops::{BitAnd, BitOr, Not, Range, Shl, Shr};

use glam::IVec3;
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK, Bricks, Rows, Span, WHOLE_BLOCK};
use navbake_core::kernels::Zone;

/// The widest margin with which a row of the block still fits in a `u64`.
pub const NARROW_STEPS: i32 = 16;

/// The voxels along x of a [`Window`]: a `u64` for margins up to [`NARROW_STEPS`], and a `u128` beyond.
pub trait Row:
    Copy
    + Default
    + PartialEq
    + From<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<i32, Output = Self>
    + Shr<i32, Output = Self>
{
    const BITS: i32;
    fn low_word(self) -> u32;
}

impl Row for u64 {
    const BITS: i32 = 64;
    #[inline(always)]
    fn low_word(self) -> u32 {
        self as u32
    }
}

impl Row for u128 {
    const BITS: i32 = 128;
    #[inline(always)]
    fn low_word(self) -> u32 {
        self as u32
    }
}

#[derive(Default)]
pub struct FloodFill<R> {
    /// What is neither a wall nor filled yet.
    open: Window<R>,
    /// What each core has filled.
    filled: Vec<Window<R>>,
    /// A copy of rows from before a step.
    spare: Vec<R>,
}

impl<R: Row> FloodFill<R> {
    /// Sets each zone to what its core fills of the block. Coordinates are relative to the block.
    pub fn run<'a>(
        &mut self,
        steps: i32,
        within: Span,
        walls: impl Iterator<Item = (IVec3, Bricks<'a>)>,
        cores: impl Iterator<Item = impl Iterator<Item = Span>>,
        zones: &mut [Zone],
    ) {
        self.filled.resize_with(self.filled.len().max(zones.len()), Window::default);
        let (open, filled) = (&mut self.open, &mut self.filled[..zones.len()]);
        vectorized(
            #[inline(always)]
            || {
                open.reset(steps);
                open.fill(within);
                for (offset, bricks) in walls {
                    open.clear_bricks(offset, bricks);
                }
                for (own, boxes) in filled.iter_mut().zip(cores) {
                    own.reset(steps);
                    for span in boxes {
                        own.fill(span);
                    }
                    open.subtract(own);
                }
                // With fewer steps left, less of the margin can still affect the block.
                for steps_left in (1..=steps).rev() {
                    for own in &mut *filled {
                        own.grow_into(open, &mut self.spare, steps_left);
                    }
                }
                for (zone, own) in zones.iter_mut().zip(filled) {
                    zone.rows = own.block();
                }
            },
        );
    }
}

/// A block and a margin around it, as rows of bits.
#[derive(Default)]
struct Window<R> {
    /// The margin, rounded up to whole bricks.
    pad: i32,
    /// The number of rows in one slice along z.
    side: usize,
    rows: Vec<R>,
}

impl<R: Row> Window<R> {
    /// Empties it, and gives it a margin of at least `margin`.
    #[inline(always)]
    fn reset(&mut self, margin: i32) {
        self.pad = (margin + 7) & !7;
        // Empty rows after each slice keep growth from wrapping into the next.
        self.side = (BLOCK + 2 * self.pad + 4) as usize;
        self.rows.clear();
        // A slice to spare at each end lets every row look at its neighbours.
        self.rows.resize(self.side * (self.side - 2), R::default());
    }

    #[inline(always)]
    fn index(&self, y: i32, z: i32) -> usize {
        (z + self.pad + 1) as usize * self.side + (y + self.pad) as usize
    }

    /// Sets the voxels of a span that lies in the window and is not empty.
    #[inline(always)]
    fn fill(&mut self, span: Span) {
        let mask = !R::default() >> (R::BITS - span.size().x) << (span.min.x + self.pad);
        for z in span.min.z..span.max.z {
            let start = self.index(span.min.y, z);
            for row in &mut self.rows[start..start + span.size().y as usize] {
                *row = *row | mask;
            }
        }
    }

    /// Clears the voxels of the block at `offset`.
    #[inline(always)]
    fn clear_bricks(&mut self, offset: IVec3, bricks: Bricks) {
        let window = WHOLE_BLOCK.grown(self.pad).moved(-offset * BLOCK);
        bricks.for_each_in(
            window,
            #[inline(always)]
            |corner, brick| {
                let corner = corner + offset * BLOCK;
                // A brick has a word for each z, and in that a byte for each y.
                for (z, word) in (corner.z..).zip(brick) {
                    let (start, bytes) = (self.index(corner.y, z), word.to_le_bytes());
                    for (row, byte) in self.rows[start..start + 8].iter_mut().zip(bytes) {
                        *row = *row & !(R::from(byte.into()) << (corner.x + self.pad));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn subtract(&mut self, other: &Self) {
        for (row, &other) in self.rows.iter_mut().zip(&other.rows) {
            *row = *row & !other;
        }
    }

    /// The block in the middle.
    #[inline(always)]
    fn block(&self) -> Rows {
        let mut block = Rows::EMPTY;
        for (z, slice) in (0..).zip(&mut block.0) {
            let rows = &self.rows[self.index(0, z)..][..32];
            for (word, &row) in slice.iter_mut().zip(rows) {
                *word = (row >> self.pad).low_word();
            }
        }
        block
    }

    /// Grows by one voxel along x, then y, then z, into `open`, which loses what is taken.
    ///
    /// Only the voxels within `margin` of the block are kept right.
    #[inline(always)]
    fn grow_into(&mut self, open: &mut Self, spare: &mut Vec<R>, margin: i32) {
        let margin = margin.min(self.pad);
        let rows: Range<usize> = self.index(-self.pad, -margin)..self.index(-self.pad, BLOCK + margin);
        for (own, open) in self.rows[rows.clone()].iter_mut().zip(&mut open.rows[rows.clone()]) {
            let taken = (*own << 1 | *own >> 1) & *open;
            *own = *own | taken;
            *open = *open & !taken;
        }
        // The next row along y is 1 further in memory, and the next along z a slice further.
        for stride in [1, self.side] {
            spare.clear();
            spare.extend_from_slice(&self.rows[rows.start - stride..rows.end + stride]);
            let beside = spare.iter().zip(&spare[2 * stride..]);
            for ((own, open), (&before, &after)) in
                self.rows[rows.clone()].iter_mut().zip(&mut open.rows[rows.clone()]).zip(beside)
            {
                let taken = (before | after) & *open;
                *own = *own | taken;
                *open = *open & !taken;
            }
        }
    }
}
