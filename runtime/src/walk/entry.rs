//! Finds the polygon that a walker's point is in.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use navbake_core::cells::PieceId;
use navbake_core::ground::Gait;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::Polygon;
use navbake_formats::run;

use crate::space::{Mesh, OpenSpace, Stand, column_of};

/// The polygons leave out slivers along oblique walls and seams. No free point is more columns than this from one.
const SLIVER: i32 = 4;
/// A point within this many of a chunk's units of an edge counts as on it.
const HAIR: f32 = 0.05;

/// The step to the next chunk, by a portal's way.
pub const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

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
    let in_voxels = |local: Vec2| (chunk << CHUNK_SHIFT).as_dvec2() + local.as_dvec2() / f64::from(UNITS);
    for (number, polygon) in storey().filter(|(_, polygon)| is_by(polygon, 0)) {
        let is_inside_by = |units: f32| {
            edges(&view, polygon).all(|[from, to]| {
                (to - from).perp_dot(local - from) >= units * (to - from).abs().max_element()
            })
        };
        if is_inside_by(0.0) {
            // A snapped point lies on an edge, and only rounding tells on which side.
            let point =
                if is_inside_by(HAIR) { point } else { in_voxels(nearest_inside(&view, polygon, local)) };
            return Some(Entry { chunk, polygon: number, point, bases: polygon.bases });
        }
    }
    let gait = space.gait()?;
    // Ground that does not connect can be as near as the polygon that the sliver was cut from.
    let own = space.stand_between(gait, column_of(point), base, base + gait.band)?.piece;
    let is_connected = |entry: &Entry| {
        let stand = space.stand_between(gait, column_of(entry.point), base, base + gait.band);
        stand.is_some_and(|Stand { piece, .. }| {
            piece.id == own.id || own.contacts().iter().any(|contact| PieceId::behind(contact) == piece.id)
        })
    };
    let (mut best, mut least) = (None, (true, true, f64::INFINITY));
    for (number, polygon) in storey().filter(|(_, polygon)| is_by(polygon, SLIVER)) {
        let inside = in_voxels(nearest_inside(&view, polygon, local));
        let entry = Entry { chunk, polygon: number, point: inside, bases: polygon.bases };
        let distance = inside.distance_squared(point);
        // A polygon of a damaged map can have no nearest point.
        if (false, false, distance) < least && distance.is_finite() {
            let is_in_other_areas =
                space.is_painted() && run(view.gates, polygon.gates) != own.cell.gates(own.piece);
            let rank = (!is_connected(&entry), is_in_other_areas, distance);
            if rank < least {
                best = Some(entry);
                least = rank;
            }
        }
    }
    best
}

/// The point of a polygon that is nearest to one outside it or on its edge. Both are in the chunk's units.
fn nearest_inside(chunk: &ChunkView, polygon: &Polygon, point: Vec2) -> Vec2 {
    let (mut nearest, mut sum, mut count) = (Vec2::INFINITY, Vec2::ZERO, 0.0);
    for [from, to] in edges(chunk, polygon) {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        let on_edge = from.lerp(to, share.clamp(0.0, 1.0));
        if on_edge.distance_squared(point) < nearest.distance_squared(point) {
            nearest = on_edge;
        }
        sum += from;
        count += 1.0;
    }
    // From a hair outside, a portal in line with that edge would be seen from behind, and its ends swapped.
    nearest.move_towards(sum / count, 1.0)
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
