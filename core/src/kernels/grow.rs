//! Grows solid voxels by an agent's radius: a binary dilation by a [`Ball`].
//!
//! 1. The solids in and around the block are copied into three buffers of rows, side by side along x.
//! 2. They are dilated by the ball's brush of 3 by 3 rows.
//! 3. For each half-width in turn, the middle buffer is dilated along x by one more voxel. Each stroke of
//!    that half-width then ORs it into the result, moved by the stroke's y and z.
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
//! Each buffer is a square of `side` by `side` rows, with the row (y, z) at index z * `side` + y.

use std::ops::Range;

use glam::IVec3;

use super::ball::Ball;
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick};

const BEFORE: usize = 0;
const MIDDLE: usize = 1;
const AFTER: usize = 2;
/// Up to this padding, only the high half of a row of `BEFORE` matters and only the low half of a row of
/// `AFTER`. One buffer then holds both, which saves a third of the work.
const MAX_SHARED_PAD: usize = 16;

/// The solids in and around one block. Reused from block to block.
#[derive(Default)]
pub struct Surroundings {
    /// The voxels that matter, relative to the block.
    window: Span,
    /// The voxels kept on each side of the block in y and z: the radius, rounded up to whole bricks.
    pad: usize,
    /// Indexed by `BEFORE`, `MIDDLE` and [`Self::after`].
    buffers: [RowBuffer; 3],
    /// The middle buffer, dilated along x. Before that, it is scratch for the brush.
    widened: RowBuffer,
    /// The slices of the buffers that hold anything. The others are neither read nor cleared.
    used: Range<usize>,
    /// Where the strokes of one width start in `widened`, for the block's first slice.
    starts: Vec<u16>,
}

impl Surroundings {
    /// The voxels of a block that solids take from an agent. Each solid comes with the offset of its block,
    /// from -1 to 1 on each axis.
    pub fn grown<'a>(&mut self, solids: impl Iterator<Item = (IVec3, Bricks<'a>)>, ball: &Ball) -> Rows {
        let mut grown = Rows::EMPTY;
        self.reset(ball);
        for (offset, bricks) in solids {
            self.add(offset, bricks);
        }
        self.grow(ball, &mut grown);
        grown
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
        slices.start * self.side()..slices.end * self.side()
    }

    fn reset(&mut self, ball: &Ball) {
        let used = self.rows(&self.used);
        let count = self.buffers_in_use();
        for buffer in &mut self.buffers[..count] {
            buffer[used.clone()].fill(0);
        }
        self.window = WHOLE_BLOCK.grown(ball.half_width());
        self.pad = (ball.half_width() as usize).next_multiple_of(8);
        let area = self.side().pow(2);
        for buffer in &mut self.buffers {
            buffer.resize(area);
        }
        self.widened.resize(area);
        self.used = 0..0;
    }

    fn add(&mut self, offset: IVec3, bricks: Bricks) {
        let side = self.side();
        let origin = offset * BLOCK + self.pad as i32;
        let buffer = [BEFORE, MIDDLE, self.after()][(offset.x + 1) as usize];
        vectorized(
            #[inline(always)]
            || {
                let buffer = &mut self.buffers[buffer][..];
                for (corner, brick) in bricks.among(Bricks::mask_of(self.window.moved(-offset * BLOCK))) {
                    let (y, z) = ((origin.y + corner.y) as usize, (origin.z + corner.z) as usize);
                    add_brick(&mut buffer[z * side + y..], side, brick, corner.x);
                    let start = if self.used.is_empty() { z } else { self.used.start.min(z) };
                    self.used = start..self.used.end.max(z + 8);
                }
            },
        );
    }

    fn grow(&mut self, ball: &Ball, grown: &mut Rows) {
        if self.used.is_empty() {
            return;
        }
        vectorized(
            #[inline(always)]
            || {
                let [brush_y, brush_z] = ball.brush.map(|half_width| half_width as usize);
                // How far along z a stroke can be centred from the slice that it paints.
                let stroke_z = ball.half_width() as usize - brush_z;
                // The slices that hold anything after the brush, and that some stroke reads.
                let first = self.used.start.saturating_sub(brush_z).max(self.pad - stroke_z);
                let end = (self.used.end + brush_z).min(self.pad + 32 + stroke_z);
                let slices = first..end;
                if slices.is_empty() {
                    return;
                }
                if brush_y != 0 || brush_z != 0 {
                    self.apply_brush(brush_y, &slices);
                }
                // The slices of the block that those can paint.
                let painted = first.saturating_sub(self.pad + stroke_z)..(end + stroke_z - self.pad).min(32);
                for (width, strokes) in ball.strokes.iter().enumerate() {
                    self.widen(width as u32, self.rows(&slices));
                    self.paint(strokes, painted.clone(), grown);
                }
            },
        );
    }

    /// Dilates the buffers by 1 along z, into `widened`, and from there by `height` along y, back again.
    ///
    /// Along y that spills from the edge of one slice into the next, but no stroke is centred on an edge.
    #[inline(always)]
    fn apply_brush(&mut self, height: usize, slices: &Range<usize>) {
        let side = self.side();
        let rows = self.rows(slices);
        let count = self.buffers_in_use();
        let inner = rows.start + height..rows.end - height;
        for buffer in &mut self.buffers[..count] {
            spread(buffer, side, rows.clone(), &mut self.widened);
            spread(&self.widened, height, inner.clone(), buffer);
        }
        self.used = self.used.start.min(slices.start)..self.used.end.max(slices.end);
    }

    /// Takes the dilation of `widened` along x from one less than `width` to `width`.
    #[inline(always)]
    fn widen(&mut self, width: u32, rows: Range<usize>) {
        if width == 0 {
            self.widened[..rows.start].fill(0);
            self.widened[rows.end..].fill(0);
            self.widened[rows.clone()].copy_from_slice(&self.buffers[MIDDLE][rows]);
            return;
        }
        let before = &self.buffers[BEFORE][rows.clone()];
        let after = &self.buffers[self.after()][rows.clone()];
        let sources = before.iter().zip(&self.buffers[MIDDLE][rows.clone()]).zip(after);
        for (row, ((before, middle), after)) in self.widened[rows].iter_mut().zip(sources) {
            // A shift by 32 wraps to none, which adds nothing new.
            *row |= middle.wrapping_shl(width)
                | middle.wrapping_shr(width)
                | before.wrapping_shr(32 - width)
                | after.wrapping_shl(32 - width);
        }
    }

    /// ORs `widened` into some slices of `grown`, once for each stroke.
    #[inline(always)]
    fn paint(&mut self, strokes: &[[i32; 2]], slices: Range<usize>, grown: &mut Rows) {
        if strokes.is_empty() {
            return;
        }
        let (side, pad) = (self.side(), self.pad as i32);
        self.starts.clear();
        self.starts.extend(strokes.iter().map(|[y, z]| ((z + pad) * side as i32 + y + pad) as u16));
        let widened = &self.widened[..];
        // Two slices fill half of the vector registers, and stay in them through all the strokes.
        for pair in slices.start / 2..slices.end.div_ceil(2) {
            let both = &mut grown.0.as_chunks_mut::<2>().0[pair];
            let [mut first, mut second] = *both;
            let lower = &widened[2 * pair * side..widened.len() - side];
            let upper = &widened[(2 * pair + 1) * side..][..lower.len()];
            for start in self.starts.iter().map(|&start| usize::from(start)) {
                let (lower, upper) = (&lower[start..start + 32], &upper[start..start + 32]);
                for y in 0..32 {
                    first[y] |= lower[y];
                    second[y] |= upper[y];
                }
            }
            *both = [first, second];
        }
    }
}

/// Sets each of `rows` in `to` to its own in `from`, together with those a `stride` before and after.
#[inline(always)]
fn spread(from: &[u32], stride: usize, rows: Range<usize>, to: &mut [u32]) {
    let sources =
        from[rows.start - stride..].iter().zip(&from[rows.start..]).zip(&from[rows.start + stride..]);
    for (row, ((before, own), after)) in to[rows].iter_mut().zip(sources) {
        *row = before | own | after;
    }
}
