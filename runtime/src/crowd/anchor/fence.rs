//! The edges of the areas that a bot is forbidden.
//!
//! An anchor lies in the plain free space, since the painted mesh has gaps between its areas that would jolt a
//! walker. So a move is first made there, and then tested on the painted boxes.

use glam::DVec3;
use navbake_core::grid::voxel_of;

use super::Anchor;
use crate::query::{Cursor, Spot};
use crate::space::{Costs, OpenSpace};

pub struct Fence<'a>(OpenSpace<'a>);

impl<'a> Fence<'a> {
    /// `None` if nothing can be forbidden.
    #[inline]
    pub fn of(plain: &OpenSpace<'a>, costs: impl FnOnce() -> &'a Costs) -> Option<Self> {
        plain.painted?;
        let filter = plain.filter.with_costs(costs());
        filter.forbids_any_area().then(|| Self(plain.filtered(filter)))
    }

    /// How far a move in the plain free space gets before a forbidden area, and the normal of that one's edge.
    /// Nothing holds a bot that is already inside.
    pub fn stops(&self, from: DVec3, to: DVec3) -> Option<(f64, DVec3)> {
        let space = &self.0;
        let span = match space.gait() {
            Some(gait) => space.stand_at(gait, from)?.free.span,
            None => space.box_at(voxel_of(from))?.1.span,
        };
        let (mut cursor, start) = Cursor::at(space, &Spot { point: from, span, ..Spot::default() });
        let (mut point, to) = (start, if space.gait().is_some() { to.with_y(start.y) } else { to });
        let face = cursor.sweep(space, &mut point, to)?;
        // A move along a wall can clip the corner of a column. That is not an area's doing.
        face.free.next(&space.filtered(space.filter.neutral()), face.into)?;
        // The cursor stops short of the edge, which can be behind a bot that is at it.
        let room = (point - start).dot((to - start).normalize_or_zero()).max(0.0);
        Some((room, -face.into.as_dvec3()))
    }
}

impl Anchor {
    /// Like [`Self::room`], with the edges of forbidden areas as further walls.
    #[inline]
    pub fn room_within(
        self,
        space: &OpenSpace,
        fence: Option<&Fence>,
        way: DVec3,
        most: f64,
    ) -> (f64, Option<DVec3>) {
        let (room, wall) = self.room(space, way, most);
        match fence.and_then(|fence| fence.stops(self.point, self.point + way * room)) {
            Some((room, edge)) => (room, Some(edge)),
            None => (room, wall),
        }
    }

    /// Where a move by `by` ends that slides along the edge of a forbidden area, whose normal is `edge`.
    #[cold]
    pub fn along_fence(self, space: &OpenSpace, fence: &Fence, edge: DVec3, by: DVec3) -> Self {
        let mut end = self;
        end.slide(space, self.point + by.reject_from_normalized(edge));
        if fence.stops(self.point, end.point).is_some() { self } else { end }
    }
}
