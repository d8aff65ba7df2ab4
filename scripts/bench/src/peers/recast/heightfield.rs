//! The peer's input and settings, and the first stages of a build, which a solo mesh and a tile share.

use anyhow::{Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;

use super::owned::Owned;

/// How far a simplified edge may stray from the cells, in cells.
pub const EDGE_ERROR: f32 = 1.3;

/// A walker, in metres and degrees.
#[derive(Clone, Copy)]
pub struct Body {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
}

/// A convex stretch of floor with a number of its own, from 1 to 62.
#[derive(Clone, Copy)]
pub struct MarkedArea {
    pub corners: [[f32; 3]; 4],
    pub heights: [f32; 2],
    pub number: u8,
}

/// Triangles in the peer's own form, ready to be built any number of times.
pub struct Input {
    pub(super) vertices: Vec<[f32; 3]>,
    pub(super) triangles: Vec<[i32; 3]>,
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    pub(super) body: Body,
    /// The width and the height of a cell.
    pub(super) cell: f32,
    /// Where two overlap, the later counts.
    pub areas: Vec<MarkedArea>,
    /// Off-mesh connections, which lead one way. Only a solo mesh gets them.
    pub connections: Vec<[[f32; 3]; 2]>,
}

impl Input {
    pub fn new(triangles: &[[[f32; 3]; 3]], body: Body, cell: f32) -> Self {
        let vertices = triangles.as_flattened().to_vec();
        let points = || vertices.iter().copied().map(Vec3::from);
        Self {
            min: points().fold(Vec3::MAX, Vec3::min),
            max: points().fold(Vec3::MIN, Vec3::max),
            triangles: (0..triangles.len() as i32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
            vertices,
            body,
            cell,
            areas: Vec::new(),
            connections: Vec::new(),
        }
    }

    /// To the nearest cell. The demo rounds a radius up, and in `f32` 0.3 / 0.1 is a little over 3.
    pub(super) fn in_cells(&self, metres: f32) -> i32 {
        (metres / self.cell).round() as i32
    }

    /// The cells along x and z.
    pub(super) fn size(&self) -> [i32; 2] {
        let size = ((self.max - self.min) / self.cell).ceil();
        [size.x as i32, size.z as i32]
    }

    /// The floor that the body fits on, over `size` cells from `min`. `triangles` are some of `self`'s.
    pub(super) fn walkable(
        &self,
        context: &Owned<rcContext>,
        triangles: &[[i32; 3]],
        min: Vec3,
        size: [i32; 2],
    ) -> Result<Owned<rcCompactHeightfield>> {
        let Self { body, cell, .. } = *self;
        let [radius, height, step] = [body.radius, body.height, body.step].map(|size| self.in_cells(size));
        let [width, depth] = size;
        let max = [min.x + width as f32 * cell, self.max.y, min.z + depth as f32 * cell];
        let min = min.to_array();
        let (vertices, vertex_count) = (self.vertices.as_ptr().cast(), self.vertices.len() as i32);
        let (indices, count) = (triangles.as_ptr().cast(), triangles.len() as i32);
        let mut areas = vec![0; triangles.len()];
        let (context, areas) = (context.raw(), areas.as_mut_ptr());

        // SAFETY: each array comes with its length, the indices are in range, and each stage gets what the one
        // before it made.
        unsafe {
            let solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let field = solid.raw();
            ensure!(rcCreateHeightfield(
                context,
                field,
                width,
                depth,
                min.as_ptr(),
                max.as_ptr(),
                cell,
                cell
            ));
            rcMarkWalkableTriangles(context, body.slope, vertices, vertex_count, indices, count, areas);
            ensure!(rcRasterizeTriangles(
                context,
                vertices,
                vertex_count,
                indices,
                areas,
                count,
                field,
                step
            ));

            rcFilterLowHangingWalkableObstacles(context, step, field);
            rcFilterLedgeSpans(context, height, step, field);
            rcFilterWalkableLowHeightSpans(context, height, field);

            let compact = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            ensure!(rcBuildCompactHeightfield(context, height, step, field, compact.raw()));
            ensure!(rcErodeWalkableArea(context, radius, compact.raw()));
            for MarkedArea { corners, heights: [low, high], number } in &self.areas {
                rcMarkConvexPolyArea(
                    context,
                    corners.as_ptr().cast(),
                    4,
                    *low,
                    *high,
                    *number,
                    compact.raw(),
                );
            }
            Ok(compact)
        }
    }
}

/// A build context with its log and its timers off.
pub fn quiet_context() -> Owned<rcContext> {
    // SAFETY: the two functions are a pair.
    unsafe { Owned::new(CreateContext(false), DeleteContext) }
}
