//! Grows solid voxels by an agent's radius.

use std::ops::Range;

use glam::IVec3;

use super::ball::Ball;
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick};

const BEFORE: usize = 0;
const MIDDLE: usize = 1;

/// The solids in and around one block. Reused from block to block.
#[derive(Default)]
pub struct Surroundings {
    /// The voxels that matter, relative to the block.
    window: Span,
    /// The margin in y and z, in whole bricks.
    pad: usize,
    /// The rows of the block before in x, of the block itself and of the block after. Within a margin of
    /// 16, the first also serves as the last: each needs only half of its bits.
    columns: [RowBuffer; 3],
    /// The middle column, grown along x.
    widened: RowBuffer,
    /// The slices that hold anything.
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

    #[inline(always)]
    fn after(&self) -> usize {
        if self.pad <= 16 { BEFORE } else { 2 }
    }

    #[inline(always)]
    fn rows(&self, slices: &Range<usize>) -> Range<usize> {
        slices.start * self.side()..slices.end * self.side()
    }

    fn reset(&mut self, ball: &Ball) {
        let (used, count) = (self.rows(&self.used), self.after().max(MIDDLE) + 1);
        for column in &mut self.columns[..count] {
            column[used.clone()].fill(0);
        }
        self.window = WHOLE_BLOCK.grown(ball.half_width());
        self.pad = (ball.half_width() as usize).next_multiple_of(8);
        let area = self.side().pow(2);
        self.columns.iter_mut().chain([&mut self.widened]).for_each(|rows| rows.resize(area));
        self.used = 0..0;
    }

    fn add(&mut self, offset: IVec3, bricks: Bricks) {
        let (side, origin) = (self.side(), offset * BLOCK + self.pad as i32);
        let column = [BEFORE, MIDDLE, self.after()][(offset.x + 1) as usize];
        vectorized(
            #[inline(always)]
            || {
                let column = &mut self.columns[column][..];
                for (corner, brick) in bricks.among(Bricks::mask_of(self.window.moved(-offset * BLOCK))) {
                    let (y, z) = ((origin.y + corner.y) as usize, (origin.z + corner.z) as usize);
                    add_brick(&mut column[z * side + y..], side, brick, corner.x);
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
                let brush = ball.brush.map(|reach| reach as usize);
                let reach = ball.half_width() as usize - brush[1];
                let slices = (self.used.start.saturating_sub(brush[1])).max(self.pad - reach)
                    ..(self.used.end + brush[1]).min(self.pad + 32 + reach);
                if slices.is_empty() {
                    return;
                }
                if brush != [0, 0] {
                    self.thicken(brush[0], &slices);
                }
                let reached = slices.start.saturating_sub(self.pad + reach)..slices.end + reach - self.pad;
                for (width, strokes) in ball.strokes.iter().enumerate() {
                    self.widen(width as u32, self.rows(&slices));
                    self.paint(strokes, reached.start..reached.end.min(32), grown);
                }
            },
        );
    }

    /// Spreads the solids by the brush, which is `height` along y and 1 along z.
    ///
    /// That wraps around the window's edge, where no stroke is centred.
    #[inline(always)]
    fn thicken(&mut self, height: usize, slices: &Range<usize>) {
        let (side, rows, count) = (self.side(), self.rows(slices), self.after().max(MIDDLE) + 1);
        let inner = rows.start + height..rows.end - height;
        for column in &mut self.columns[..count] {
            spread(column, side, rows.clone(), &mut self.widened);
            spread(&self.widened, height, inner.clone(), column);
        }
        self.used = self.used.start.min(slices.start)..self.used.end.max(slices.end);
    }

    /// Takes `widened` from one less than `width` to `width`.
    #[inline(always)]
    fn widen(&mut self, width: u32, rows: Range<usize>) {
        if width == 0 {
            self.widened[..rows.start].fill(0);
            self.widened[rows.end..].fill(0);
            return self.widened[rows.clone()].copy_from_slice(&self.columns[MIDDLE][rows]);
        }
        let (before, after) =
            (&self.columns[BEFORE][rows.clone()], &self.columns[self.after()][rows.clone()]);
        let sources = before.iter().zip(&self.columns[MIDDLE][rows.clone()]).zip(after);
        for (row, ((before, middle), after)) in self.widened[rows].iter_mut().zip(sources) {
            // A shift by 32 wraps to none, which adds nothing new.
            *row |= middle.wrapping_shl(width)
                | middle.wrapping_shr(width)
                | before.wrapping_shr(32 - width)
                | after.wrapping_shl(32 - width);
        }
    }

    #[inline(always)]
    fn paint(&mut self, strokes: &[[i32; 2]], slices: Range<usize>, grown: &mut Rows) {
        if strokes.is_empty() {
            return;
        }
        let (side, pad) = (self.side(), self.pad as i32);
        self.starts.clear();
        self.starts.extend(strokes.iter().map(|[y, z]| ((z + pad) * side as i32 + y + pad) as u16));
        let widened = &self.widened[..];
        // Two slices fill half of the vector registers.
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
