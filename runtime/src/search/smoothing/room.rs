//! How much room a flyer has at a point, against how much it would like.
//!
//! Room is measured to the edge of the free space, which lies the radius from the solids. So a floor's height is
//! that of the highest thing under the whole body. Areas and the map's bounds take no room.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};

use crate::query::PathRequest;
use crate::space::{Filter, OpenSpace};

/// The penalty where there is no room at all.
const WEIGHT: f64 = 4.0;
/// The most room that counts beside it, in voxels, so that a row of them fits a `u128`.
const FARTHEST_WALL: f64 = 62.0;
const GREATEST_HEIGHT: f64 = 4096.0;

/// In voxels beyond the radius. Each is 0 if it does not matter.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wishes {
    below: f64,
    above: f64,
    beside: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Penalty {
    /// For a unit of length.
    pub cost: f64,
    /// How fast that falls with a move along each axis, and how fast that in turn does.
    pub push: DVec3,
    pub stiffness: DVec3,
}

impl Wishes {
    /// `None` for a walker, and if the radius grants them already.
    pub fn of(space: &OpenSpace, request: &PathRequest) -> Option<Self> {
        if !(request.preferred_height > 0.0 || request.wall_distance > 0.0) || space.gait().is_some() {
            return None;
        }
        let beyond_radius = |metres: f32, most: f64| {
            let room = space.layout.length_in_voxels(metres) - f64::from(space.radius());
            if room > 0.5 { room.min(most) } else { 0.0 }
        };
        let below = beyond_radius(request.preferred_height, GREATEST_HEIGHT);
        let beside = beyond_radius(request.wall_distance, FARTHEST_WALL);
        // Under a low ceiling, a wish for height alone would have it skim that instead.
        let wishes = Self { below, above: beside.max(below / 2.0), beside };
        (wishes.above > 0.0).then_some(wishes)
    }

    /// The lesser of the two that were asked for.
    pub fn least(&self) -> f64 {
        [self.below, self.beside].into_iter().filter(|&wish| wish > 0.0).fold(f64::MAX, f64::min)
    }

    /// Adds the boxes that it looks at to `boxes`.
    pub fn penalty(&self, space: &OpenSpace, point: DVec3, boxes: &mut u32) -> Penalty {
        let space = &space.filtered(Filter { prices: None, ..space.filter });
        let mut penalty = Penalty::default();
        for (wish, way) in [(self.below, -1), (self.above, 1)] {
            let room = room_upright(space, point, way, wish, boxes);
            penalty.add(wish, room, DVec3::Y * f64::from(-way));
        }
        // Each side pushes by itself, so that they balance in the middle of a passage.
        if let Some(slice) = Slice::around(space, point, self.beside, boxes)
            && let Some(first) = slice.nearest_wall(DVec2::ZERO)
        {
            for away in [Some(first), slice.nearest_wall(first)].into_iter().flatten() {
                penalty.add(self.beside, away.length(), DVec3::new(away.x, 0.0, away.y).normalize_or_zero());
            }
        }
        penalty
    }
}

impl Penalty {
    fn add(&mut self, wish: f64, room: f64, away: DVec3) {
        if room < wish {
            let lack = 1.0 - room / wish;
            self.cost += WEIGHT * lack * lack;
            self.push += away * 2.0 * WEIGHT * lack / wish;
            self.stiffness += away.abs() * 2.0 * WEIGHT / (wish * wish);
        }
    }
}

/// How far the free space goes on, down if `way` is -1 and up if it is 1. Anything from `enough` on is as good.
fn room_upright(space: &OpenSpace, point: DVec3, way: i32, enough: f64, boxes: &mut u32) -> f64 {
    let (mut voxel, mut room) = (voxel_of(point), 0.0);
    while room < enough {
        *boxes += 1;
        let Some((_, free)) = space.box_at(voxel) else {
            return if space.layout.bounds.contains(voxel) { room } else { enough };
        };
        let face = if way > 0 { free.span.max.y } else { free.span.min.y };
        room = (f64::from(face) - point.y).abs();
        voxel.y = face + way.min(0);
    }
    room
}

/// The voxels around a point, at its height.
struct Slice {
    /// From the corner of the first voxel.
    point: DVec2,
    size: IVec2,
    /// For each z, a bit for each x that is blocked.
    rows: [u128; 128],
}

impl Slice {
    /// `None` if `range` is 0.
    fn around(space: &OpenSpace, point: DVec3, range: f64, boxes: &mut u32) -> Option<Self> {
        let extent = DVec3::new(range, 0.0, range);
        let span = Span::new(voxel_of(point - extent), voxel_of(point + extent) + IVec3::ONE);
        let span =
            Some(span.intersection(space.layout.bounds)).filter(|span| range > 0.0 && !span.is_empty())?;
        let run = |from: i32, to: i32| (1u128 << to) - (1 << from);
        let size = span.size().xz();
        let mut rows = [run(0, size.x); 128];
        for cell in space.cells_in(span) {
            cell.for_each_overlapping(span, |free| {
                *boxes += 1;
                if space.is_open(&cell, free.piece) {
                    let Span { min, max } = free.span.intersection(span).moved(-span.min);
                    let blocked = !run(min.x, max.x);
                    rows[min.z as usize..max.z as usize].iter_mut().for_each(|row| *row &= blocked);
                }
            });
        }
        Some(Self { point: point.xz() - span.min.xz().as_dvec2(), size, rows })
    }

    /// The way to the point from the nearest blocked voxel. Unless `facing` is zero, it must run against that.
    fn nearest_wall(&self, facing: DVec2) -> Option<DVec2> {
        let own = (self.point.x as u32).min(127);
        let mut nearest: Option<DVec2> = None;
        for (z, &row) in (0..self.size.y).zip(&self.rows).filter(|(_, row)| **row != 0) {
            let (before, after) = (row & ((1 << own) - 1), row >> own);
            let after = (after != 0).then(|| own + after.trailing_zeros());
            for x in [before.checked_ilog2(), after].into_iter().flatten() {
                let corner = DVec2::new(x.into(), z.into());
                let away = self.point - self.point.clamp(corner, corner + 1.0);
                let is_nearer =
                    nearest.is_none_or(|nearest| away.length_squared() < nearest.length_squared());
                if is_nearer && (facing == DVec2::ZERO || away.dot(facing) < 0.0) {
                    nearest = Some(away);
                }
            }
        }
        nearest
    }
}
