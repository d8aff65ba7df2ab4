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

impl Entry {
    /// Whether it is apart from the point that it was found for. A snapped one is off the mesh only by rounding.
    pub fn is_aside_from(&self, point: DVec3) -> bool {
        self.point.distance_squared(point.xz()) > (3.0 / f64::from(UNITS)) * (3.0 / f64::from(UNITS))
    }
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
                nearest = (on_edge.distance_squared(local), Some((number, polygon, on_edge)));
            }
        }
    }
    let (number, polygon, on_edge) = nearest.1?;
    // From a hair outside, a portal in line with that edge would be seen from behind, and its ends swapped.
    let middle =
        edges(&view, polygon).map(|[from, _]| from).sum::<Vec2>() / edges(&view, polygon).count() as f32;
    let inside = on_edge.move_towards(middle, 1.0);
    let point = (chunk << CHUNK_SHIFT).as_dvec2() + inside.as_dvec2() / f64::from(UNITS);
    Some(Entry { chunk, polygon: number, point, bases: polygon.bases })
}

/// In the chunk's units, with the polygon on their left.
#[inline]
pub fn edges<'a>(chunk: &ChunkView<'a>, polygon: &Polygon) -> impl Iterator<Item = [Vec2; 2]> + use<'a> {
    let corners = run(chunk.corners, polygon.corners);
    let widened = |&[x, z]: &[u16; 2]| Vec2::new(x.into(), z.into());
    let mut last = corners.last().map(widened).unwrap_or_default();
    corners.iter().map(widened).map(move |corner| [std::mem::replace(&mut last, corner), corner])
}

/// The point on the floor, for a point of a polygon whose storey has these bases.
#[inline]
pub fn on_floor(space: &OpenSpace, gait: &Gait, point: DVec2, [lowest, highest]: [i32; 2]) -> DVec3 {
    let point = space.rounded(DVec3::new(point.x, 0.0, point.y));
    // No band of a lower storey gets as high as this storey's own in the same column.
    let stand = || space.stand_between(gait, column_of(point.xz()), lowest, highest + 1);
    let base = if lowest == highest { lowest } else { stand().map_or(lowest, |stand| stand.base) };
    space.rounded(point.with_y(space.floor_height(gait, point.xz(), base)))
}
