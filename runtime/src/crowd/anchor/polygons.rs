//! Moves a point over a walker's polygons, as Detour's `raycast` does.
//!
//! Paths and slides run exactly along edges and through corners, so each test has a tolerance. A line leaves
//! a polygon by the portal whose ends lie on its two sides, and meets a wall only if there is none.

use glam::{DVec2, IVec2, Vec2};
use navbake_core::ground::Gait;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::{Polygon, Portal, portal_flags};
use navbake_formats::run;

use crate::space::{OpenSpace, column_of};
use crate::walk::{Entry, edges};

/// A line crosses no more polygons than this, even in a damaged map.
const MOST_POLYGONS: usize = 1024;

/// One polygon of the mesh.
#[derive(Clone, Copy)]
pub struct Place {
    pub chunk: IVec2,
    polygon: u32,
    /// Those of its storey.
    bases: [i32; 2],
}

/// A move, in the units of one chunk.
#[derive(Clone, Copy)]
struct Line {
    from: Vec2,
    to: Vec2,
    /// The distance between a border and the edge of its column.
    inset: f32,
}

impl Place {
    pub fn of(entry: &Entry) -> Self {
        Self { chunk: entry.chunk, polygon: entry.polygon, bases: entry.bases }
    }

    /// Moves straight from a point of this polygon. Returns where that ends, and the normal of the wall there.
    #[inline]
    pub fn sweep(&mut self, space: &OpenSpace, from: DVec2, to: DVec2) -> (DVec2, Option<DVec2>) {
        let mesh = space.mesh();
        let mut chunk = mesh.chunk(self.chunk);
        let inset = (space.layout.inset * f64::from(UNITS)) as f32;
        for _ in 0..MOST_POLYGONS {
            let Some(polygon) = chunk.polygons.get(self.polygon as usize) else { break };
            self.bases = polygon.bases;
            let origin = (self.chunk << CHUNK_SHIFT).as_dvec2();
            let local = |point: DVec2| ((point - origin) * f64::from(UNITS)).as_vec2();
            let line = Line { from: local(from), to: local(to), inset };
            if edges(&chunk, polygon).all(|[start, end]| (end - start).perp_dot(line.to - start) >= 0.0) {
                return (to, None);
            }
            if let Some(portal) = line.exit(run(chunk.portals, polygon.portals)) {
                let (mut at, mut beyond) = (self.chunk, chunk);
                if portal.flags & portal_flags::LEAVES_CHUNK != 0 {
                    at += [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                        [(portal.flags & portal_flags::WAY) as usize];
                    beyond = mesh.chunk(at);
                }
                if beyond
                    .polygons
                    .get(portal.to as usize)
                    .is_some_and(|next| space.is_polygon_open(&beyond, next))
                {
                    self.chunk = at;
                    self.polygon = portal.to;
                    chunk = beyond;
                    continue;
                }
            }
            let (end, wall) = line.stop(&chunk, polygon);
            return (origin + end.as_dvec2() / f64::from(UNITS), wall.map(|normal| normal.as_dvec2()));
        }
        (from, Some((from - to).normalize_or_zero()))
    }

    /// The base of the band at a point of this polygon.
    #[inline]
    pub fn base(&self, space: &OpenSpace, gait: &Gait, point: DVec2) -> i32 {
        let [lowest, highest] = self.bases;
        if lowest == highest {
            return lowest;
        }
        space
            .stand_between(gait, column_of(point), lowest, highest.saturating_add(1))
            .map_or(lowest, |stand| stand.base)
    }
}

impl Line {
    /// The portal that it leaves a polygon by.
    #[inline]
    fn exit(self, portals: &[Portal]) -> Option<&Portal> {
        let along = (self.to - self.from).normalize_or_zero();
        let (mut best, mut widest) = (None, f32::NEG_INFINITY);
        for portal in portals {
            let [left, right] = [portal.left, portal.right].map(|[x, z]| Vec2::new(x.into(), z.into()));
            let across = left - right;
            if across.perp_dot(along) >= 0.0 || across.perp_dot(self.to - right) >= 0.0 {
                continue;
            }
            // A line along a wall can point at a portal that it stops well short of.
            if along.dot(left - self.to).min(along.dot(right - self.to)) > self.inset {
                continue;
            }
            // Where no wall is, a line may pass through the gap between two borders.
            let tolerance = |open: u32| self.inset * if portal.flags & open != 0 { 3.0 } else { 0.5 };
            let margins = [along.perp_dot(left - self.from), -along.perp_dot(right - self.from)];
            let passes = margins[0] >= -tolerance(portal_flags::LEFT_OPEN)
                && margins[1] >= -tolerance(portal_flags::RIGHT_OPEN);
            let margin = margins[0].min(margins[1]);
            if passes && margin > widest {
                best = Some(portal);
                widest = margin;
            }
        }
        best
    }

    /// Where it ends in a polygon that it leaves by no portal, and the normal of the wall there.
    fn stop(self, chunk: &ChunkView, polygon: &Polygon) -> (Vec2, Option<Vec2>) {
        let (along, tolerance) = (self.to - self.from, self.inset / 2.0);
        let (mut share, mut wall) = (1.0, None);
        for [start, end] in edges(chunk, polygon) {
            if (end - start).perp_dot(along) >= 0.0 {
                continue;
            }
            let normal = (end - start).perp().normalize();
            let reached = (normal.dot(self.from - start) + tolerance) / -normal.dot(along);
            if reached < share {
                share = reached;
                wall = Some(normal);
            }
        }
        (nearest_in(chunk, polygon, self.from + along * share.max(0.0)), wall)
    }
}

/// The point of a polygon's outline that is nearest to another, or that point if it is inside.
fn nearest_in(chunk: &ChunkView, polygon: &Polygon, point: Vec2) -> Vec2 {
    let (mut nearest, mut least) = (point, f32::INFINITY);
    for [start, end] in edges(chunk, polygon) {
        let edge = end - start;
        if edge.perp_dot(point - start) < 0.0 {
            let on_edge = start + edge * ((point - start).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            if on_edge.distance_squared(point) < least {
                nearest = on_edge;
                least = on_edge.distance_squared(point);
            }
        }
    }
    nearest
}
