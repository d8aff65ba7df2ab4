//! Voxelizes one solid shape: an obstacle, a door leaf, a hole or a sector's volume.

use std::ops::Range;

use glam::{DVec3, IVec3};
use navbake_formats::records::Triangle;

use super::interior::{add_interior, closed_shells};
use super::rasterize::{Corners, bounding_voxels, for_each_block, rasterize_one};
use crate::grid::{BLOCK_SHIFT, Layout, MARGIN, OwnedBricks, Rows, Span, WHOLE_BLOCK, bit_run};
use crate::ground::facet_of;

/// Which voxels stand for a shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    /// All that it touches or encloses. A capsule also gets some that it misses by under half a voxel.
    Touched,
    /// The same without those, which takes longer.
    TouchedExactly,
    /// Those wholly inside it.
    Enclosed,
}

/// The blocks that a shape has voxels in, each with those voxels.
pub type ShapeVoxels = Vec<(IVec3, OwnedBricks)>;

/// Triangles, with the closed shells among them.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    pub triangles: Vec<Triangle>,
    pub shells: Vec<Range<usize>>,
}

impl Mesh {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let shells = closed_shells(&mut triangles);
        Self { triangles, shells }
    }

    /// A box around the origin.
    pub fn cuboid(size: [f32; 3]) -> Self {
        // A corner's number has a bit for each axis, set on the high side.
        let corner = |bits: usize| std::array::from_fn(|axis| size[axis] * ((bits >> axis & 1) as f32 - 0.5));
        let triangles = (0..12).map(|index| {
            let (axis, side, half) = (index / 4, index / 2 % 2, index % 2);
            // Both halves of a face share its diagonal, from `least` to `greatest`.
            let least = side << axis;
            let greatest = least | (0b111 ^ 1 << axis);
            let between = least | 1 << ((axis + 1 + half) % 3);
            [least, between, greatest].map(corner)
        });
        Self { triangles: triangles.collect(), shells: std::iter::once(0..12).collect() }
    }

    /// The mesh in voxels, after `to_world` has moved each corner.
    pub fn place(&self, layout: &Layout, to_world: impl Fn([f32; 3]) -> [f32; 3]) -> Solid<'_> {
        let place = |triangle: &Triangle| triangle.map(|corner| layout.to_voxels(to_world(corner)));
        Solid::Mesh { triangles: self.triangles.iter().map(place).collect(), shells: &self.shells }
    }
}

/// A shape where it stands, in voxels.
pub enum Solid<'a> {
    Mesh {
        triangles: Vec<Corners>,
        shells: &'a [Range<usize>],
    },
    /// A sphere if its ends are equal.
    Capsule {
        ends: [DVec3; 2],
        radius: f64,
    },
}

/// From the centre of a voxel to a corner, with the margin.
const HALF_DIAGONAL: f64 = 0.866_025_403_784_439 + MARGIN;

/// The most blocks that the box around one obstacle may overlap within a map.
pub const MAX_OBSTACLE_BLOCKS: u64 = 1 << 16;

impl Solid<'_> {
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Mesh { triangles, .. } => triangles.as_flattened().iter().all(|corner| corner.is_finite()),
            Self::Capsule { ends, .. } => ends.iter().all(|end| end.is_finite()),
        }
    }

    /// A box around the voxels that it touches.
    pub fn span(&self) -> Span {
        match self {
            Self::Mesh { triangles, .. } => span_of(triangles),
            &Self::Capsule { ends: [a, b], radius } => {
                Span::around(a.min(b) - radius - MARGIN, a.max(b) + radius + MARGIN)
            }
        }
    }

    /// Pulls a mesh in by a hair, so that a side on the plane between two voxels touches only the inner one.
    pub fn shrink(&mut self) {
        let Self::Mesh { triangles, .. } = self else { return };
        let corners = triangles.as_flattened_mut();
        let min = corners.iter().fold(DVec3::INFINITY, |min, &corner| min.min(corner));
        let max = corners.iter().fold(DVec3::NEG_INFINITY, |max, &corner| max.max(corner));
        let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
        let scale = ((half - 4.0 * MARGIN) / half).max(DVec3::ZERO);
        for corner in corners {
            *corner = middle + (*corner - middle) * scale;
        }
    }

    /// Its voxels within `extent`.
    pub fn voxels(&self, extent: Span, cover: Cover) -> ShapeVoxels {
        let span = self.span().intersection(extent);
        let mut voxels = Vec::new();
        let keep = &mut |block: IVec3, rows: &mut Rows| {
            *rows &= &Rows::of(span.moved(-(block << BLOCK_SHIFT)));
            if !rows.is_empty() {
                voxels.push((block, OwnedBricks::pack(rows)));
            }
        };
        match *self {
            Self::Mesh { ref triangles, shells } => mesh_blocks(triangles, shells, span, cover, keep),
            Self::Capsule { ends, radius } => {
                let slack = if cover == Cover::Enclosed { -HALF_DIAGONAL } else { HALF_DIAGONAL };
                let belongs =
                    |voxel| cover != Cover::TouchedExactly || distance_to_voxel(ends, voxel) <= radius;
                capsule_blocks(ends, radius + slack, span, belongs, keep);
            }
        }
        voxels
    }

    /// Gives the blocks that [`Self::voxels`] found their facets. A capsule has none.
    pub fn add_facets(&self, extent: Span, voxels: &mut ShapeVoxels) {
        let Self::Mesh { triangles, .. } = self else { return };
        let order = |block: IVec3| [block.z, block.y, block.x];
        for triangle in triangles {
            for_each_block(triangle, extent, |block| {
                if let Some(facet) = facet_of(triangle, block, true)
                    && let Ok(index) = voxels.binary_search_by_key(&order(block), |&(block, _)| order(block))
                {
                    voxels[index].1.facets.push(facet);
                }
            });
        }
    }
}

fn span_of(triangles: &[Corners]) -> Span {
    triangles.iter().map(bounding_voxels).fold(Span::EMPTY, Span::union)
}

/// Passes each block of `span` to `keep`, with the mesh's surface added to its interior or taken from it.
fn mesh_blocks(
    triangles: &[Corners],
    shells: &[Range<usize>],
    span: Span,
    cover: Cover,
    keep: &mut dyn FnMut(IVec3, &mut Rows),
) {
    let order = |block: IVec3| [block.z, block.y, block.x];
    let mut binned = Vec::new();
    for (index, triangle) in triangles.iter().enumerate() {
        for_each_block(triangle, span, |block| binned.push((order(block), index)));
    }
    binned.sort_unstable();
    let shells: Vec<_> = shells.iter().map(|run| &triangles[run.clone()]).map(|s| (s, span_of(s))).collect();
    let mut binned = binned.chunk_by(|a, b| a.0 == b.0).peekable();
    for block in span.blocks().points() {
        let is_crossed = binned.peek().is_some_and(|here| here[0].0 == order(block));
        if !is_crossed && !shells.iter().any(|(_, around)| around.overlaps(Span::of_block(block))) {
            continue;
        }
        let (mut surface, mut rows) = (Rows::EMPTY, Rows::EMPTY);
        if let Some(here) = binned.next_if(|here| here[0].0 == order(block)) {
            for &(_, index) in here {
                rasterize_one(&triangles[index], block, span, &mut surface);
            }
        }
        // A shell under three voxels thick is all surface.
        for (shell, around) in &shells {
            if around.grown(-1).overlaps(Span::of_block(block)) {
                add_interior(shell, block, &mut rows);
            }
        }
        match cover {
            Cover::Touched | Cover::TouchedExactly => rows |= &surface,
            Cover::Enclosed => rows -= &surface,
        }
        keep(block, &mut rows);
    }
}

/// The voxels whose centres lie within `radius` of the segment. Each row is cut back at both ends to a voxel that
/// `belongs`.
fn capsule_blocks(
    [a, b]: [DVec3; 2],
    radius: f64,
    span: Span,
    belongs: impl Fn(IVec3) -> bool,
    keep: &mut dyn FnMut(IVec3, &mut Rows),
) {
    if radius <= 0.0 || radius.is_nan() {
        return;
    }
    for block in span.blocks().points() {
        let origin = block << BLOCK_SHIFT;
        let used = span.moved(-origin).intersection(WHOLE_BLOCK);
        let mut rows = Rows::EMPTY;
        for z in used.min.z..used.max.z {
            for y in used.min.y..used.max.y {
                let centre = (origin + IVec3::new(0, y, z)).as_dvec3() + 0.5;
                let [low, high] = capsule_interval(a - centre, b - centre, radius);
                let bit = |x: f64| ((x + 1.0) as u32).min(32);
                let is_kept = |&x: &u32| belongs(origin + IVec3::new(x as i32, y, z));
                let mut run = bit(low)..bit(high);
                if let Some(first) = run.find(is_kept) {
                    let last = run.rfind(is_kept).unwrap_or(first);
                    rows.0[z as usize][y as usize] = bit_run(first, last + 1);
                }
            }
        }
        keep(block, &mut rows);
    }
}

/// The least distance from the segment to any point of a voxel.
fn distance_to_voxel([a, b]: [DVec3; 2], voxel: IVec3) -> f64 {
    let (start, along) = (a - voxel.as_dvec3(), b - a);
    let gap = |fraction: f64| {
        let point = start + along * fraction;
        point - point.clamp(DVec3::ZERO, DVec3::ONE)
    };
    // The slope of the squared distance never falls, and bends only at the planes of the voxel's faces. So it is a
    // straight line between the two of those that lie nearest to its zero.
    let slope = |fraction: f64| gap(fraction).dot(along);
    let (mut low, mut high) = (0.0, 1.0);
    for fraction in [-start / along, (1.0 - start) / along].into_iter().flat_map(|planes| planes.to_array()) {
        if low < fraction && fraction < high {
            if slope(fraction) < 0.0 { low = fraction } else { high = fraction }
        }
    }
    let (before, after) = (slope(low), slope(high));
    let nearest = if before >= 0.0 {
        low
    } else if after <= 0.0 {
        high
    } else {
        low + (high - low) * before / (before - after)
    };
    gap(nearest).length()
}

/// The part of the x axis within `radius` of the segment from `a` to `b`. Reversed if there is none.
fn capsule_interval(a: DVec3, b: DVec3, radius: f64) -> [f64; 2] {
    let along = b - a;
    let across = along.with_x(0.0).length_squared();
    // Each point of the segment covers a chord of the axis. The extremes are at the ends, or where the
    // chord shrinks as fast as the point advances.
    let mut fractions = [0.0, 1.0, 0.0, 0.0];
    // A segment along x has its extremes at its ends.
    if across > 1e-18 {
        let nearest = -a.with_x(0.0).dot(along) / across;
        let slack = radius * radius - (a + along * nearest).with_x(0.0).length_squared();
        let shift = along.x * (slack.max(0.0) / (across * along.length_squared())).sqrt();
        fractions[2..].copy_from_slice(&[nearest - shift, nearest + shift].map(|t| t.clamp(0.0, 1.0)));
    }
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for fraction in fractions {
        let point = a + along * fraction;
        let half_chord = (radius * radius - point.with_x(0.0).length_squared()).sqrt();
        // Farther than the radius from the axis the chord is NaN, which `min` and `max` pass over.
        low = low.min(point.x - half_chord);
        high = high.max(point.x + half_chord);
    }
    [low, high]
}
