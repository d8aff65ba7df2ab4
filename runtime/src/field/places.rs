//! Samples of the places that a field covers.

use std::ops::RangeInclusive;

use glam::{IVec3, Vec3Swizzles};
use navbake_core::grid::Span;

use super::Field;
use crate::query::spot_at;
use crate::space::OpenSpace;
use crate::walk::Ground;
use crate::world::World;

/// A flyer's lattice is widened until it has about this many points in the field.
const MOST_IN_AIR: f64 = 8192.0;

impl Field {
    /// Visits the points of a lattice whose distance is among `distances`, each with that, in no fixed order.
    ///
    /// They are about `pitch` voxels apart. A walker's are centres of squares. `is_wanted` can pass over a point
    /// before a flyer's distance is worked out, which is slow.
    pub(crate) fn for_each_place(
        &self,
        world: &World,
        pitch: f64,
        distances: RangeInclusive<f32>,
        mut is_wanted: impl FnMut([f32; 3]) -> bool,
        mut visit: impl FnMut([f32; 3], f32),
    ) {
        let Some(space) = &self.space(world) else { return };
        let Some(mut ground) = Ground::of(space) else {
            return self.for_each_place_in_air(space, pitch, distances, is_wanted, visit);
        };
        let (width, tiles) = (ground.gait.square, &self.walking.tiles);
        let stride = (pitch as i32 / width).max(1);
        for tile in (0..tiles.len() as u32).filter(|&tile| self.walking.has_reached(tile)) {
            let voxels = tiles.voxels(tile);
            let [min, max] = [voxels.min, voxels.max].map(|corner| corner / width);
            for node in lattice_in(Span::new(min.with_y(0), max.with_y(1)), stride) {
                let at = node.xz();
                if let Some(square) = ground.square_between(at, voxels.min.y, voxels.size().y)
                    && let Some(distance) =
                        self.walking.distance(square).filter(|own| distances.contains(own))
                {
                    let point = ground.free_point(square);
                    if is_wanted(point) {
                        visit(point, distance);
                    }
                }
            }
        }
    }

    fn for_each_place_in_air(
        &self,
        space: &OpenSpace,
        pitch: f64,
        distances: RangeInclusive<f32>,
        mut is_wanted: impl FnMut([f32; 3]) -> bool,
        mut visit: impl FnMut([f32; 3], f32),
    ) {
        let limit = self.flying.limit.min(1e6);
        let around = |&source| space.layout.to_voxels(source);
        let range =
            self.sources.iter().map(around).map(|source| Span::around(source - limit, source + limit));
        let range = range.fold(Span::EMPTY, Span::union);
        let parts = || {
            let plain = self.flying.boxes().iter().map(|span| span.intersection(range));
            plain.chain(self.priced_flying.parts_in_range()).filter(|part| !part.is_empty())
        };
        let volume: f64 = parts().map(|part| part.volume() as f64).sum();
        let mut stride = (pitch as i32).clamp(1, 1 << 16);
        while volume > MOST_IN_AIR * f64::from(stride) * f64::from(stride) * f64::from(stride) {
            stride += 1 + stride / 8;
        }
        for part in parts() {
            let points = lattice_in(part, stride).map(|node| space.layout.to_metres(node.as_dvec3() + 0.5));
            for point in points.filter(|&point| is_wanted(point)) {
                let cost = spot_at(space, point).and_then(|spot| self.flight_cost(space, spot));
                let distance = cost.map(|cost| (cost * space.layout.voxel_size) as f32);
                if let Some(distance) = distance.filter(|own| distances.contains(own)) {
                    visit(point, distance);
                }
            }
        }
    }

    /// The free point that the first source was snapped to.
    pub(crate) fn first_source(&self) -> Option<[f32; 3]> {
        self.sources.first().copied()
    }
}

/// The points of a box whose coordinates are multiples of `stride`.
fn lattice_in(span: Span, stride: i32) -> impl Iterator<Item = IVec3> {
    let [min, max] =
        [span.min, span.max].map(|corner| (corner + stride - 1).div_euclid(IVec3::splat(stride)));
    Span::new(min, max).points().map(move |node| node * stride)
}
