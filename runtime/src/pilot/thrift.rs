//! Whether a straight line is as cheap as the way that it would replace. Costs are in voxels.

use glam::{DVec3, Vec3};

use super::Stance;
use crate::space::Waypoint;

/// Costs within this factor of each other differ only by rounding.
const SAME: f64 = 1.002;
/// A body is never exactly on its line. This factor and a radius's worth are allowed for that.
const ABOUT_THE_SAME: f64 = 1.03;

/// How much more a line may cost than the way that it replaces.
#[derive(Clone, Copy)]
pub enum Leeway {
    None,
    Some,
}

impl Stance<'_> {
    /// Whether a line in sight can be dearer than another way.
    #[inline]
    pub(super) fn weighs_ways(&self) -> bool {
        self.space.is_painted() || !self.may_use.is_empty()
    }

    /// `None` if the line is not clear.
    pub(super) fn cost_between(&self, from: DVec3, to: DVec3) -> Option<f64> {
        Some(self.space.rate_between(from, to, &mut 0)? * from.distance(to))
    }

    /// `None` if a leg is not clear.
    pub(super) fn cost_along(&self, waypoints: &[Waypoint]) -> Option<f64> {
        Some(self.space.layout.length_in_voxels(self.world.cost_along(self.space, waypoints)?))
    }

    pub(super) fn is_no_dearer(&self, cost: f64, other: f64, leeway: Leeway) -> bool {
        match leeway {
            Leeway::None => cost <= other * SAME,
            Leeway::Some => cost <= other * ABOUT_THE_SAME + f64::from(self.space.radius().max(1)),
        }
    }

    /// Whether no path to a point can be cheaper than the straight line.
    pub(super) fn is_unbeatable(&self, to: DVec3) -> bool {
        let rate = f64::from(self.world.least_rate(self.space));
        let mut least = rate * self.at.distance(to);
        if !self.may_use.is_empty() {
            // Only a traversal that costs less than its length can help. A way that takes any goes to the
            // start of one, pays for one, and comes from the end of one.
            let space = self.space.filtered(self.space.filter.using(self.may_use));
            let (hops, mut parts) = (self.world.named_hops(&space), DVec3::INFINITY);
            for hop in hops.allowed(&space) {
                let (start, end) = (hop.from.point, hop.to.point);
                if hop.cost < rate * start.distance(end) {
                    let own = DVec3::new(rate * self.at.distance(start), hop.cost, rate * end.distance(to));
                    parts = parts.min(own);
                }
            }
            least = least.min(parts.element_sum());
        }
        self.cost_between(self.at, to).is_some_and(|cost| self.is_no_dearer(cost, least, Leeway::None))
    }

    /// Whether the line to a point crosses nothing dearer than plain ground and what its ends are in.
    pub(super) fn crosses_nothing_dearer(&self, to: DVec3) -> bool {
        let rate_at = |point| {
            self.space.piece_at(point).map_or(1.0, |open| self.space.rate_in(&open.cell, open.id.index))
        };
        let most = f64::from(rate_at(self.at).max(rate_at(to)).max(1.0));
        self.space.rate_between(self.at, to, &mut 0).is_some_and(|rate| rate <= most * SAME)
    }

    /// Writes what it costs to get to each of some points from the first, by way of those between.
    pub(super) fn running_costs(&self, points: &[Vec3], costs: &mut [f64]) {
        let mut sum = 0.0;
        for (pair, cost) in points.windows(2).zip(costs.iter_mut().skip(1)) {
            let (from, to) = (self.voxels(pair[0]), self.voxels(pair[1]));
            sum += self.cost_between(from, to).unwrap_or(from.distance(to));
            *cost = sum;
        }
    }
}
