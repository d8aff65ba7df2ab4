//! Grows solid voxels by an agent's radius: a binary dilation by a [`Ball`].
//!
//! 1. The solids in and around the block are copied into three buffers of rows, side by side along x.
//! 2. Each slice along z is dilated by the ball's brush, and along x by every half-width.
//! 3. Strokes of those build up the slice's dilation by each disc, from the smallest to the largest. Each goes
//!    into the two slices of the result that are that disc's distance away.
//!
//! Walls and floors run on unchanged from slice to slice. Such a run is dilated just once, as if from its ends.
//!
//! ```text
//!             BEFORE     MIDDLE     AFTER
//!           +----------+----------+----------+
//!   pad     |          |          |          |     y, z
//!           |          +----------+          |      ^
//!   32 rows |          |  block   |          |      |
//!           |          +----------+          |      +--> x
//!   pad     |          |          |          |
//!           +----------+----------+----------+
//!             32 bits    32 bits    32 bits
//! ```
//!
//! Each buffer is a square of `side` by `side` rows, with the row (y, z) at index `SPARE` + z * `side` + y.

use std::ops::Range;

use glam::IVec3;

use super::ball::Ball;
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick, changes_along_z};

const BEFORE: usize = 0;
const MIDDLE: usize = 1;
const AFTER: usize = 2;
/// Up to this padding, only the high half of a row of `BEFORE` matters and only the low half of a row of
/// `AFTER`. One buffer then holds both, which saves a third of the work.
const MAX_SHARED_PAD: usize = 16;
/// The empty rows at each end of a buffer, which let the brush pass over its edge.
const SPARE: usize = 8;

/// The solids in and around one block. Reused from block to block.
#[derive(Default)]
pub struct Surroundings {
    /// The voxels that matter, relative to the block.
    window: Span,
    /// The voxels kept on each side of the block in y and z: the radius, rounded up to whole bricks.
    pad: usize,
    /// Indexed by `BEFORE`, `MIDDLE` and [`Self::after`].
    buffers: [RowBuffer; 3],
    /// One slice of each buffer, dilated by the brush.
    brushed: RowBuffer,
    /// The middle one of those, dilated along x by each half-width.
    widened: RowBuffer,
    /// A bit for each slice that may differ from the one before.
    changes: u128,
    /// The latest result.
    grown: Option<Box<Rows>>,
}

impl Surroundings {
    /// The voxels of a block that solids take from an agent, unless none is near. Each solid comes with the offset of
    /// its block, from -1 to 1 on each axis.
    pub fn grown<'a>(
        &mut self,
        solids: impl Iterator<Item = (IVec3, Bricks<'a>)>,
        ball: &Ball,
    ) -> Option<&Rows> {
        self.reset(ball);
        solids.for_each(|(offset, bricks)| self.add(offset, bricks));
        if self.changes == 0 {
            return None;
        }
        let mut grown = self.grown.take().unwrap_or_else(|| Box::new(Rows::EMPTY));
        *grown = Rows::EMPTY;
        self.grow(ball, &mut grown);
        Some(self.grown.insert(grown))
    }

    #[inline(always)]
    fn side(&self) -> usize {
        BLOCK as usize + 2 * self.pad
    }

    /// The buffer that holds the blocks after this one in x.
    #[inline(always)]
    fn after(&self) -> usize {
        if self.pad <= MAX_SHARED_PAD { BEFORE } else { AFTER }
    }

    #[inline(always)]
    fn buffers_in_use(&self) -> usize {
        self.after().max(MIDDLE) + 1
    }

    /// The indices of the rows of some slices.
    #[inline(always)]
    fn rows(&self, slices: &Range<usize>) -> Range<usize> {
        SPARE + slices.start * self.side()..SPARE + slices.end * self.side()
    }

    fn reset(&mut self, ball: &Ball) {
        if self.changes != 0 {
            let used = self.rows(&self.used());
            let count = self.buffers_in_use();
            for buffer in &mut self.buffers[..count] {
                buffer[used.clone()].fill(0);
            }
        }
        self.window = WHOLE_BLOCK.grown(ball.half_width());
        self.pad = (ball.half_width() as usize).next_multiple_of(8);
        let area = self.side().pow(2) + 2 * SPARE;
        for buffer in &mut self.buffers {
            buffer.resize(area);
        }
        self.widened.resize(self.side() * ball.discs.len());
        self.brushed.resize(3 * self.side());
        self.changes = 0;
    }

    fn add(&mut self, offset: IVec3, bricks: Bricks) {
        let (side, near) = (self.side(), self.window.moved(-offset * BLOCK));
        let origin = offset * BLOCK + self.pad as i32;
        let buffer = [BEFORE, MIDDLE, self.after()][(offset.x + 1) as usize];
        let buffer = &mut self.buffers[buffer][SPARE..];
        self.changes |= vectorized(
            #[inline(always)]
            || {
                let mut changes = 0u64;
                bricks.for_each_in(
                    near,
                    #[inline(always)]
                    |corner, brick| {
                        let (y, z) = ((origin.y + corner.y) as usize, (origin.z + corner.z) as usize);
                        add_brick(&mut buffer[z * side + y..], side, brick, corner.x);
                        changes |= u64::from(changes_along_z(brick)) << corner.z;
                    },
                );
                // The block before this one starts up to a block before the buffers do.
                if origin.z < 0 { u128::from(changes >> -origin.z) } else { u128::from(changes) << origin.z }
            },
        );
    }

    /// The slices of the buffers that hold anything. The others are neither read nor cleared.
    #[inline(always)]
    fn used(&self) -> Range<usize> {
        self.changes.trailing_zeros() as usize..self.changes.checked_ilog2().unwrap_or(0) as usize
    }

    fn grow(&mut self, ball: &Ball, grown: &mut Rows) {
        vectorized(
            #[inline(always)]
            || {
                let reach = ball.half_width() as usize;
                let mut first = self.used().start.max(self.pad - reach);
                let end = self.used().end.min(self.pad + 32 + reach);
                while first < end {
                    let mut last = first;
                    while last + 1 < end
                        && (self.changes >> (last + 1) & 1 == 0 || self.are_alike(last, last + 1))
                    {
                        last += 1;
                    }
                    if !self.is_empty(first) {
                        self.grow_run(ball, first, last, grown);
                    }
                    first = last + 1;
                }
            },
        );
    }

    #[inline(always)]
    fn slice(&self, buffer: usize, z: usize) -> &[u32] {
        &self.buffers[buffer][self.rows(&(z..z + 1))]
    }

    #[inline(always)]
    fn are_alike(&self, a: usize, b: usize) -> bool {
        (0..self.buffers_in_use()).all(|buffer| self.slice(buffer, a) == self.slice(buffer, b))
    }

    #[inline(always)]
    fn is_empty(&self, z: usize) -> bool {
        static EMPTY: [u32; 3 * BLOCK as usize] = [0; _];
        (0..self.buffers_in_use()).all(|buffer| EMPTY.starts_with(self.slice(buffer, z)))
    }

    /// Adds what the equal slices from `first` to `last` take.
    #[inline(always)]
    fn grow_run(&mut self, ball: &Ball, first: usize, last: usize, grown: &mut Rows) {
        let (side, pad) = (self.side(), self.pad as i32);
        let [low, high] = [first as i32 - pad, last as i32 - pad];
        let nearest = (low - (BLOCK - 1)).max(-high).max(0);
        self.widen(first, ball.brush() as usize, ball.discs[nearest as usize].half_width as usize);
        let widened = &self.widened[(pad - ball.half_width()) as usize..];
        let mut dilated = [0; 32];
        for distance in (nearest..=ball.half_width()).rev() {
            for &[width, y] in &ball.discs[distance as usize].strokes {
                let start = usize::from(width) * side + usize::from(y);
                add_rows(&mut dilated, &widened[start..start + 32]);
            }
            for z in [low - distance, high + distance] {
                if let Some(slice) = grown.0.get_mut(z as usize) {
                    add_rows(slice, &dilated);
                }
            }
        }
        for z in (low + 1).max(0)..high.min(BLOCK) {
            add_rows(&mut grown.0[z as usize], &dilated);
        }
    }

    /// Fills `widened` from slice `z`, up to a half-width.
    ///
    /// The brush spills from the edge of one slice into the next, but no stroke is centred on an edge.
    #[inline(always)]
    fn widen(&mut self, z: usize, brush: usize, widest: usize) {
        let (side, start) = (self.side(), SPARE + z * self.side());
        let buffers = [BEFORE, MIDDLE, self.after()].map(|buffer| &self.buffers[buffer]);
        for (buffer, brushed) in buffers.into_iter().zip(self.brushed.chunks_exact_mut(side)) {
            let rows = buffer[start - brush..].iter().zip(&buffer[start..]).zip(&buffer[start + brush..]);
            for (row, ((under, own), over)) in brushed.iter_mut().zip(rows) {
                *row = under | own | over;
            }
        }
        let (before, rest) = self.brushed.split_at(side);
        let (middle, after) = rest.split_at(side);
        let mut narrower = middle;
        for (width, widened) in (0..widest as u32 + 1).zip(self.widened.chunks_exact_mut(side)) {
            widen_rows(width, [before, middle, after], narrower, widened);
            narrower = widened;
        }
    }
}

/// Takes the dilation along x from one less than `width` to `width`.
#[inline(always)]
fn widen_rows(width: u32, [before, middle, after]: [&[u32]; 3], narrower: &[u32], widened: &mut [u32]) {
    if width == 0 {
        return widened.copy_from_slice(middle);
    }
    let sources = before.iter().zip(middle).zip(after).zip(narrower);
    for (row, (((before, middle), after), narrower)) in widened.iter_mut().zip(sources) {
        // A shift by 32 wraps to none, which adds nothing new.
        *row = narrower
            | middle.wrapping_shl(width)
            | middle.wrapping_shr(width)
            | before.wrapping_shr(32 - width)
            | after.wrapping_shl(32 - width);
    }
}

#[inline(always)]
fn add_rows(slice: &mut [u32; 32], rows: &[u32]) {
    let rows = &rows[..32];
    for y in 0..32 {
        slice[y] |= rows[y];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::OwnedBricks;

    #[test]
    fn a_voxel_is_taken_if_it_is_nearer_than_the_radius_to_a_solid() {
        let mut surroundings = Surroundings::default();
        let radii = [0.0, 0.7, 3.0, 7.5, 8.0, 12.0, 16.0, 16.5, 25.0, 32.0];
        for (seed, radius) in (0..60).zip(radii.into_iter().cycle()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let around = WHOLE_BLOCK.grown(radius as i32 + 2).intersection(WHOLE_BLOCK.grown(BLOCK));
            // Specks, and bars and plates that run on from slice to slice.
            let solids = Vec::from_iter((0..random.usize(1..6)).map(|_| {
                let min = IVec3::from([0, 1, 2].map(|axis| random.i32(around.min[axis]..around.max[axis])));
                let size = IVec3::from([(); 3].map(|()| if random.bool() { 1 } else { random.i32(1..50) }));
                Span::new(min, min + size).intersection(around)
            }));
            let mut stamps = Vec::new();
            for solid in &solids {
                let own = |block: IVec3| (block, OwnedBricks::pack(&Rows::of(solid.moved(-block * BLOCK))));
                stamps.extend(solid.blocks().points().map(own));
            }
            let placed = stamps.iter().map(|(block, bricks)| (*block, bricks.view()));
            let grown = surroundings.grown(placed, &Ball::new(radius).unwrap()).unwrap_or(&Rows::EMPTY);
            for voxel in WHOLE_BLOCK.points() {
                let is_near = |solid: &Span| {
                    let gap = (solid.min - voxel - 1).max(voxel - solid.max).max(IVec3::ZERO);
                    solid.contains(voxel) || gap.as_dvec3().length() < radius
                };
                assert_eq!(grown.get(voxel), solids.iter().any(is_near), "seed {seed}, {voxel}");
            }
        }
    }
}
