//! Facets: the source triangles that could be floors, as one block sees them.
//!
//! Voxels cannot tell a bank from stairs, nor a kerb that is just under a step from one just over it. So each
//! block keeps the plane and the outline of every triangle in it that is not upright. Which way a triangle
//! faces is ignored, since many levels get that wrong. The voxels say which facets lie on top.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec2, Vec3A, Vec3Swizzles};
use navbake_formats::records::{Facet, facet_flags};

use crate::grid::{BLOCK, BLOCK_SHIFT, MARGIN, set_bits};

/// The units of a stored length and of a stored unit vector.
const PER_VOXEL: f64 = 256.0;
const PER_UNIT: f64 = 16384.0;
/// A stored length is cut off at this many voxels, which is well outside the block.
const FAR: f64 = 100.0;
/// A facet counts as this much larger, in voxels, than its stored outline. That is more than rounding and
/// the margin of surfaces together, so it covers every column that its triangle made solid.
pub(super) const SLACK: f32 = 1.0 / 128.0;
/// A triangle with a steeper gradient is a wall.
const STEEPEST: f64 = 100.0;
/// The edges are measured from the middle of the block.
const MIDDLE: f32 = BLOCK as f32 / 2.0;

/// The facet of a triangle, whose corners are in voxels. `None` if it can top no voxel of the block.
#[inline(always)]
pub fn facet_of(triangle: &[DVec3; 3], block: IVec3, bears_walkers: bool) -> Option<Facet> {
    let origin = (block << BLOCK_SHIFT).as_dvec3();
    let (a, b, c) = (triangle[0] - origin, triangle[1] - origin, triangle[2] - origin);
    let normal = (b - a).cross(c - a);
    if normal.y.abs() * STEEPEST <= normal.xz().length() || !normal.is_finite() {
        return None;
    }
    let edge = f64::from(BLOCK);
    let (min, max) = (a.min(b).min(c) - MARGIN, a.max(b).max(c) + MARGIN);
    // A surface fills the voxel just above it first, so one that lies on the block's top is not its own.
    if max.min_element() < 0.0 || min.xz().max_element() >= edge || min.y + 2.0 * MARGIN >= edge {
        return None;
    }
    let slope = -normal.xz() / normal.y;
    let stored = |length: f64| (length.clamp(-FAR, FAR) * PER_VOXEL) as i16;
    let inwards = -normal.y.signum();
    let mut edges = [[0; 3]; 3];
    for (index, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
        let across = (to - from).xz().perp().normalize() * inwards;
        edges[0][index] = (across.x * PER_UNIT) as i16;
        edges[1][index] = (across.y * PER_UNIT) as i16;
        edges[2][index] = stored(across.dot(DVec2::splat(MIDDLE.into()) - from.xz()));
    }
    let column = |at: f64| at.clamp(0.0, edge - 1.0) as u8;
    Some(Facet {
        height: (a.y - slope.dot(a.xz())) as f32,
        slope: slope.as_vec2().into(),
        edges,
        heights: [stored(min.y) - 1, stored(max.y) + 1],
        columns: [[column(min.x), column(min.z)], [column(max.x) + 1, column(max.z) + 1]],
        flags: if bears_walkers { 0 } else { facet_flags::NO_FLOOR },
    })
}

/// The lowest and the highest top that a facet can be on, relative to its block.
#[inline(always)]
pub(super) fn tops_of(facet: &Facet) -> [i32; 2] {
    const SHIFT: u32 = (PER_VOXEL as u32).ilog2();
    [i32::from(facet.heights[0] >> SHIFT), i32::from(facet.heights[1] >> SHIFT) + 1]
}

/// Some columns of a block, in a form that is tested against the box around a facet in one step.
#[derive(Clone, Copy)]
pub struct ColumnRange(u32);

impl ColumnRange {
    /// Both ends are included, and may lie a few columns outside the block.
    #[inline]
    pub fn new(first: IVec2, last: IVec2) -> Self {
        // With a facet's bytes added, each byte is 128 plus how far the two overlap on one side.
        let bytes = [last.x + 128 - 63, last.y + 128 - 63, 127 - first.x, 127 - first.y];
        Self(u32::from_le_bytes(bytes.map(|byte| byte as u8)))
    }

    /// Visits the facets whose boxes it meets. They are found first, since a branch for each is hard to predict.
    #[inline(always)]
    pub fn for_each_meeting<'a>(self, facets: &'a [Facet], mut visit: impl FnMut(&'a Facet)) {
        for some in facets.chunks(64) {
            let found = some.iter().rfold(0, |found, facet| found << 1 | u64::from(self.meets(facet)));
            for index in set_bits(found) {
                visit(&some[index]);
            }
        }
    }

    #[inline(always)]
    pub fn meets(self, facet: &Facet) -> bool {
        let [[min_x, min_z], [end_x, end_z]] = facet.columns;
        // XOR with 63 turns the least column into 63 minus it.
        let bytes = u32::from_le_bytes([min_x, min_z, end_x, end_z]) ^ 0x3f3f;
        bytes.wrapping_add(self.0) & 0x8080_8080 == 0x8080_8080
    }
}

/// Reads a facet. Points are relative to its block, as seen from above.
pub trait FacetExt {
    /// The height of its plane.
    fn height_at(&self, point: Vec2) -> f32;

    /// The x and the z of each edge's unit normal, and its offset. A point is `normal · point + offset` inside it.
    fn half_planes(&self) -> [Vec3A; 3];

    /// The least and the greatest height of its triangle.
    fn height_range(&self) -> [f32; 2];

    fn bears_walkers(&self) -> bool;

    /// About how far a point lies outside it. It is 0 or less for one that it covers.
    #[inline(always)]
    fn distance_outside(&self, point: Vec2) -> f32 {
        let [along_x, along_z, offsets] = self.half_planes();
        -(along_x * point.x + along_z * point.y + offsets).min_element()
    }
}

impl FacetExt for Facet {
    #[inline(always)]
    fn height_at(&self, point: Vec2) -> f32 {
        self.height + Vec2::from(self.slope).dot(point)
    }

    #[inline(always)]
    fn half_planes(&self) -> [Vec3A; 3] {
        let unpack = |[a, b, c]: [i16; 3]| Vec3A::new(a.into(), b.into(), c.into());
        let (x, z) = (unpack(self.edges[0]) / PER_UNIT as f32, unpack(self.edges[1]) / PER_UNIT as f32);
        [x, z, unpack(self.edges[2]) / PER_VOXEL as f32 + SLACK - (x + z) * MIDDLE]
    }

    #[inline(always)]
    fn height_range(&self) -> [f32; 2] {
        [f32::from(self.heights[0]) / PER_VOXEL as f32, f32::from(self.heights[1]) / PER_VOXEL as f32]
    }

    #[inline(always)]
    fn bears_walkers(&self) -> bool {
        self.flags & facet_flags::NO_FLOOR == 0
    }
}
