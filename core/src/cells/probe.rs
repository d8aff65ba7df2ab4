//! Tests sixteen boxes against one at once.
//!
//! A group keeps each coordinate of its sixteen boxes in one vector of bytes, a box to a lane. A probe repeats
//! its own coordinates in every lane. Each axis then scores how the two ranges lie:
//!
//! ```text
//!   apart: 0         flush: 1        overlapping: 2
//!   [---)  [---)     [---)[---)      [---[-)---)
//! ```
//!
//! Boxes share a voxel if all three axes overlap, which sums to 6. They share a face if two overlap and the
//! third is flush, which is the only way to sum to 5. An unused lane is apart from everything.

use bytemuck::cast;
use glam::{IVec2, IVec3};
use navbake_formats::records::BoxGroup;
use wide::{i8x16, u8x16};

use super::GROUP;
use crate::grid::{BLOCK, Span, WHOLE_BLOCK};

const FLUSH: u8 = 1;
const OVERLAPPING: u8 = 2;

/// A box relative to a block, cut to it, in every lane.
pub struct Probe {
    low: [u8x16; 3],
    high: [u8x16; 3],
}

impl Probe {
    /// `None` if the span does not so much as touch the block.
    #[inline(always)]
    pub fn new(span: Span) -> Option<Self> {
        let Span { min, max } = span.intersection(WHOLE_BLOCK);
        min.cmple(max).all().then(|| Self { low: lanes(min), high: lanes(max) })
    }

    /// A bit for each box of the group that shares a face, or a part of one, with this box.
    #[inline(always)]
    pub fn touching(&self, group: &BoxGroup) -> u32 {
        self.scores(group).simd_eq(u8x16::splat(2 * OVERLAPPING + FLUSH)).to_bitmask()
    }

    /// A bit for each box of the group that shares a voxel with this box.
    #[inline(always)]
    pub fn overlapping(&self, group: &BoxGroup) -> u32 {
        self.scores(group).simd_eq(u8x16::splat(3 * OVERLAPPING)).to_bitmask()
    }

    /// For each box, the sum over the axes of the common length plus 1, clamped to 0, 1 or 2.
    #[inline(always)]
    fn scores(&self, group: &BoxGroup) -> u8x16 {
        let mut score = u8x16::ZERO;
        for axis in 0..3 {
            let end = self.high[axis].min(cast(group.max[axis])) + u8x16::splat(FLUSH);
            let start = self.low[axis].max(cast(group.min[axis]));
            score += end.saturating_sub(start).min(u8x16::splat(OVERLAPPING));
        }
        score
    }
}

/// A bit for each box of the group that is of this piece and has at least so many voxels, which must be 1 or more.
#[inline(always)]
pub fn large_boxes(group: &BoxGroup, piece: u16, least: u16) -> u32 {
    let mut is_large = [0; GROUP];
    for (lane, is_large) in is_large.iter_mut().enumerate() {
        let side = |axis: usize| {
            u16::from((group.max[axis][lane] as u8).saturating_sub(group.min[axis][lane] as u8))
        };
        let volume = side(0).wrapping_mul(side(1)).wrapping_mul(side(2));
        *is_large = -i8::from((volume >= least) & (group.piece[lane] == piece));
    }
    i8x16::from(is_large).to_bitmask()
}

/// A voxel of a block, in every lane.
pub struct VoxelProbe([i8x16; 3]);

impl VoxelProbe {
    /// `None` outside the block.
    #[inline(always)]
    pub fn new(voxel: IVec3) -> Option<Self> {
        let [x, y, z] = lanes(voxel);
        // A coordinate outside 0..32, negative ones included, has a bit set above the low five.
        let is_in_block = (voxel.x | voxel.y | voxel.z) & !31 == 0;
        is_in_block.then(|| Self([cast(x), cast(y), cast(z)]))
    }

    /// A bit for each box of the group that holds the voxel.
    #[inline(always)]
    pub fn within(&self, group: &BoxGroup) -> u32 {
        let mut inside = i8x16::splat(-1);
        for axis in 0..3 {
            let (min, max) = (i8x16::from(group.min[axis]), i8x16::from(group.max[axis]));
            inside &= max.simd_gt(self.0[axis]) & !min.simd_gt(self.0[axis]);
        }
        inside.to_bitmask()
    }
}

/// Some voxels of one column of a block, in every lane.
pub struct ColumnProbe {
    first: [i8x16; 3],
    last_y: i8x16,
}

impl ColumnProbe {
    /// The heights are cut to the block.
    #[inline(always)]
    pub fn new(column: IVec2, low: i32, high: i32) -> Self {
        let [x, y, z] = lanes(IVec3::new(column.x, low.clamp(0, BLOCK), column.y));
        Self { first: [cast(x), cast(y), cast(z)], last_y: i8x16::splat((high.clamp(0, BLOCK) - 1) as i8) }
    }

    /// A bit for each box of the group that holds one of the voxels.
    #[inline(always)]
    pub fn within(&self, group: &BoxGroup) -> u32 {
        let mut inside = i8x16::splat(-1);
        for (axis, last) in [self.first[0], self.last_y, self.first[2]].into_iter().enumerate() {
            let (min, max) = (i8x16::from(group.min[axis]), i8x16::from(group.max[axis]));
            inside &= max.simd_gt(self.first[axis]) & !min.simd_gt(last);
        }
        inside.to_bitmask()
    }
}

#[inline(always)]
fn lanes(point: IVec3) -> [u8x16; 3] {
    [u8x16::splat(point.x as u8), u8x16::splat(point.y as u8), u8x16::splat(point.z as u8)]
}
