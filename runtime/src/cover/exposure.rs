//! Whether an eye sees any part of a body.
//!
//! Rays go to a grid over the body's outline. Voxels stand out from the triangles in them, so a ray that only grazes
//! a wall can be stopped though the real one is not. The rays are therefore fanned out at both ends by as much as
//! voxels can stand out. A view can also pass one wall on its left and a farther one on its right, which stops the
//! whole fan. So a body that the fan misses is tried again from each side of the eye.

use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, DVec3, IVec3};
use navbake_core::grid::voxel_of;
use rustc_hash::FxHashMap;

use crate::space::{Geometry, Owner, Solids};

/// A voxel's diagonal.
const MARGIN: f64 = 1.75;
/// The walls of a 2D grid are exactly their voxels.
const GRID_MARGIN: f64 = 0.25;
/// Rays end about this many voxels apart, with at most so many on each side of the middle one.
const PITCH: f64 = 2.0;
const MOST_EACH_SIDE: f64 = 8.0;

/// Farther than this many voxels, a body gets no shared ray.
const FARTHEST_SHARED: f64 = 1e6;

/// How far the eye sees along some rays, as in a shadow map. A ray is known by its length and its end on a lattice.
pub type Depths = FxHashMap<(u32, IVec3), f64>;

/// In voxels.
pub struct Watch<'a> {
    solids: Solids<'a>,
    eye: DVec3,
    /// The solid that the eye is in, such as a turret. Rays pass through that on their way out.
    own: Option<Owner>,
    margin: f64,
    radius: f64,
    /// `None` for a flyer, which is a ball.
    height: Option<f64>,
}

impl<'a> Watch<'a> {
    /// `height` takes the place of a walker's own.
    pub fn new(solids: Solids<'a>, geometry: &Geometry, eye: [f32; 3], height: Option<f32>) -> Self {
        let eye = geometry.layout.to_voxels(eye);
        let owner = |point| geometry.layout.holds(point).then(|| solids.owner(voxel_of(point))).flatten();
        // An eye that lies on the floor is in the floor's voxels.
        let mut raised = (0..3).map(|voxels| eye + DVec3::Y * f64::from(voxels));
        let eye = raised.find(|&eye| owner(eye).is_none()).unwrap_or(eye);
        let own = owner(eye);
        let gait = geometry.gait();
        let given = height.map(|metres| geometry.layout.length_in_voxels(metres));
        let radius = gait.map_or(geometry.radius().into(), |gait| gait.radius.into());
        let margin = if geometry.map.is_from_grid() { GRID_MARGIN } else { MARGIN };
        Self {
            solids,
            eye,
            own,
            margin,
            radius,
            height: gait.map(|gait| given.unwrap_or(gait.height.into())),
        }
    }

    /// A quick test that settles most bodies in the open. All that lie in about one direction share a ray, which
    /// passes within the fan of each.
    pub fn plainly_sees(&self, body: DVec3, depths: &mut Depths) -> bool {
        let view = body + DVec3::Y * self.height.unwrap_or(0.0) / 2.0 - self.eye;
        let width = self.height.map_or(self.radius, |height| self.radius.min(height / 2.0)) + self.margin;
        let distance = view.length();
        if !(width..FARTHEST_SHARED).contains(&distance) {
            return false;
        }
        let length = (distance as u32 + 1).next_power_of_two();
        let node = (view * (f64::from(length) / distance / width)).round();
        let depth = depths.entry((length, node.as_ivec3())).or_insert_with(|| {
            let end = self.eye + node.normalize_or_zero() * f64::from(length);
            self.first_hit(self.eye, end).unwrap_or(1.0) * f64::from(length)
        });
        *depth > distance
    }

    /// Whether it sees a body at this point: a walker's feet, or a flyer's centre.
    pub fn sees(&self, body: DVec3) -> bool {
        let middle = body + DVec3::Y * self.height.unwrap_or(0.0) / 2.0;
        let view = (middle - self.eye).normalize_or(DVec3::X);
        let across = view.cross(DVec3::Y).normalize_or(DVec3::X);
        let up = across.cross(view);
        let is_seen_from = |aside: DVec3| {
            let start = self.eye + aside * self.margin;
            self.is_clear(self.eye, start)
                && self.any_end(body, [across, up], |_, end| self.first_hit(start, end).is_none())
        };
        self.any_end(body, [across, up], |aside, end| self.reaches(aside, end))
            || self.sees_feet(body, [across, up])
            || [across, -across, up, -up].into_iter().any(is_seen_from)
    }

    /// Whether `is_reached` holds for any point of the grid over a body's outline. It is also given the side of the
    /// body that the point is on.
    fn any_end(
        &self,
        body: DVec3,
        [across, up]: [DVec3; 2],
        is_reached: impl Fn(DVec3, DVec3) -> bool,
    ) -> bool {
        let width = self.radius + self.margin;
        let Some(height) = self.height else {
            let is_seen = |place: DVec2| {
                let place = place.clamp_length_max(1.0);
                let way = across * place.x + up * place.y;
                is_reached(way, body + way * width)
            };
            return grid(DVec2::splat(width)).any(is_seen);
        };
        // The lowest rays end clear of the floor's voxels.
        let (low, high) = (self.margin.min(height), height + self.margin);
        let at = |place: DVec2| {
            body + across * place.x * width + DVec3::Y * (low + (high - low) * (place.y + 1.0) / 2.0)
        };
        // From above or below, the near and the far side of the cylinder are part of its outline too.
        let depth = DVec3::Y.cross(across) * self.radius;
        let rims =
            [-1.0, 1.0].into_iter().flat_map(|y| [depth, -depth].map(|side| (DVec2::new(0.0, y), side)));
        let mut places =
            grid(DVec2::new(width, (high - low) / 2.0)).map(|place| (place, DVec3::ZERO)).chain(rims);
        places.any(|(place, side)| is_reached(across * place.x + up * place.y, at(place) + side))
    }

    /// Whether it sees a walker's feet under something.
    fn sees_feet(&self, body: DVec3, [across, up]: [DVec3; 2]) -> bool {
        let Some(height) = self.height else { return false };
        let (middle, width) = (body + DVec3::Y * self.margin.min(height), self.radius + self.margin);
        [-1.0, 0.0, 1.0].into_iter().any(|x| self.sees_ankle(across * x - up, middle + across * x * width))
    }

    /// A ray cannot be fanned out into the floor, so this one comes down as if it were, and then runs level to `ankle`.
    fn sees_ankle(&self, aside: DVec3, ankle: DVec3) -> bool {
        let (start, aim) = (self.eye + aside * self.margin, ankle - DVec3::Y * 2.0 * self.margin);
        let bend = start.lerp(aim, (start.y - ankle.y) / (start.y - aim.y));
        start.y > ankle.y && self.is_clear(bend, ankle) && self.reaches(aside, bend)
    }

    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.solids.trace(from, to, |stretch| stretch.owner.map_or(Continue(()), Break)).is_none()
    }

    /// Whether a ray gets to `end` from beside the eye, or from the eye itself where a solid is beside it.
    fn reaches(&self, aside: DVec3, end: DVec3) -> bool {
        let start = self.eye + aside * self.margin;
        let start = if self.is_clear(self.eye, start) { start } else { self.eye };
        self.first_hit(start, end).is_none()
    }

    /// The fraction of a ray from the eye, or from beside it, at which it is stopped.
    fn first_hit(&self, start: DVec3, end: DVec3) -> Option<f64> {
        let mut is_out = false;
        self.solids.trace(start, end, |stretch| {
            is_out |= stretch.owner != self.own;
            if is_out && stretch.owner.is_some() { Break(stretch.fraction) } else { Continue(()) }
        })
    }
}

/// Points from -1 to 1 on each axis, for a rectangle of this half size. The middle is first, and then the top row,
/// since those settle most bodies.
fn grid(half_size: DVec2) -> impl Iterator<Item = DVec2> {
    let counts = (half_size / PITCH).ceil().clamp(DVec2::ONE, DVec2::splat(MOST_EACH_SIDE));
    let [columns, rows] = counts.as_ivec2().to_array();
    let row = move |y: i32| (-columns..=columns).map(move |x| DVec2::new(x.into(), y.into()) / counts);
    [DVec2::ZERO].into_iter().chain((-rows..=rows).rev().flat_map(row))
}
