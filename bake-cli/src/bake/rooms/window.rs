//! A block and a margin around it, as rows of bits.

use std::ops::{BitAnd, BitOr, Not, Range, Shl, Shr};

use glam::IVec3;
use navbake_runtime::internals::{BLOCK, Bricks, Rows, Span, WHOLE_BLOCK};

/// A row of a window: `u64` for margins up to 16 voxels, `u128` beyond.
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

/// Coordinates are relative to the block.
#[derive(Default)]
pub struct Window<R> {
    /// The margin, rounded up to whole bricks.
    pad: i32,
    side: usize,
    rows: Vec<R>,
}

impl<R: Row> Window<R> {
    /// Empties it, and gives it a margin of at least `margin`.
    #[inline(always)]
    pub fn reset(&mut self, margin: i32) {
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
    pub fn fill(&mut self, span: Span) {
        let mask = !R::default() >> (R::BITS - span.size().x) << (span.min.x + self.pad);
        for z in span.min.z..span.max.z {
            let start = self.index(span.min.y, z);
            self.rows[start..start + span.size().y as usize].iter_mut().for_each(|row| *row = *row | mask);
        }
    }

    /// Clears the voxels of the block at `offset`.
    #[inline(always)]
    pub fn clear_bricks(&mut self, offset: IVec3, bricks: Bricks) {
        for (corner, brick) in
            bricks.among(Bricks::mask_of(WHOLE_BLOCK.grown(self.pad).moved(-offset * BLOCK)))
        {
            let corner = corner + offset * BLOCK;
            for (z, word) in (corner.z..).zip(brick) {
                let (start, bytes) = (self.index(corner.y, z), word.to_le_bytes());
                for (row, byte) in self.rows[start..start + 8].iter_mut().zip(bytes) {
                    *row = *row & !(R::from(byte.into()) << (corner.x + self.pad));
                }
            }
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, &other)| *row = *row & !other);
    }

    /// The block in the middle.
    #[inline(always)]
    pub fn block(&self) -> Rows {
        let mut block = Rows::EMPTY;
        for (z, slice) in (0..).zip(&mut block.0) {
            let rows = &self.rows[self.index(0, z)..][..32];
            slice.iter_mut().zip(rows).for_each(|(word, &row)| *word = (row >> self.pad).low_word());
        }
        block
    }

    /// The voxels of the block that are reached by going up to `steps` along x, then y, then z, in `open`.
    #[inline(always)]
    pub fn swept(&self, open: &Self, steps: i32, sweep: &mut Sweep) -> Rows {
        let (margin, jumps) = (steps as usize, jumps(steps));
        let width = BLOCK as usize + 2 * margin;
        sweep.reached.resize(width * 32, 0);
        sweep.open.resize(width * 32, 0);
        // One slice of the middle column, along y.
        let (mut reached, mut passable) = ([0; 96], [0; 96]);
        for (slice, z) in (-steps..BLOCK + steps).enumerate() {
            let rows = self.index(-steps, z)..self.index(-steps, z) + width;
            let sources = self.rows[rows.clone()].iter().zip(&open.rows[rows]);
            for ((reached, passable), (&own, &open)) in reached.iter_mut().zip(&mut passable).zip(sources) {
                (*reached, *passable) =
                    ((spread(own, open, jumps) >> self.pad).low_word(), (open >> self.pad).low_word());
            }
            sweep.reached[32 * slice..][..32]
                .copy_from_slice(&gather(&reached, &passable, margin, 1, margin));
            sweep.open[32 * slice..][..32].copy_from_slice(&passable[margin..][..32]);
        }
        let mut block = Rows::EMPTY;
        for (z, slice) in block.0.iter_mut().enumerate() {
            *slice = gather(&sweep.reached, &sweep.open, 32 * (z + margin), 32, margin);
        }
        block
    }

    /// Grows by one voxel along x, then y, then z, into `open`, which loses what is taken.
    ///
    /// Only the voxels within `margin` of the block are kept right.
    #[inline(always)]
    pub fn grow_into(&mut self, open: &mut Self, spare: &mut Vec<R>, margin: i32) {
        let margin = margin.min(self.pad);
        let rows: Range<usize> = self.index(-self.pad, -margin)..self.index(-self.pad, BLOCK + margin);
        for (own, open) in self.rows[rows.clone()].iter_mut().zip(&mut open.rows[rows.clone()]) {
            let taken = (*own << 1 | *own >> 1) & *open;
            (*own, *open) = (*own | taken, *open & !taken);
        }
        for stride in [1, self.side] {
            spare.clear();
            spare.extend_from_slice(&self.rows[rows.start - stride..rows.end + stride]);
            let beside = spare.iter().zip(&spare[2 * stride..]);
            for ((own, open), (&before, &after)) in
                self.rows[rows.clone()].iter_mut().zip(&mut open.rows[rows.clone()]).zip(beside)
            {
                let taken = (before | after) & *open;
                (*own, *open) = (*own | taken, *open & !taken);
            }
        }
    }
}

/// Jumps of 1, 2, 4 and so on, cut short so that they add up to `steps`. Any distance up to that is a sum
/// of some of them.
#[inline(always)]
fn jumps(steps: i32) -> [i32; 6] {
    std::array::from_fn(|index| (steps + 1 - (1 << index)).clamp(0, 1 << index))
}

/// Spreads bits up to `steps` places both ways, through the bits of `open`.
///
/// A jump lands only at the end of an open run as long as an uncut one. Nearer places need no last jump.
#[inline(always)]
fn spread<R: Row>(own: R, open: R, jumps: [i32; 6]) -> R {
    let ([mut up, mut down], [mut open_up, mut open_down]) = ([own; 2], [open; 2]);
    for (index, jump) in jumps.into_iter().enumerate().take(if R::BITS > 64 { 6 } else { 5 }) {
        (up, down) = (up | (up << jump & open_up), down | (down >> jump & open_down));
        (open_up, open_down) = (open_up & open_up << (1 << index), open_down & open_down >> (1 << index));
    }
    up | down
}

/// The middle column of a window, swept along x and y: 32 rows for each z.
#[derive(Default)]
pub struct Sweep {
    reached: Vec<u32>,
    open: Vec<u32>,
}

/// For the 32 rows from `first`: what is reached within `steps` strides of them, with all open on the way.
#[inline(always)]
fn gather(reached: &[u32], open: &[u32], first: usize, stride: usize, steps: usize) -> [u32; 32] {
    let mut gathered = [0; 32];
    for is_ahead in [false, true] {
        let mut is_clear = [u32::MAX; 32];
        for step in 0..=steps {
            let at = if is_ahead { first + step * stride } else { first - step * stride };
            let (reached, open) = (&reached[at..at + 32], &open[at..at + 32]);
            for row in 0..32 {
                is_clear[row] &= open[row];
                gathered[row] |= reached[row] & is_clear[row];
            }
        }
    }
    gathered
}
