//! Conservative voxelization of triangles, a row of voxels at a time.
//!
//! A voxel meets a triangle unless one of thirteen axes separates them (Akenine-Möller, "Fast 3D
//! Triangle-Box Overlap Testing"). Along a row each axis allows one interval, so a row is the AND of a
//! few bit masks. Each interval comes from all three corners, so it is safe whatever its slope: slivers
//! and zero-area triangles need no special case.
//!
//! | Axes | Tested by |
//! |---|---|
//! | The 3 of the grid | The bounding box |
//! | The 9 cross products of those with the edges | A [`Shadow`] on each of the planes xy, xz and yz |
//! | The normal | The [`Plane`] |
//!
//! Most triangles of a level are small or lie along the grid, and need only some of these tests. Masks are
//! computed for an *eighth* at a time: eight successive values of y or z, which fill one vector.

use glam::{DVec3, IVec3};

use crate::cpu::vectorized;
use crate::grid::{
    BLOCK, BLOCK_SHIFT, MARGIN, MAX_COORDINATE, Rows, Span, WHOLE_BLOCK, bit_run, set_bits, voxel_of_near,
};

/// A triangle's corners, in voxels.
pub type Corners = [DVec3; 3];

/// Half the edge of a voxel, with the margin.
const HALF: f64 = 0.5 + MARGIN;
/// A run smaller than this share of its rise counts as this share, which keeps slopes finite.
const LEAST_RUN: f64 = 1e-8;
/// Keeps a slope defined where both its rise and its run are zero.
const TINY: f64 = 1e-200;
/// Up to this sum of the sides of its box, in blocks, a triangle is given every block of that box: at most 12.
pub const FEW_BLOCKS: i32 = 7;
/// 2²³. An `f32` this large has no fraction bits, so adding it leaves a rounded integer in the low bits.
const ROUNDER: f32 = 8_388_608.0;

// The axes along which a triangle covers more than one voxel, as `BVec3::bitmask` gives them.
const ALONG_XYZ: u32 = 0b111;
const ALONG_XY: u32 = 0b011;
const ALONG_XZ: u32 = 0b101;
const ALONG_YZ: u32 = 0b110;
const ALONG_Z: u32 = 0b100;

/// The voxels that a triangle's bounding box touches.
#[inline(always)]
pub fn bounding_voxels([a, b, c]: &Corners) -> Span {
    let far = DVec3::splat(f64::from(2 * MAX_COORDINATE));
    let (min, max) = (a.min(*b).min(*c) - MARGIN, a.max(*b).max(*c) + MARGIN);
    Span::new(voxel_of_near(min.max(-far).min(far)), voxel_of_near(max.max(-far).min(far)) + 1)
}

/// Sets the voxels of `block` within `extent` that the triangles touch.
pub fn rasterize(triangles: impl Iterator<Item = Corners>, block: IVec3, extent: Span, rows: &mut Rows) {
    let origin = block << BLOCK_SHIFT;
    let clip = extent.moved(-origin).intersection(WHOLE_BLOCK);
    vectorized(
        #[inline(always)]
        || {
            for [a, b, c] in triangles {
                let origin = origin.as_dvec3();
                add_triangle(&[a - origin, b - origin, c - origin], clip, rows);
            }
        },
    );
}

/// [`rasterize`] for one triangle. It is a large function, and callers that are not hot share this copy.
#[inline(never)]
pub fn rasterize_one(triangle: &Corners, block: IVec3, extent: Span, rows: &mut Rows) {
    rasterize(std::iter::once(*triangle), block, extent, rows);
}

/// Visits every block within `extent` that the triangle touches, and perhaps a few that it does not.
#[inline(always)]
pub fn for_each_block(triangle: &Corners, extent: Span, mut visit: impl FnMut(IVec3)) {
    let voxels = bounding_voxels(triangle).intersection(extent);
    if voxels.is_empty() {
        return;
    }
    let (first, last) = (voxels.min >> BLOCK_SHIFT, (voxels.max - 1) >> BLOCK_SHIFT);
    let blocks = Span::new(first, last + 1);
    if first == last {
        visit(first);
    } else if blocks.size().element_sum() <= FEW_BLOCKS {
        for block in blocks.points() {
            visit(block);
        }
    } else {
        for_each_block_of_large(triangle, blocks, &mut visit);
    }
}

/// Finds the blocks by rasterizing the triangle at 1/32 of its size, where each voxel stands for a block.
fn for_each_block_of_large(triangle: &Corners, blocks: Span, visit: &mut dyn FnMut(IVec3)) {
    let shrunk = triangle.map(|corner| corner / f64::from(BLOCK));
    for window in blocks.blocks().points() {
        let mut rows = Rows::EMPTY;
        rasterize_one(&shrunk, window, blocks, &mut rows);
        let origin = window << BLOCK_SHIFT;
        let used = blocks.moved(-origin).intersection(WHOLE_BLOCK);
        for z in used.min.z..used.max.z {
            for y in used.min.y..used.max.y {
                let row = rows.0[z as usize][y as usize];
                for x in set_bits(row.into()) {
                    visit(origin + IVec3::new(x as i32, y, z));
                }
            }
        }
    }
}

/// Sets the voxels of `clip` that a triangle touches. Both are relative to the block.
///
/// Here and below, `% 32` changes no index. It spares a bounds check.
#[inline(always)]
fn add_triangle(triangle: &Corners, clip: Span, rows: &mut Rows) {
    let whole = bounding_voxels(triangle);
    let span = whole.intersection(clip);
    if span.is_empty() {
        return;
    }
    let along_x = bit_run(span.min.x as u32, span.max.x as u32);
    if is_small_and_set(span, along_x, rows) {
        return;
    }
    let along_y = bit_run(span.min.y as u32, span.max.y as u32);
    match whole.size().cmpgt(IVec3::ONE).bitmask() {
        ALONG_XYZ => add_oblique(triangle, span, [along_x, along_y], rows),
        // A triangle that is one voxel thick touches all that its shadow on that plane does.
        ALONG_XY => {
            let shadow = Shadow::new(triangle, 0, 1);
            for eighth in eighths(span.min.y, span.max.y) {
                add_eight(
                    &mut rows.0[span.min.z as usize % 32],
                    eighth,
                    along_y,
                    shadow.masks(eighth, along_x),
                );
            }
        }
        ALONG_XZ => {
            let shadow = Shadow::new(triangle, 0, 2);
            for eighth in eighths(span.min.z, span.max.z) {
                let xs = shadow.masks(eighth, along_x);
                for z in slices(span, eighth) {
                    rows.0[z % 32][span.min.y as usize % 32] |= xs[z % 8];
                }
            }
        }
        ALONG_YZ => {
            let shadow = Shadow::new(triangle, 1, 2);
            for eighth in eighths(span.min.z, span.max.z) {
                let ys = shadow.masks(eighth, along_y);
                for z in slices(span, eighth) {
                    for part in eighths(span.min.y, span.max.y) {
                        add_eight(&mut rows.0[z % 32], part, ys[z % 8], [along_x; 8]);
                    }
                }
            }
        }
        // And one that stays within one line touches all of that line.
        ALONG_Z => {
            let y = span.min.y as usize % 32;
            for z in span.min.z..span.max.z {
                rows.0[z as usize % 32][y] |= along_x;
            }
        }
        // A line along x or y, or a single voxel.
        _ => {
            let slice = &mut rows.0[span.min.z as usize % 32];
            for y in span.min.y..span.max.y {
                slice[y as usize % 32] |= along_x;
            }
        }
    }
}

/// Whether `span` is at most 2 by 2 rows, and all set. In a fine mesh, its neighbours often see to that.
#[inline(always)]
fn is_small_and_set(span: Span, along_x: u32, rows: &Rows) -> bool {
    let (first, last) = (span.min, span.max - 1);
    let row = |y: i32, z: i32| rows.0[z as usize % 32][y as usize % 32];
    let corners = row(first.y, first.z) & row(last.y, first.z) & row(first.y, last.z) & row(last.y, last.z);
    let unset = along_x & !corners;
    let beyond_two_rows = ((last.y - first.y) | (last.z - first.z)) as u32 >> 1;
    // One test for both, since neither can be predicted.
    unset | beyond_two_rows == 0
}

/// ORs masks into those of eight rows whose bit is set in `ys`.
#[inline(always)]
fn add_eight(slice: &mut [u32; 32], eighth: usize, ys: u32, masks: [u32; 8]) {
    let (rows, ys) = (&mut slice.as_chunks_mut::<8>().0[eighth], ys >> (8 * eighth));
    for lane in 0..8 {
        rows[lane] |= if ys & 1 << lane != 0 { masks[lane] } else { 0 };
    }
}

/// The values of z that are both in `span` and in one group of eight.
#[inline(always)]
fn slices(span: Span, eighth: usize) -> std::ops::Range<usize> {
    (span.min.z as usize).max(8 * eighth)..(span.max.z as usize).min(8 * eighth + 8)
}

/// The general case, with all thirteen axes. Shadows depend on y or z alone, so only the plane costs per row.
#[inline(always)]
fn add_oblique(triangle: &Corners, span: Span, [along_x, along_y]: [u32; 2], rows: &mut Rows) {
    let (x_by_y, x_by_z) = (Shadow::new(triangle, 0, 1), Shadow::new(triangle, 0, 2));
    let (y_by_z, plane) = (Shadow::new(triangle, 1, 2), Plane::new(triangle));
    let mut row_masks = [[0; 8]; 4];
    for eighth in eighths(span.min.y, span.max.y) {
        row_masks[eighth] = x_by_y.masks(eighth, along_x);
    }
    for eighth in eighths(span.min.z, span.max.z) {
        let (xs, ys) = (x_by_z.masks(eighth, along_x), y_by_z.masks(eighth, along_y));
        for z in slices(span, eighth) {
            add_slice(&mut rows.0[z % 32], &plane, z, xs[z % 8], ys[z % 8], &row_masks);
        }
    }
}

/// Adds slice `z`, in which the shadows allow the bits `xs` of the rows `ys`, and `row_masks` of each row.
#[inline(always)]
fn add_slice(slice: &mut [u32; 32], plane: &Plane, z: usize, xs: u32, ys: u32, row_masks: &[[u32; 8]; 4]) {
    let from_z = plane.per_z * z as f32;
    let (low, high) = (plane.low + from_z, plane.high + from_z);
    for eighth in eighths(ys.trailing_zeros() as i32, 32 - ys.leading_zeros() as i32) {
        let mut masks = row_masks[eighth];
        for (mask, y) in masks.iter_mut().zip(&LANES[eighth]) {
            *mask &= mask_between(low + plane.per_y * y, high + plane.per_y * y) & xs;
        }
        add_eight(slice, eighth, ys, masks);
    }
}

/// The groups of eight that the numbers from `start` up to `end` fall in.
#[inline(always)]
fn eighths(start: i32, end: i32) -> std::ops::Range<usize> {
    start as usize / 8..(end as usize).div_ceil(8).min(4)
}

/// The coordinates in each eighth.
static LANES: [[f32; 8]; 4] = [
    [0., 1., 2., 3., 4., 5., 6., 7.],
    [8., 9., 10., 11., 12., 13., 14., 15.],
    [16., 17., 18., 19., 20., 21., 22., 23.],
    [24., 25., 26., 27., 28., 29., 30., 31.],
];

/// The voxels whose centres lie between `low` and `high`.
#[inline(always)]
fn mask_between(low: f32, high: f32) -> u32 {
    // `as u32` would not vectorize as well. Six bits hold 0 to 32.
    let round = |x: f32| (least(greatest(x, 0.0), 32.0) + ROUNDER).to_bits() & 63;
    bit_run(round(low), round(high))
}

// Unlike `min` and `max`, these are one instruction.
#[inline(always)]
fn least<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
fn greatest<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// A triangle projected on two axes, u and v.
///
/// It is the intersection of three bands. Each runs parallel to an edge, from that edge to the opposite
/// corner, and is widened by a voxel's own extent across it. In row v, a band holds the voxels whose centres
/// have u from `low + slope * v` to `high + slope * v`.
///
/// ```text
///   v       /       c
///   ^      /    .  /       the band of the edge from b to c
///   |     / .     /
///   |    a-------b
///   +--> u
/// ```
struct Shadow {
    slope: [f32; 4],
    low: [f32; 4],
    high: [f32; 4],
}

impl Shadow {
    #[inline(always)]
    fn new([a, b, c]: &Corners, along: usize, by: usize) -> Self {
        let u = [a[along], b[along], c[along]];
        // Less a half, so that a row's index stands for its centre.
        let v = [a[by] - 0.5, b[by] - 0.5, c[by] - 0.5];
        // A fourth lane fills the vector.
        let rise = [u[1] - u[0], u[2] - u[1], u[0] - u[2], 0.0];
        let run = [v[1] - v[0], v[2] - v[1], v[0] - v[2], 0.0];
        let mut shadow = Self { slope: [0.0; 4], low: [0.0; 4], high: [0.0; 4] };
        for edge in 0..4 {
            let slope = rise[edge] / at_least(run[edge], rise[edge].abs());
            let [p, q, r] = [u[0] - slope * v[0], u[1] - slope * v[1], u[2] - slope * v[2]];
            let widening = HALF * (1.0 + slope.abs());
            shadow.slope[edge] = slope as f32;
            shadow.low[edge] = (least(least(p, q), r) - widening) as f32;
            shadow.high[edge] = (greatest(greatest(p, q), r) + widening) as f32;
        }
        shadow
    }

    /// For eight values of the second axis, the voxels of `within` that the shadow touches.
    #[inline(always)]
    fn masks(&self, eighth: usize, within: u32) -> [u32; 8] {
        let mut masks = [0; 8];
        for (mask, at) in masks.iter_mut().zip(&LANES[eighth]) {
            let (mut low, mut high) = (f32::MIN, f32::MAX);
            for edge in 0..3 {
                let shift = self.slope[edge] * at;
                low = greatest(self.low[edge] + shift, low);
                high = least(self.high[edge] + shift, high);
            }
            *mask = mask_between(low, high) & within;
        }
        masks
    }
}

/// `run`, pushed away from zero if it is tiny beside `rise`.
#[inline(always)]
fn at_least(run: f64, rise: f64) -> f64 {
    greatest(run.abs(), LEAST_RUN * rise + TINY).copysign(run)
}

/// A triangle's plane, as a band of x that moves with y and z.
struct Plane {
    per_y: f32,
    per_z: f32,
    low: f32,
    high: f32,
}

impl Plane {
    #[inline(always)]
    fn new([a, b, c]: &Corners) -> Self {
        let normal = (b - a).cross(c - a);
        let scale = -1.0 / at_least(normal.x, normal.y.abs() + normal.z.abs());
        let (per_y, per_z) = (normal.y * scale, normal.z * scale);
        let offset = |corner: &DVec3| corner.x - per_y * (corner.y - 0.5) - per_z * (corner.z - 0.5);
        let (p, q, r) = (offset(a), offset(b), offset(c));
        let widening = HALF * (1.0 + per_y.abs() + per_z.abs());
        Self {
            per_y: per_y as f32,
            per_z: per_z as f32,
            low: (least(least(p, q), r) - widening) as f32,
            high: (greatest(greatest(p, q), r) + widening) as f32,
        }
    }
}
