//! Moves through the free voxels of a flyer, or the free columns of a walker's storey.

use glam::{DVec3, IVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};

use crate::query::snap::Spot;
use crate::space::{OpenSpace, base_of};

/// A free voxel, and the box that holds it. A walker's are flat, and lie at the base of its band.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub voxel: IVec3,
    pub span: Span,
}

/// Where a free voxel meets one that is not.
#[derive(Clone, Copy)]
pub struct Face {
    pub free: Cursor,
    /// The unit vector from the free voxel to the other.
    pub into: IVec3,
}

impl Face {
    pub fn axis(&self) -> usize {
        self.into.abs().max_position()
    }
}

impl Cursor {
    /// The cursor at a spot, and the spot's point. A walker's point is lowered into the cursor's voxel.
    pub fn at(space: &OpenSpace, spot: &Spot) -> (Self, DVec3) {
        let voxel = voxel_of(spot.point).max(spot.span.min).min(spot.span.max - 1);
        let cursor = Self::in_box(space, voxel, spot.span);
        match space.gait() {
            None => (cursor, spot.point),
            Some(_) => (cursor, spot.point.with_y(f64::from(cursor.voxel.y) + 0.5)),
        }
    }

    fn in_box(space: &OpenSpace, voxel: IVec3, span: Span) -> Self {
        let Some(gait) = space.gait() else { return Self { voxel, span } };
        let base = base_of(gait, span);
        Self { voxel: voxel.with_y(base), span: Span::new(span.min.with_y(base), span.max.with_y(base + 1)) }
    }

    /// The voxel of the same box that is nearest to another.
    pub fn nearest_to(self, voxel: IVec3) -> Self {
        Self { voxel: voxel.max(self.span.min).min(self.span.max - 1), ..self }
    }

    /// The next voxel along an axis, if that is free.
    #[inline]
    pub fn next(self, space: &OpenSpace, way: IVec3) -> Option<Self> {
        let voxel = self.voxel + way;
        if self.span.contains(voxel) {
            return Some(Self { voxel, ..self });
        }
        let free = match space.gait() {
            None => space.box_at(voxel)?.1,
            Some(gait) => space.stand_between(gait, voxel.xz(), voxel.y, voxel.y + gait.band)?.free,
        };
        Some(Self::in_box(space, voxel, free.span))
    }

    /// Moves itself and `point` straight towards `to`, a box at a time. Returns the face that stops them.
    pub fn sweep(&mut self, space: &OpenSpace, point: &mut DVec3, to: DVec3) -> Option<Face> {
        let (from, along) = (*point, to - *point);
        // On an axis that it does not move along, it stays in its voxel even if it lies on that voxel's face.
        let is_still = along.cmpeq(DVec3::ZERO);
        let end = voxel_of(to);
        loop {
            let last = self.nearest_to(end).voxel;
            let signs = IVec3::select(is_still, IVec3::ZERO, (end - last).signum());
            if signs == IVec3::ZERO {
                self.voxel = last;
                *point = to;
                return None;
            }
            let planes = (last + signs.max(IVec3::ZERO)).as_dvec3();
            let exits = DVec3::select(signs.cmpeq(IVec3::ZERO), DVec3::INFINITY, (planes - from) / along);
            let axis = exits.min_position();
            *point = from + along * exits[axis].clamp(0.0, 1.0);
            // Rounding must not take it backwards, or it might never end.
            self.voxel = voxel_of(*point).clamp(self.voxel.min(last), self.voxel.max(last));
            self.voxel[axis] = last[axis];
            let into = IVec3::AXES[axis] * signs[axis];
            let Some(next) = self.next(space, into) else {
                point[axis] = planes[axis] - f64::from(signs[axis]) * space.layout.inset;
                return Some(Face { free: *self, into });
            };
            *self = next;
        }
    }
}
