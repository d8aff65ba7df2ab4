//! A free point that remembers the box or the polygon that it is in, so that a short move looks nothing up.

mod fence;
mod patch;
mod polygons;

use glam::{DVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT};

pub use self::fence::Fence;
pub use self::patch::Patch;
use self::polygons::Place;
use crate::query::{Cursor, Spot};
use crate::space::{OpenSpace, base_of};
use crate::walk::entry_of;
use crate::world::{Revision, World};

/// A slide turns along at most this many walls.
const MOST_WALLS: usize = 3;
/// The sidesteps that are tried at a corner, in voxels.
const NUDGES: [f64; 2] = [0.1, 0.35];

#[derive(Clone, Copy)]
pub struct Anchor {
    /// In voxels. A walker's height is that of the floor where it last settled.
    pub point: DVec3,
    holder: Holder,
}

#[derive(Clone, Copy)]
enum Holder {
    Box(Cursor),
    Polygon(Place),
}

impl Anchor {
    /// `None` only in a damaged map.
    pub fn at(space: &OpenSpace, spot: &Spot) -> Option<Self> {
        let Some(gait) = space.gait() else {
            let (cursor, point) = Cursor::at(space, spot);
            return Some(Self { point, holder: Holder::Box(cursor) });
        };
        let entry = entry_of(space, &space.mesh(), spot.point, base_of(gait, spot.span))?;
        let point = DVec3::new(entry.point.x, spot.point.y, entry.point.y);
        Some(Self { point, holder: Holder::Polygon(Place::of(&entry)) })
    }

    /// Whether its box or its polygon is as it was at `revision`.
    pub fn has_lasted(&self, world: &World, space: &OpenSpace, revision: Revision) -> bool {
        let Some(mut changes) = world.history.since(revision) else { return false };
        let own = match self.holder {
            Holder::Box(cursor) => cursor.span,
            // A change anywhere in a chunk numbers its polygons anew.
            Holder::Polygon(place) => {
                let (corner, Span { min, max }) = (place.chunk << CHUNK_SHIFT, space.layout.extent);
                Span::new(min.with_xz(corner), max.with_xz(corner + CHUNK))
            }
        };
        !changes.any(|solids| space.body().affected_by(solids).grown(1).overlaps(own))
    }

    /// Moves straight towards `to`, a walker in plan. Returns the normal of the wall that stops it.
    #[inline]
    pub fn sweep(&mut self, space: &OpenSpace, to: DVec3) -> Option<DVec3> {
        match &mut self.holder {
            Holder::Box(cursor) => {
                let voxel = voxel_of(to);
                if cursor.span.contains(voxel) {
                    cursor.voxel = voxel;
                    self.point = to;
                    return None;
                }
                cursor.sweep(space, &mut self.point, to).map(|face| -face.into.as_dvec3())
            }
            Holder::Polygon(place) => {
                let (end, wall) = place.sweep(space, self.point.xz(), to.xz());
                self.point = self.point.with_xz(end);
                wall.map(|normal| DVec3::ZERO.with_xz(normal))
            }
        }
    }

    /// How far it could move along a unit vector, up to `most`, and the normal of the wall there.
    #[inline]
    pub fn room(mut self, space: &OpenSpace, way: DVec3, most: f64) -> (f64, Option<DVec3>) {
        let start = self.point;
        match self.sweep(space, start + way * most) {
            None => (most, None),
            wall => (self.point.distance(start), wall),
        }
    }

    /// The box that a flyer is in.
    #[inline]
    pub fn free_box(&self) -> Option<Span> {
        match self.holder {
            Holder::Box(cursor) => Some(cursor.span),
            Holder::Polygon(_) => None,
        }
    }

    /// Moves towards `to`, and along the walls in its way. Returns the normal of the first of those.
    #[inline]
    pub fn slide(&mut self, space: &OpenSpace, mut to: DVec3) -> Option<DVec3> {
        let along = to - self.point;
        let first = self.sweep(space, to)?;
        let mut wall = first;
        for _ in 0..MOST_WALLS {
            let rest = (to - self.point).reject_from_normalized(wall);
            // In a corner, the way along the second wall leads back.
            if rest.dot(along) <= 0.0 {
                break;
            }
            to = self.point + rest;
            let Some(next) = self.sweep(space, to) else { break };
            wall = next;
        }
        Some(first)
    }

    /// Where a move ends that first goes up to `most` along a wall, if that takes it past the wall's end.
    ///
    /// Paths graze corners, so a body that is a hair off its line would run head on into one.
    #[cold]
    pub fn slipped_past(&self, space: &OpenSpace, wall: DVec3, by: DVec3, most: f64) -> Option<Self> {
        let level = wall.cross(DVec3::Y).normalize_or(DVec3::X);
        let tangents = [level, -level, level.cross(wall), wall.cross(level)];
        let tangents = &tangents[..if space.gait().is_some() { 2 } else { 4 }];
        for nudge in NUDGES.into_iter().take_while(|&nudge| nudge <= most.max(NUDGES[0])) {
            for &tangent in tangents {
                let mut end = *self;
                // Diagonally, in case it stands on the very corner of its polygon.
                end.slide(space, self.point + (tangent + wall / 4.0) * nudge);
                if end.sweep(space, self.point + by + tangent * nudge).is_none() {
                    return Some(end);
                }
            }
        }
        None
    }

    /// Sets a walker on its floor.
    pub fn land(&mut self, space: &OpenSpace) {
        if let (Holder::Polygon(place), Some(gait)) = (self.holder, space.gait()) {
            self.point.y =
                space.floor_height(gait, self.point.xz(), place.base(space, gait, self.point.xz()));
        }
    }

    /// Sets a walker on its floor, by way of a patch that is renewed if need be. Keeps a flyer where rounding
    /// cannot tip it out of free space.
    #[inline]
    pub fn settle_on(&mut self, space: &OpenSpace, patch: &mut Patch) {
        match self.holder {
            Holder::Polygon(place) => {
                let point = self.point.xz();
                if let Some(height) = patch.height_at(point) {
                    self.point.y = height;
                } else if let Some(gait) = space.gait() {
                    let base = place.base(space, gait, point);
                    self.point.y = space.floor_height(gait, point, base);
                    *patch = Patch::around(space, gait, point, self.point.y);
                }
            }
            Holder::Box(cursor) => {
                let inside = cursor.span.nearest(self.point, space.layout.inset / 2.0);
                if inside != self.point && !space.fits(space.rounded(self.point)) {
                    self.point = inside;
                }
            }
        }
    }
}
