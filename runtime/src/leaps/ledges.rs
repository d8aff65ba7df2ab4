//! Picks the points along the outer edges of the polygons from which leaps are tried.

use glam::{DVec2, IVec2, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::Polygon;
use navbake_formats::run;

use super::footholds::PolygonId;
use crate::space::{Mesh, column_of};
use crate::walk::edges;

/// A shorter stretch is only what the inset leaves beside a portal.
const SHORTEST: f64 = 0.5;

/// A point on an outer edge. It may be at a wall as well as at a drop.
#[derive(Clone, Copy)]
pub struct Sample {
    pub polygon: PolygonId,
    pub point: DVec2,
    /// A unit vector.
    pub outwards: DVec2,
    /// The length of edge that it stands for.
    pub part: f64,
}

/// The samples in the columns of some voxels. Those of longer parts rank first, since they face the truest way.
pub fn samples_in(mesh: &Mesh, voxels: Span, spacing: f64) -> Vec<Sample> {
    let mut samples = Vec::new();
    for chunk in chunks_of(voxels) {
        add_samples(&mesh.chunk(chunk), chunk, [voxels.min.xz(), voxels.max.xz() - 1], spacing, &mut samples);
    }
    samples.sort_by(|a, b| b.part.total_cmp(&a.part));
    samples
}

/// The chunks that hold the columns of some voxels, in the order of their numbers.
pub fn chunks_of(voxels: Span) -> impl Iterator<Item = IVec2> {
    Span::new(voxels.min.with_y(0), voxels.max.with_y(1)).coarse(CHUNK_SHIFT).points().map(|chunk| chunk.xz())
}

/// Adds the samples of a chunk that lie in the columns from `first` to `last`, both included.
///
/// Each stretch of edge that leads to no other polygon is cut into equal parts of at most `spacing`, and gets a
/// sample in the middle of each.
fn add_samples(
    view: &ChunkView,
    chunk: IVec2,
    [first, last]: [IVec2; 2],
    spacing: f64,
    samples: &mut Vec<Sample>,
) {
    let origin = chunk << CHUNK_SHIFT;
    for (index, polygon) in (0..).zip(view.polygons) {
        let [min, max] = polygon.columns.map(|[x, z]| origin + IVec2::new(x.into(), z.into()));
        if (min.cmpgt(last) | max.cmplt(first)).any() {
            continue;
        }
        for_each_outer_stretch(view, polygon, |ends| {
            let [from, to] = ends.map(|end| origin.as_dvec2() + end / f64::from(UNITS));
            let length = from.distance(to);
            if length < SHORTEST {
                return;
            }
            let count = (length / spacing) as u32 + 1;
            for part in 0..count {
                let point = from.lerp(to, (f64::from(part) + 0.5) / f64::from(count));
                if (column_of(point).cmpge(first) & column_of(point).cmple(last)).all() {
                    samples.push(Sample {
                        polygon: (chunk, index),
                        point,
                        part: length / f64::from(count),
                        outwards: (from - to).perp() / length,
                    });
                }
            }
        });
    }
}

/// Visits what its portals leave of a polygon's edges, in the chunk's units, with the polygon on the left.
fn for_each_outer_stretch(view: &ChunkView, polygon: &Polygon, mut visit: impl FnMut([DVec2; 2])) {
    let widened = |[x, z]: [u16; 2]| DVec2::new(x.into(), z.into());
    let portals = run(view.portals, polygon.portals);
    for [from, to] in edges(view, polygon).map(|ends| ends.map(|end| end.as_dvec2())) {
        // All of these are whole numbers, so the tests are exact.
        let progress = |point: DVec2| (to - from).dot(point - from);
        let is_in_line = |point: DVec2| (to - from).perp_dot(point - from) == 0.0;
        let mut start = from;
        while progress(start) < progress(to) {
            let ahead = portals.iter().map(|portal| [widened(portal.right), widened(portal.left)]).filter(
                |&[right, left]| {
                    is_in_line(right)
                        && is_in_line(left)
                        && progress(left) > progress(start)
                        && progress(right) < progress(to)
                },
            );
            let [stop, next] =
                ahead.min_by(|a, b| progress(a[0]).total_cmp(&progress(b[0]))).unwrap_or([to; 2]);
            if progress(stop) > progress(start) {
                visit([start, stop]);
            }
            start = next;
        }
    }
}
