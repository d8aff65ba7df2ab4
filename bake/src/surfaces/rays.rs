//! Which surfaces a ray crosses, and from which side.

use glam::{DVec2, DVec3, Vec3};

use super::tree::{Corners, Seeker, Tree, widened};
use crate::input::{Part, Triangle};

/// Triangles within this many voxels of each other along a ray are one surface.
const SAME_SURFACE: f64 = 1.0 / 256.0;

/// The static geometry of a level.
pub struct Surfaces<'a> {
    pub(super) parts: Vec<&'a Part<'a>>,
    pub(super) tree: Tree<'a>,
    pub(super) is_inside_out: bool,
    pub voxel_size: f64,
}

/// The side of a surface that a ray meets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
    /// A double-sided face, or the faces of two solids that touch.
    Both,
}

impl Side {
    /// The side that a ray from the other way meets.
    pub fn opposite(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
            Self::Both => Self::Both,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    /// In metres.
    pub distance: f64,
    pub side: Side,
    /// The cosine of the surface's slope: 1 for a floor or a ceiling, and 0 for a wall.
    pub levelness: f64,
}

impl Surfaces<'_> {
    /// The least and the greatest corner of the box around them, if there are any.
    pub fn corners(&self) -> Option<[DVec3; 2]> {
        self.tree.corners().map(|corners| corners.map(|corner| corner.as_dvec3()))
    }

    /// Roughly where the detail is: the middle of each bunch of triangles, and their number.
    pub fn clumps(&self) -> impl Iterator<Item = (DVec3, usize)> {
        self.tree.bunches().map(|([min, max], triangles)| (min.midpoint(max).as_dvec3(), triangles))
    }

    /// The first surface along a unit direction.
    pub fn first(&self, from: DVec3, direction: DVec3) -> Option<Crossing> {
        self.cast(from, direction, f64::MAX, 2.0 * self.voxel_size).first().copied()
    }

    /// Whether a ray that has met a surface meets no other after it.
    pub fn is_last(&self, from: DVec3, direction: DVec3, met: &Crossing) -> bool {
        let behind = from + direction * (met.distance + self.voxel_size / 8.0);
        self.cast(behind, direction, f64::MAX, f64::NEG_INFINITY).is_empty()
    }

    /// Every surface within `range` metres along a unit direction, nearest first.
    pub fn all(&self, from: DVec3, direction: DVec3, range: f64) -> Vec<Crossing> {
        self.cast(from, direction, range, f64::INFINITY)
    }

    /// A point on a floor lies within that floor's voxels, from where either side is near. This moves it above them.
    pub fn lifted_off_floor(&self, point: [f32; 3]) -> [f32; 3] {
        let from = Vec3::from(point).as_dvec3() + DVec3::Y * self.voxel_size / 2.0;
        match self.all(from, DVec3::NEG_Y, self.voxel_size).first() {
            Some(floor) => from.with_y(from.y - floor.distance + 1.25 * self.voxel_size).as_vec3().into(),
            None => point,
        }
    }

    /// It looks `depth` metres beyond the first surface. With less than none, it stops at whichever it comes upon.
    fn cast(&self, from: DVec3, direction: DVec3, range: f64, depth: f64) -> Vec<Crossing> {
        // Far from the origin, rounding parts faces that were modelled in one plane.
        let tolerance =
            SAME_SURFACE * self.voxel_size + 2.0 * f64::from(f32::EPSILON) * from.abs().max_element();
        // A finite inverse keeps NaN out of the test of a box.
        let inverse = direction.recip().clamp(DVec3::splat(-1e100), DVec3::splat(1e100));
        let mut ray = Ray { from, direction, inverse, range, tolerance, depth, hits: Vec::new() };
        self.tree.search(&mut ray);
        let mut hits = ray.hits;
        hits.sort_by(|a, b| {
            let by_distance = a.distance.total_cmp(&b.distance);
            by_distance.then(a.levelness.total_cmp(&b.levelness))
        });
        hits.dedup_by(|next, first| {
            let is_same = next.distance <= first.distance + tolerance;
            if is_same && next.side != first.side {
                first.side = Side::Both;
            }
            is_same
        });
        if self.is_inside_out {
            for hit in &mut hits {
                hit.side = hit.side.opposite();
            }
        }
        // A player sees through a back, to the front that lies right behind it. Outlines are drawn that way.
        hits.dedup_by(|next, first| {
            let is_outline = [first.side, next.side] == [Side::Back, Side::Front]
                && next.distance <= first.distance + self.voxel_size;
            if is_outline {
                first.side = Side::Both;
            }
            is_outline
        });
        hits
    }
}

/// The `index`th of a sequence of level unit vectors, any few of which in a row are spread all round.
pub fn around(index: usize) -> DVec2 {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    // Going round a diamond needs no trigonometry. The offset keeps the first off the axes, along which walls run.
    let along = 4.0 * (0.07 + index as f64 * GOLDEN_RATIO).fract();
    let x = (along - 2.0).abs() - 1.0;
    DVec2::new(x, (1.0 - x.abs()).copysign(2.0 - along)).normalize()
}

struct Ray {
    from: DVec3,
    direction: DVec3,
    inverse: DVec3,
    range: f64,
    tolerance: f64,
    depth: f64,
    hits: Vec<Crossing>,
}

impl Seeker for Ray {
    #[inline]
    fn distance_to(&self, [min, max]: &Corners) -> Option<f64> {
        let to_min = (min.as_dvec3() - self.from) * self.inverse;
        let to_max = (max.as_dvec3() - self.from) * self.inverse;
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element().min(self.range);
        (entry <= exit + self.tolerance).then_some(entry)
    }

    /// The test of Möller and Trumbore.
    #[inline]
    fn meet(&mut self, triangle: &Triangle) {
        let [a, b, c] = widened(triangle);
        let (first_edge, second_edge, offset) = (b - a, c - a, self.from - a);
        let across = self.direction.cross(second_edge);
        let facing = first_edge.dot(across);
        let u = offset.dot(across) / facing;
        if !(0.0..=1.0).contains(&u) {
            return;
        }
        let along = offset.cross(first_edge);
        let (v, distance) = (self.direction.dot(along) / facing, second_edge.dot(along) / facing);
        if v >= 0.0 && u + v <= 1.0 && (0.0..=self.range).contains(&distance) {
            let side = if facing > 0.0 { Side::Front } else { Side::Back };
            let levelness = first_edge.cross(second_edge).normalize_or_zero().y.abs();
            self.hits.push(Crossing { distance, side, levelness });
            self.range = self.range.min(distance + self.depth);
        }
    }
}
