//! Voxels, points and spans in vectors of four lanes: x, y, z, and one that means nothing.
//!
//! The compiler seldom vectorizes three coordinates by itself, so the hottest loops use these.

use glam::{DVec3, IVec3};
use wide::{f64x4, i32x4};

use super::Span;
use super::layout::voxel_of_near_axis;

const ALL_AXES: u32 = 0b111;

#[inline(always)]
pub fn point_lanes(point: DVec3) -> f64x4 {
    f64x4::from_array([point.x, point.y, point.z, 0.0])
}

/// For a voxel, or for a mask that is -1 on some axes and 0 on the others.
pub trait VoxelLanes {
    fn of_voxel(voxel: IVec3) -> Self;
    /// Like [`voxel_of_near`](super::voxel_of_near).
    fn floor_of(point: f64x4) -> Self;
    /// The mask of the axes whose bits are set.
    fn of_axes(bits: u32) -> Self;
    fn to_voxel(self) -> IVec3;
    fn to_point(self) -> f64x4;
    /// A bit for each axis of a mask.
    fn axes(self) -> u32;
    fn covers_all_axes(self) -> bool;
}

impl VoxelLanes for i32x4 {
    #[inline(always)]
    fn of_voxel(voxel: IVec3) -> Self {
        Self::from_array([voxel.x, voxel.y, voxel.z, 0])
    }

    #[inline(always)]
    fn floor_of(point: f64x4) -> Self {
        let [x, y, z, w] = point.to_array();
        Self::from_array([
            voxel_of_near_axis(x),
            voxel_of_near_axis(y),
            voxel_of_near_axis(z),
            voxel_of_near_axis(w),
        ])
    }

    #[inline(always)]
    fn of_axes(bits: u32) -> Self {
        let own = Self::from_array([1, 2, 4, 8]);
        (Self::splat(bits as i32) & own).simd_eq(own)
    }

    #[inline(always)]
    fn to_voxel(self) -> IVec3 {
        let [x, y, z, _] = self.to_array();
        IVec3::new(x, y, z)
    }

    #[inline(always)]
    fn to_point(self) -> f64x4 {
        let [x, y, z, w] = self.to_array();
        f64x4::from_array([x.into(), y.into(), z.into(), w.into()])
    }

    #[inline(always)]
    fn axes(self) -> u32 {
        self.to_bitmask() & ALL_AXES
    }

    #[inline(always)]
    fn covers_all_axes(self) -> bool {
        self.axes() == ALL_AXES
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SpanLanes {
    pub min: i32x4,
    pub max: i32x4,
}

impl From<SpanLanes> for Span {
    #[inline(always)]
    fn from(SpanLanes { min, max }: SpanLanes) -> Self {
        Self::new(min.to_voxel(), max.to_voxel())
    }
}

impl From<Span> for SpanLanes {
    #[inline(always)]
    fn from(Span { min, max }: Span) -> Self {
        Self { min: i32x4::of_voxel(min), max: i32x4::of_voxel(max) }
    }
}

impl SpanLanes {
    /// Like [`Span::shares_face`].
    #[inline(always)]
    pub fn shares_face(self, other: Self) -> bool {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        (max.simd_lt(min).axes() == 0) & min.simd_eq(max).axes().is_power_of_two()
    }

    #[inline(always)]
    pub fn contains(self, voxel: i32x4) -> bool {
        (!voxel.simd_lt(self.min) & voxel.simd_lt(self.max)).covers_all_axes()
    }
}
