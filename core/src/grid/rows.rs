//! The voxels of one block as bits, in the form that the kernels work on.
//!
//! A *row* is the 32 voxels along x at one y and z, as a `u32`. A *slice* is the 32 rows at one z. One
//! operation on a row handles 32 voxels, and the compiler puts eight rows in a vector, so the loops here and
//! in the kernels run over whole slices and mask what they do not want instead of branching.

use std::ops::{BitAndAssign, BitOrAssign, Deref, DerefMut, Range, SubAssign};

use glam::IVec3;
use wide::u32x8;

use super::layout::BLOCK;
use super::span::Span;

/// Indexed by z, then y. Bit x of a row is that voxel.
#[derive(Clone, PartialEq, Eq, Debug)]
#[repr(align(32))]
pub struct Rows(pub [[u32; 32]; 32]);

/// Any number of rows, aligned for vector loads of eight.
#[derive(Default)]
pub struct RowBuffer(Vec<u32x8>);

impl RowBuffer {
    /// Rows that are added are empty.
    #[inline]
    pub fn resize(&mut self, rows: usize) {
        self.0.resize(rows.div_ceil(8), u32x8::ZERO);
    }
}

impl Deref for RowBuffer {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for RowBuffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// All the voxels of a block, relative to it.
pub const WHOLE_BLOCK: Span = Span { min: IVec3::ZERO, max: IVec3::splat(BLOCK) };

/// A whole slice is four vectors, so fewer rows than this are faster to set one by one.
const FEW_ROWS: usize = 4;

/// The bits from `start` up to `end`, both from 0 to 32.
#[inline(always)]
pub fn bit_run(start: u32, end: u32) -> u32 {
    u32::MAX.unbounded_shl(start) & !u32::MAX.unbounded_shl(end)
}

/// A slice that has `row` at each y from `start` up to `end`, both from 0 to 32.
#[inline(always)]
pub fn spread_over(start: u32, end: u32, row: u32) -> [u32; 32] {
    /// Any 32 rows of this are a slice that is empty up to some y, and full from there.
    static STEP: [[u32; 32]; 2] = [[0; 32], [u32::MAX; 32]];
    let from = |y: u32| &STEP.as_flattened()[32 - y.min(32) as usize..][..32];
    let (from_start, from_end) = (from(start), from(end));
    let mut slice = [0; 32];
    for y in 0..32 {
        slice[y] = from_start[y] & !from_end[y] & row;
    }
    slice
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        // Clears the lowest set bit.
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl Rows {
    pub const EMPTY: Self = Self([[0; 32]; 32]);

    /// The voxels of `span` that lie in the block.
    #[inline(never)]
    pub fn of(span: Span) -> Self {
        let mut rows = Self::EMPTY;
        rows.fill(span);
        rows
    }

    /// Sets the voxels of `span` that lie in the block.
    #[inline(always)]
    pub fn fill(&mut self, span: Span) {
        let (mask, ys, zs) = ranges(span);
        if ys.len() < FEW_ROWS {
            for slice in &mut self.0[zs] {
                for row in &mut slice[ys.clone()] {
                    *row |= mask;
                }
            }
            return;
        }
        let masks = spread_over(ys.start as u32, ys.end as u32, mask);
        for slice in &mut self.0[zs] {
            for (row, mask) in slice.iter_mut().zip(&masks) {
                *row |= mask;
            }
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    #[inline(always)]
    pub fn get(&self, voxel: IVec3) -> bool {
        self.0[voxel.z as usize & 31][voxel.y as usize & 31] >> (voxel.x & 31) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, voxel: IVec3) {
        self.0[voxel.z as usize & 31][voxel.y as usize & 31] |= 1 << (voxel.x & 31);
    }

    /// Moves the voxels that are also in `mask` out of `self`, and returns them.
    #[inline(always)]
    pub fn take(&mut self, mask: &Self) -> Self {
        let mut taken = mask.clone();
        taken.claim_from(self);
        taken
    }

    /// Keeps the voxels that are also in `free`, and takes them out of that.
    #[inline(always)]
    pub fn claim_from(&mut self, free: &mut Self) {
        for (row, free) in self.0.as_flattened_mut().iter_mut().zip(free.0.as_flattened_mut()) {
            let wanted = *row;
            *row = wanted & *free;
            *free &= !wanted;
        }
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(u32, u32) -> u32) {
        for (row, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *row = operation(*row, *other);
        }
    }
}

/// The part of `span` in the block: a row mask for x, and ranges of y and z.
#[inline(always)]
fn ranges(span: Span) -> (u32, Range<usize>, Range<usize>) {
    let min = span.min.clamp(WHOLE_BLOCK.min, WHOLE_BLOCK.max);
    let max = span.max.clamp(min, WHOLE_BLOCK.max);
    (bit_run(min.x as u32, max.x as u32), min.y as usize..max.y as usize, min.z as usize..max.z as usize)
}

impl BitOrAssign<&Self> for Rows {
    #[inline(always)]
    fn bitor_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a | b);
    }
}

impl BitAndAssign<&Self> for Rows {
    #[inline(always)]
    fn bitand_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a & b);
    }
}

impl SubAssign<&Self> for Rows {
    #[inline(always)]
    fn sub_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a & !b);
    }
}
