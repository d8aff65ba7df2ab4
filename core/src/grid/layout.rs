//! How metres, voxels, blocks and regions relate in one map.

use glam::{DVec3, IVec3};
use navbake_formats::records::Settings;

use super::span::Span;

pub const BLOCK_SHIFT: i32 = 5;
/// The edge of a block, in voxels.
pub const BLOCK: i32 = 1 << BLOCK_SHIFT;
pub const REGION_SHIFT: i32 = 3;
/// The number of blocks in a region.
pub const REGION_BLOCKS: usize = 1 << (3 * REGION_SHIFT);
/// Farther from the origin, in voxels, an `f32` cannot place a waypoint within an eighth of a voxel.
pub const MAX_COORDINATE: i32 = 1 << 20;
/// The most regions of 256³ voxels in a map.
pub const MAX_REGIONS: u64 = 1 << 19;
/// The range of voxel sizes, in metres.
pub const VOXEL_SIZES: std::ops::RangeInclusive<f64> = 1e-6..=1e6;

/// By this many voxels a surface is thickened, and a sight line too, so that rounding opens no seam.
pub const MARGIN: f64 = 1.0 / 1024.0;

/// The low bits of a block's id, which place it within its region.
const LOCAL_BITS: i32 = 3 * REGION_SHIFT;
/// Keeps a block's coordinate within its region.
const LOCAL_MASK: i32 = (1 << REGION_SHIFT) - 1;
/// The fraction bits of a reciprocal. Rounding it up adds less than n / 2⁴⁰ to the quotient of n. That is
/// under 1 / divisor while both are at most [`MAX_REGIONS`], so the whole part is exact.
const RECIPROCAL_BITS: u32 = 40;
/// The least [`Layout::inset`], in voxels.
const LEAST_INSET: f64 = 1.0 / 32.0;
/// Added to a coordinate to make it positive, so that dropping its fraction rounds it down.
const BIAS: i32 = 4 * MAX_COORDINATE;

/// A block's number in one map. A cell goes by the id of its least block.
///
/// It is 512 times the region's number, plus x + 8 y + 64 z within the region. Regions count with x fastest.
pub type BlockId = u32;

/// The grid of a map. It is anchored at the world's origin.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub voxel_size: f64,
    voxels_per_metre: f64,
    /// Where agents can be, in voxels.
    pub bounds: Span,
    /// Where solids are recorded, in voxels.
    pub extent: Span,
    /// The regions that the extent overlaps.
    pub regions: Span,
    /// One over the number of regions along x, and along y, in fixed point. Every cell lookup divides by
    /// these numbers, and multiplying is several times faster.
    reciprocals: [u64; 2],
    /// How far waypoints stay inside their boxes, in voxels: more than rounding to `f32` moves them.
    pub inset: f64,
}

impl Layout {
    /// `None` if the settings are past the limits.
    pub fn new(settings: &Settings) -> Option<Self> {
        let (bounds, extent) = (Span::from_corners(settings.bounds), Span::from_corners(settings.extent));
        let farthest = extent.min.abs().max(extent.max.abs()).max_element();
        let regions = extent.coarse(BLOCK_SHIFT + REGION_SHIFT);
        let valid = VOXEL_SIZES.contains(&settings.voxel_size)
            && !bounds.is_empty()
            && bounds.union(extent) == extent
            && farthest <= MAX_COORDINATE
            && regions.volume() <= MAX_REGIONS;
        if !valid {
            return None;
        }
        Some(Self {
            voxel_size: settings.voxel_size,
            voxels_per_metre: settings.voxel_size.recip(),
            bounds,
            extent,
            regions,
            reciprocals: [0, 1].map(|axis| (1u64 << RECIPROCAL_BITS).div_ceil(regions.size()[axis] as u64)),
            inset: (f64::from(farthest) * f64::from(f32::EPSILON) * 2.0).max(LEAST_INSET),
        })
    }

    #[inline(always)]
    pub fn to_voxels(&self, [x, y, z]: [f32; 3]) -> DVec3 {
        DVec3::new(x.into(), y.into(), z.into()) * self.voxels_per_metre
    }

    #[inline(always)]
    pub fn triangle_to_voxels(&self, [a, b, c]: &[[f32; 3]; 3]) -> [DVec3; 3] {
        [self.to_voxels(*a), self.to_voxels(*b), self.to_voxels(*c)]
    }

    #[inline]
    pub fn to_metres(&self, point: DVec3) -> [f32; 3] {
        (point * self.voxel_size).as_vec3().into()
    }

    #[inline]
    pub fn length_in_voxels(&self, metres: f32) -> f64 {
        f64::from(metres) * self.voxels_per_metre
    }

    /// In cubic metres.
    pub fn voxel_volume(&self) -> f64 {
        self.voxel_size * self.voxel_size * self.voxel_size
    }

    pub fn span_to_metres(&self, span: Span) -> [[f32; 3]; 2] {
        [span.min, span.max].map(|corner| self.to_metres(corner.as_dvec3()))
    }

    /// Whether a point lies in the bounds or on them. False for NaN.
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        let slack = self.inset;
        (point.cmpge(self.bounds.min.as_dvec3() - slack) & point.cmple(self.bounds.max.as_dvec3() + slack))
            .all()
    }

    /// `None` outside the map's regions.
    #[inline(always)]
    pub fn block_id(&self, block: IVec3) -> Option<BlockId> {
        let region = (block >> REGION_SHIFT) - self.regions.min;
        let size = self.regions.max - self.regions.min;
        if !(region.cmpge(IVec3::ZERO) & region.cmplt(size)).all() {
            return None;
        }
        let number = region.x + size.x * (region.y + size.y * region.z);
        let local = block & LOCAL_MASK;
        let id = number << LOCAL_BITS | local.z << (2 * REGION_SHIFT) | local.y << REGION_SHIFT | local.x;
        Some(id as BlockId)
    }

    /// A quicker [`Self::block`], given any block of the same region.
    #[inline(always)]
    pub fn block_beside(id: BlockId, other: IVec3) -> IVec3 {
        let local = IVec3::new(id as i32, (id >> REGION_SHIFT) as i32, (id >> (2 * REGION_SHIFT)) as i32);
        other & !LOCAL_MASK | local & LOCAL_MASK
    }

    /// The inverse of [`Self::block_id`]. An id from a damaged file is clamped, so that nothing overflows.
    #[inline(always)]
    pub fn block(&self, id: BlockId) -> IVec3 {
        let size = self.regions.max - self.regions.min;
        let divide =
            |number: i32, axis: usize| ((number as u64 * self.reciprocals[axis]) >> RECIPROCAL_BITS) as i32;
        let number = (id >> LOCAL_BITS).min(MAX_REGIONS as u32) as i32;
        let row = divide(number, 0);
        let slice = divide(row, 1);
        let region = IVec3::new(number - row * size.x, row - slice * size.y, slice);
        Self::block_beside(id, (region.min(size) + self.regions.min) << REGION_SHIFT)
    }
}

/// The voxel that holds a point within the limits. It avoids `floor`, a library call on plain x86-64.
#[inline(always)]
pub fn voxel_of(point: DVec3) -> IVec3 {
    (point + f64::from(BIAS)).as_ivec3().wrapping_sub(IVec3::splat(BIAS))
}

/// Like [`voxel_of`], for a point that is known to be no NaN, and nearer than 4 times [`MAX_COORDINATE`].
///
/// Converting with `as` saturates, which takes several instructions and does not vectorize, so this reads the
/// float's bits. Adding 3 `BIAS` puts any such coordinate between 2²³ and 2²⁴. All those numbers have one
/// exponent, and their mantissa is the coordinate plus `BIAS` in fixed point:
///
/// ```text
/// | sign, exponent: 12 bits | whole part: 23 bits | fraction: 29 bits |
/// ```
#[inline(always)]
pub fn voxel_of_near(point: DVec3) -> IVec3 {
    IVec3::new(voxel_of_near_axis(point.x), voxel_of_near_axis(point.y), voxel_of_near_axis(point.z))
}

#[inline(always)]
pub(super) fn voxel_of_near_axis(at: f64) -> i32 {
    const FRACTION_BITS: u32 = 29;
    const WHOLE_MASK: i32 = 2 * BIAS - 1;
    (((at + f64::from(3 * BIAS)).to_bits() >> FRACTION_BITS) as i32 & WHOLE_MASK) - BIAS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_a_voxel_are_the_floor() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let whole = random.i32(-2 * MAX_COORDINATE..=2 * MAX_COORDINATE) >> random.u32(0..24);
            let point = DVec3::new(0.0, random.f64() * 0.99, 1.0 - 1e-8) + f64::from(whole);
            assert_eq!([voxel_of(point), voxel_of_near(point)], [IVec3::splat(whole); 2]);
        }
    }

    #[test]
    fn a_block_comes_back_from_its_id() {
        let mut random = fastrand::Rng::with_seed(1);
        for regions in [[1, 1, 1], [8192, 8, 8], [3, 8191, 21], [7, 9, 8192], [81, 79, 81]] {
            let min = IVec3::splat(-MAX_COORDINATE);
            let corners = Span::new(min, min + 256 * IVec3::from(regions)).corners();
            let settings =
                Settings { voxel_size: 1.0, bounds: corners, extent: corners, ..Settings::default() };
            let (layout, blocks) = (Layout::new(&settings).unwrap(), Span::from_corners(corners).blocks());
            let inside =
                (0..1000).map(|_| [0, 1, 2].map(|axis| random.i32(blocks.min[axis]..blocks.max[axis])));
            for block in inside.map(IVec3::from).chain([blocks.min, blocks.max - 1]) {
                assert_eq!(layout.block(layout.block_id(block).unwrap()), block);
            }
        }
    }
}
