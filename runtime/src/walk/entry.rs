//! Finds the polygon that a walker's point is in.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use navbake_core::ground::Gait;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::Polygon;
use navbake_formats::run;

use crate::space::{Mesh, OpenSpace, column_of};

/// The polygons leave out slivers along oblique walls. No free point is more columns than this from one.
const SLIVER: i32 = 4;

/// Where a point enters the mesh.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    pub chunk: IVec2,
    pub polygon: u32,
    /// The point itself, as seen from above, or the nearest one in the polygon.
    pub point: DVec2,
    /// That of the polygon's storey.
    pub bases: [i32; 2],
}

/// A stored point of a chunk, in voxels.
#[inline]
pub fn unpacked(chunk: IVec2, [x, z]: [u16; 2]) -> DVec2 {
    (chunk << CHUNK_SHIFT).as_dvec2() + DVec2::new(x.into(), z.into()) / f64::from(UNITS)
}

/// The entry of a free point whose band has this base. `None` only in a damaged map.
pub fn entry_of(space: &OpenSpace, mesh: &Mesh, point: DVec3, base: i32) -> Option<Entry> {
    let (point, column) = (point.xz(), column_of(point.xz()));
    let chunk = column >> CHUNK_SHIFT;
    let view = mesh.chunk(chunk);
    let local = ((point - (chunk << CHUNK_SHIFT).as_dvec2()) * f64::from(UNITS)).as_vec2();
    let column = column - (chunk << CHUNK_SHIFT);
    let first = view.polygons.partition_point(|polygon| polygon.bases[1] < base);
    let storey =
        || (first as u32..).zip(&view.polygons[first..]).take_while(|(_, polygon)| polygon.bases[0] <= base);
    let is_by = |polygon: &Polygon, margin: i32| {
        let [min, max] = polygon.columns.map(|[x, z]| IVec2::new(x.into(), z.into()));
        ((column + margin).cmpge(min) & (column - margin).cmple(max)).all()
            && space.is_polygon_open(&view, polygon)
    };
    for (number, polygon) in storey().filter(|(_, polygon)| is_by(polygon, 0)) {
        if edges(&view, polygon).all(|[from, to]| (to - from).perp_dot(local - from) >= 0.0) {
            return Some(Entry { chunk, polygon: number, point, bases: polygon.bases });
        }
    }
    let mut nearest = (f32::INFINITY, None);
    for (number, polygon) in storey().filter(|(_, polygon)| is_by(polygon, SLIVER)) {
        for [from, to] in edges(&view, polygon) {
            let on_edge =
                from.lerp(to, ((local - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0));
            if on_edge.distance_squared(local) < nearest.0 {
                let point = (chunk << CHUNK_SHIFT).as_dvec2() + on_edge.as_dvec2() / f64::from(UNITS);
                nearest = (
                    on_edge.distance_squared(local),
                    Some(Entry { chunk, polygon: number, point, bases: polygon.bases }),
                );
            }
        }
    }
    // A snapped point lies on the very edge, give or take rounding.
    let (squared, entry) = nearest;
    entry.map(|entry| if squared <= 4.0 { Entry { point, ..entry } } else { entry })
}

/// In the chunk's units, with the polygon on their left.
#[inline]
pub fn edges<'a>(chunk: &ChunkView<'a>, polygon: &Polygon) -> impl Iterator<Item = [Vec2; 2]> + use<'a> {
    let corners = run(chunk.corners, polygon.corners);
    let widened = |&[x, z]: &[u16; 2]| Vec2::new(x.into(), z.into());
    let mut last = corners.last().map(widened).unwrap_or_default();
    corners.iter().map(widened).map(move |corner| [std::mem::replace(&mut last, corner), corner])
}

/// The point on the floor, and the base of its band, for a point of a polygon whose storey has these bases.
#[inline]
pub fn on_floor(space: &OpenSpace, gait: &Gait, point: DVec2, [lowest, highest]: [i32; 2]) -> (DVec3, i32) {
    let point = space.rounded(DVec3::new(point.x, 0.0, point.y));
    // No band of a lower storey gets as high as this storey's own in the same column.
    let stand = || space.stand_between(gait, column_of(point.xz()), lowest, highest + 1);
    let base = if lowest == highest { lowest } else { stand().map_or(lowest, |stand| stand.base) };
    (space.rounded(point.with_y(space.floor_height(gait, point.xz(), base))), base)
}
