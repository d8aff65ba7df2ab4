//! Grows solid voxels by an agent's radius.

use glam::IVec3;

use super::dispatch::vectorized;
use crate::grid::bricks::{Bricks, add_brick_slice};
use crate::grid::layout::{BLOCK, MARGIN};
use crate::grid::rows::{Rows, WHOLE_BLOCK};
use crate::grid::span::Span;

/// The largest radius, in voxels: solids then affect only the blocks next to their own.
pub const MAX_RADIUS: i32 = BLOCK;

/// The offsets at which a solid voxel has a point nearer than the radius to some point of another voxel.
#[derive(Debug, Clone)]
pub struct Ball {
    /// For each half-width along x, the rows (y, z) that have it.
    rows_by_width: Vec<Vec<[i8; 2]>>,
}

impl Ball {
    /// `None` unless `radius`, in voxels, is from 0 to [`MAX_RADIUS`].
    pub fn new(radius: f64) -> Option<Self> {
        // Surfaces and sight lines each keep a margin, which pays for 0.3 / 0.1 being a hair over 3.
        let radius = Some(radius - MARGIN).filter(|r| (-MARGIN..=f64::from(MAX_RADIUS)).contains(r))?;
        let reach = radius.ceil() as i8;
        let gap = |offset: i8| f64::from((offset.abs() - 1).max(0)).powi(2);
        let mut rows_by_width = vec![Vec::new(); reach as usize + 1];
        for z in -reach..=reach {
            for y in -reach..=reach {
                let inside = |&x: &i8| reach == 0 || gap(x) + gap(y) + gap(z) < radius * radius;
                if let Some(width) = (0..=reach).rev().find(inside) {
                    rows_by_width[width as usize].push([y, z]);
                }
            }
        }
        Some(Self { rows_by_width })
    }

    /// The disc through its middle.
    pub fn flattened(mut self) -> Self {
        self.rows_by_width.iter_mut().for_each(|rows| rows.retain(|&[y, _]| y == 0));
        self
    }

    /// The greatest offset along an axis.
    #[inline]
    pub fn reach(&self) -> i32 {
        self.rows_by_width.len() as i32 - 1
    }
}

/// The solids in and around one block. Reused from block to block.
#[derive(Default)]
pub struct Surroundings {
    /// The voxels that matter, relative to the block.
    window: Span,
    /// The margin in y and z, in whole bricks.
    pad: usize,
    /// The rows of the block before in x, of the block itself and of the block after.
    columns: [Vec<u32>; 3],
    /// The middle column, grown along x.
    widened: Vec<u32>,
    /// The slices that hold anything.
    used: std::ops::Range<usize>,
}

impl Surroundings {
    /// The voxels of a block that solids take from an agent. Each solid comes with the offset of its block,
    /// from -1 to 1 on each axis.
    pub fn grown<'a>(&mut self, solids: impl Iterator<Item = (IVec3, Bricks<'a>)>, ball: &Ball) -> Rows {
        vectorized(
            #[inline(always)]
            || {
                self.reset(ball);
                for (offset, bricks) in solids {
                    self.add(offset, bricks);
                }
                self.grow(ball)
            },
        )
    }

    #[inline(always)]
    fn side(&self) -> usize {
        BLOCK as usize + 2 * self.pad
    }

    #[inline(always)]
    fn reset(&mut self, ball: &Ball) {
        let used = self.used.start * self.side()..self.used.end * self.side();
        self.window = WHOLE_BLOCK.grown(ball.reach());
        self.pad = (ball.reach() as usize).next_multiple_of(8);
        let area = self.side().pow(2);
        for column in &mut self.columns {
            column.get_mut(used.clone()).unwrap_or_default().fill(0);
            column.resize(area, 0);
        }
        self.widened.resize(area, 0);
        self.used = 0..0;
    }

    #[inline(always)]
    fn add(&mut self, offset: IVec3, bricks: Bricks) {
        let (side, origin) = (self.side(), offset * BLOCK + self.pad as i32);
        let column = &mut self.columns[(offset.x + 1) as usize];
        for (corner, brick) in bricks.among(Bricks::mask_of(self.window.moved(-offset * BLOCK))) {
            let (y, z) = ((origin.y + corner.y) as usize, (origin.z + corner.z) as usize);
            for (slice, word) in column[z * side..].chunks_exact_mut(side).zip(brick) {
                add_brick_slice(&mut slice[y..y + 8], *word, corner.x);
            }
            let start = if self.used.is_empty() { z } else { self.used.start.min(z) };
            self.used = start..self.used.end.max(z + 8);
        }
    }

    #[inline(always)]
    fn grow(&mut self, ball: &Ball) -> Rows {
        let mut grown = Rows::EMPTY;
        let (side, pad, reach) = (self.side(), self.pad, ball.reach() as usize);
        let slices = self.used.start.max(pad - reach)..self.used.end.min(pad + 32 + reach);
        if slices.is_empty() {
            return grown;
        }
        let rows = slices.start * side..slices.end * side;
        self.widened.fill(0);
        for (width, offsets) in ball.rows_by_width.iter().enumerate() {
            self.widen(width as u32, rows.clone());
            if offsets.is_empty() {
                continue;
            }
            let reached = slices.start.saturating_sub(pad + reach)..(slices.end + reach - pad).min(32);
            for z in reached {
                let mut slice = grown.0[z];
                let middle = ((z + pad) * side + pad) as isize;
                for &[dy, dz] in offsets {
                    let start = (middle + isize::from(dz) * side as isize + isize::from(dy)) as usize;
                    let source = &self.widened[start..start + 32];
                    for y in 0..32 {
                        slice[y] |= source[y];
                    }
                }
                grown.0[z] = slice;
            }
        }
        grown
    }

    /// Takes `widened` from one less than `width` to `width`.
    #[inline(always)]
    fn widen(&mut self, width: u32, rows: std::ops::Range<usize>) {
        let [before, middle, after] = &self.columns;
        let sources = before[rows.clone()].iter().zip(&middle[rows.clone()]).zip(&after[rows.clone()]);
        for (row, ((before, middle), after)) in self.widened[rows].iter_mut().zip(sources) {
            *row |= middle.unbounded_shl(width)
                | middle.unbounded_shr(width)
                | before.unbounded_shr(32 - width)
                | after.unbounded_shl(32 - width);
        }
    }
}
