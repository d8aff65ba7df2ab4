//! Axis-aligned boxes of voxels or blocks.

use glam::{DVec3, IVec3};
use navbake_formats::records::Corners;

use super::layout::{BLOCK_SHIFT, MAX_COORDINATE};

/// The integer points from `min` up to, but not including, `max`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub min: IVec3,
    pub max: IVec3,
}

/// Past every valid coordinate, and far enough from overflow to add and subtract freely.
const FAR: i32 = 4 * MAX_COORDINATE;

impl Span {
    /// Contains nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self { min: IVec3::splat(FAR), max: IVec3::splat(-FAR) };

    #[inline]
    pub fn new(min: IVec3, max: IVec3) -> Self {
        Self { min, max }
    }

    #[inline]
    pub fn unit(at: IVec3) -> Self {
        Self { min: at, max: at + 1 }
    }

    /// The voxels of a block.
    #[inline]
    pub fn of_block(block: IVec3) -> Self {
        Self::unit(block).scaled(BLOCK_SHIFT)
    }

    /// The voxels that the box from `min` to `max` touches.
    pub fn around(min: DVec3, max: DVec3) -> Self {
        Self::from_corners([min.floor().as_ivec3().into(), (max.floor() + 1.0).as_ivec3().into()])
    }

    /// Clamps, since corners can come from a damaged file.
    pub fn from_corners(corners: Corners) -> Self {
        let [min, max] = corners.map(|corner| IVec3::from(corner).clamp(Self::EMPTY.max, Self::EMPTY.min));
        Self { min, max }
    }

    pub fn corners(self) -> Corners {
        [self.min.into(), self.max.into()]
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    #[inline]
    pub fn size(self) -> IVec3 {
        (self.max - self.min).max(IVec3::ZERO)
    }

    pub fn volume(self) -> u64 {
        self.size().to_array().into_iter().fold(1, |volume, side| volume.saturating_mul(side as u64))
    }

    pub fn centre(self) -> DVec3 {
        (self.min + self.max).as_dvec3() * 0.5
    }

    #[inline]
    pub fn contains(self, point: IVec3) -> bool {
        (point.cmpge(self.min) & point.cmplt(self.max)).all()
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether the two meet in a face, or a part of one.
    #[inline]
    pub fn shares_face(self, other: Self) -> bool {
        // They do if what they have in common is flat on exactly one axis, and reversed on none.
        let common = self.intersection(other);
        common.min.cmple(common.max).all() && common.min.cmpeq(common.max).bitmask().count_ones() == 1
    }

    /// Of spans that share a face, that face.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn moved(self, by: IVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// In units that are `1 << shift` times smaller.
    #[inline]
    pub fn scaled(self, shift: i32) -> Self {
        Self { min: self.min << shift, max: self.max << shift }
    }

    /// The cubes of side `1 << shift` that it overlaps.
    #[inline]
    pub fn coarse(self, shift: i32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self { min: self.min >> shift, max: ((self.max - 1) >> shift) + 1 }
    }

    /// The blocks that these voxels lie in.
    #[inline]
    pub fn blocks(self) -> Self {
        self.coarse(BLOCK_SHIFT)
    }

    /// Every point, x fastest.
    pub fn points(self) -> impl Iterator<Item = IVec3> {
        let first = if self.is_empty() { None } else { Some(self.min) };
        std::iter::successors(first, move |&IVec3 { x, y, z }| {
            if x + 1 < self.max.x {
                Some(IVec3::new(x + 1, y, z))
            } else if y + 1 < self.max.y {
                Some(IVec3::new(self.min.x, y + 1, z))
            } else {
                (z + 1 < self.max.z).then(|| self.min.with_z(z + 1))
            }
        })
    }

    /// The six slabs, one unit thick, that lie against its faces.
    pub fn shell(self) -> impl Iterator<Item = Self> {
        (0..6).map(move |face| {
            let axis = face / 2;
            let mut slab = self;
            slab.min[axis] = if face % 2 == 0 { self.min[axis] - 1 } else { self.max[axis] };
            slab.max[axis] = slab.min[axis] + 1;
            slab
        })
    }

    /// The point nearest to `point` that is at least `inset` inside.
    #[inline]
    pub fn nearest(self, point: DVec3, inset: f64) -> DVec3 {
        point.max(self.min.as_dvec3() + inset).min(self.max.as_dvec3() - inset)
    }

    /// Whether the segment from `from` to `to` touches the box.
    #[inline]
    pub fn meets_segment(self, from: DVec3, to: DVec3) -> bool {
        let is_near = from.min(to).cmple(self.max.as_dvec3()) & from.max(to).cmpge(self.min.as_dvec3());
        is_near.all() && self.clip_segment(from, to).is_some()
    }

    /// The fractions of the segment at which it enters and leaves the box.
    pub fn clip_segment(self, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
        let min = self.min.as_dvec3() - from;
        let max = self.max.as_dvec3() - from;
        let along = to - from;
        let [mut enter, mut leave] = [0.0f64, 1.0];
        for axis in 0..3 {
            if along[axis] != 0.0 {
                let (a, b) = (min[axis] / along[axis], max[axis] / along[axis]);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if min[axis] > 0.0 || max[axis] < 0.0 {
                return None;
            }
        }
        (enter <= leave && !self.is_empty()).then_some([enter, leave])
    }
}
