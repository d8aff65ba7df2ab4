//! The voxels of one block as bits, in the form that the kernels work on.

use std::ops::{BitAndAssign, BitOrAssign, Range, SubAssign};

use glam::IVec3;

use super::layout::BLOCK;
use super::span::Span;

/// Indexed by z, then y. Bit x of a row is that voxel.
#[derive(Clone, PartialEq, Eq, Debug)]
#[repr(align(32))]
pub struct Rows(pub [[u32; 32]; 32]);

/// All the voxels of a block, relative to it.
pub const WHOLE_BLOCK: Span = Span { min: IVec3::ZERO, max: IVec3::splat(BLOCK) };

/// The bits from `start` up to `end`, both from 0 to 32.
#[inline(always)]
pub fn bit_run(start: u32, end: u32) -> u32 {
    u32::MAX.unbounded_shl(start) & !u32::MAX.unbounded_shl(end)
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl Rows {
    pub const EMPTY: Self = Self([[0; 32]; 32]);

    /// The voxels of `span` that lie in the block.
    #[inline(always)]
    pub fn of(span: Span) -> Self {
        let mut rows = Self::EMPTY;
        rows.fill(span);
        rows
    }

    #[inline(always)]
    pub fn fill(&mut self, span: Span) {
        let (mask, ys, zs) = ranges(span);
        self.0[zs].iter_mut().for_each(|slice| slice[ys.clone()].iter_mut().for_each(|row| *row |= mask));
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|slice| slice.iter().fold(0, |any, row| any | row) == 0)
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
        let mut taken = self.clone();
        taken &= mask;
        *self -= mask;
        taken
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(u32, u32) -> u32) {
        for (row, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *row = operation(*row, *other);
        }
    }
}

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
