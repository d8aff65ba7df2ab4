//! A flyer's way into a convex region.
//!
//! It remembers its last corner, and the directions from there that pass all the faces since. So among regions of
//! one rate it runs straight for as long as it can, like Theta* but with no sight test, and its cost is that of a
//! real flight. Where the rate changes, it starts anew from a point.

use glam::{DVec3, Vec3};
use navbake_core::grid::Span;

use super::beacons::Beacons;

/// A line that misses a face by less than this many voxels does not bend.
const STRAIGHT: f32 = 0.01;
/// The steps that find where the cheapest line bends between two rates.
const REFRACTIONS: u32 = 5;

/// Points between two rates that are nearer than this many voxels are as good as one.
const ALIKE: f32 = 2.0;

/// The first point, and the second unless it is as good as that.
#[inline(always)]
pub fn distinct(points: [Vec3; 2]) -> impl Iterator<Item = Vec3> {
    points.into_iter().take(if points[0].distance(points[1]) < ALIKE { 1 } else { 2 })
}

/// Where two regions meet. Between boxes it is flat.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    pub min: Vec3,
    pub max: Vec3,
}

impl Face {
    #[inline(always)]
    pub fn of(span: Span, origin: DVec3) -> Self {
        let [min, max] = [span.min, span.max].map(|corner| (corner.as_dvec3() - origin).as_vec3());
        Self { min, max }
    }

    #[inline(always)]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// About the point on the shortest way between two others, and whether that way bends there.
    #[inline(always)]
    pub fn passing(&self, from: Vec3, to: Vec3) -> (Vec3, bool) {
        let divided = |near: f32, far: f32| from.lerp(to, near / (near + far + 1e-6));
        // The part of the line that lies in the box, by slabs.
        let (low, high) =
            ((self.min - STRAIGHT - from) / (to - from), (self.max + STRAIGHT - from) / (to - from));
        let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        if enters <= leaves {
            return (self.nearest(from.lerp(to, enters)), false);
        }
        let guess = self.nearest(divided(from.distance(self.nearest(from)), to.distance(self.nearest(to))));
        (self.nearest(divided(from.distance(guess), to.distance(guess))), true)
    }

    #[inline(always)]
    pub fn cheapest(&self, from: Vec3, to: Vec3, rates: [f32; 2]) -> Vec3 {
        if rates[0] == rates[1] { self.passing(from, to).0 } else { self.refracting(from, to, rates) }
    }

    /// About the point on the cheapest way between two others, with these rates before it and after it.
    pub fn refracting(&self, from: Vec3, to: Vec3, [before, after]: [f32; 2]) -> Vec3 {
        let mut point = self.nearest(if after < before { from } else { to });
        for _ in 0..REFRACTIONS {
            let (near, far) = (after * point.distance(from), before * point.distance(to));
            point = self.nearest(from.lerp(to, near / (near + far + 1e-6)));
        }
        point
    }
}

/// The directions from a point that pass through some flat faces.
///
/// A line passes a face if its slopes against the face's normal lie in a range. So all faces with one normal come
/// down to one such range.
#[derive(Debug, Clone, Copy)]
struct Cone {
    /// For each axis, the least and the greatest offset at which a line is one voxel along that axis.
    slopes: [[Vec3; 2]; 3],
}

impl Cone {
    const ALL_AROUND: Self = Self { slopes: [[Vec3::splat(-1e30), Vec3::splat(1e30)]; 3] };

    #[inline(always)]
    fn holds(&self, offset: Vec3) -> bool {
        let is_within = |axis: usize| {
            let ([least, greatest], along) = (self.slopes[axis], offset[axis].abs().max(1e-6));
            offset.cmpge(least * along - STRAIGHT) & offset.cmple(greatest * along + STRAIGHT)
        };
        (is_within(0) & is_within(1) & is_within(2)).all()
    }

    /// `None` if the apex lies in the plane of the face. One that is not flat narrows nothing.
    #[inline(always)]
    fn narrowed(mut self, apex: Vec3, face: Face) -> Option<Self> {
        let axis = (face.max - face.min).min_position();
        if face.min[axis] < face.max[axis] {
            return Some(self);
        }
        let distance = Some((face.min[axis] - apex[axis]).abs()).filter(|&distance| distance > STRAIGHT)?;
        let [least, greatest] = &mut self.slopes[axis];
        *least = least.max((face.min - apex) / distance);
        *greatest = greatest.min((face.max - apex) / distance);
        Some(self)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Flight {
    /// The last corner, and the cost up to there.
    pub root: Vec3,
    pub base: f32,
    pub rate: f32,
    cone: Cone,
    /// Where it enters its region, and the best point of that which the root sees.
    pub face: Face,
    pub entry: Vec3,
}

impl Flight {
    pub fn starting_at(point: Vec3, base: f32, rate: f32) -> Self {
        Self {
            root: point,
            base,
            rate,
            cone: Cone::ALL_AROUND,
            face: Face { min: point, max: point },
            entry: point,
        }
    }

    /// The last corner on the way to a point of its region, and the cost up to there.
    #[inline(always)]
    pub fn turning_for(&self, point: Vec3) -> (Vec3, f32) {
        if self.cone.holds(point - self.root) {
            return (self.root, self.base);
        }
        let (best, _) = self.face.passing(self.root, point);
        let corner = if self.cone.holds(best - self.root) { best } else { self.entry };
        (corner, self.base + self.rate * self.root.distance(corner))
    }

    #[inline(always)]
    pub fn cost_to(&self, point: Vec3) -> f32 {
        let (corner, cost) = self.turning_for(point);
        cost + self.rate * corner.distance(point)
    }

    /// The same way gone on through a face of its region, heading for `aim`.
    #[inline(always)]
    pub fn through(&self, face: Face, aim: Vec3) -> Self {
        let (mut entry, _) = face.passing(self.root, aim);
        let (root, base) = self.turning_for(entry);
        let mut cone = self.cone;
        if root != self.root {
            entry = face.passing(root, aim).0;
            cone = Cone::ALL_AROUND;
        }
        match cone.narrowed(root, face) {
            Some(cone) => Self { root, base, rate: self.rate, cone, face, entry },
            None => {
                let entry = face.nearest(root);
                Self::starting_at(entry, self.cost_to(entry), self.rate)
            }
        }
    }

    /// The cost up to its entry.
    #[inline(always)]
    pub fn cost(&self) -> f32 {
        self.base + self.rate * self.root.distance(self.entry)
    }

    /// The least cost of a whole way through a face, that way up to there, and the beacon that it heads for.
    #[inline(always)]
    pub fn towards_best(&self, face: Face, beacons: &Beacons) -> Option<(f32, Self, Vec3)> {
        let best = beacons.least(self.root, self.base, |beacon| {
            let flight = self.through(face, beacon.point);
            // No point of the face is had for less, and the way on to the entry costs at least the least rate.
            let nearest = flight.root.distance(face.nearest(flight.root));
            let spent = flight.base
                + flight.rate * nearest
                + beacons.least_rate * (flight.root.distance(flight.entry) - nearest);
            (spent + beacons.by_way_of(beacon, flight.entry), (flight, beacon.point))
        });
        best.map(|(estimate, (flight, aim))| (estimate, flight, aim))
    }

    #[inline(always)]
    pub fn entrances(&self) -> impl Iterator<Item = Vec3> + use<> {
        let points = [self.entry, self.face.nearest(self.root)];
        points.into_iter().take(if points[0] == points[1] { 1 } else { 2 })
    }
}
