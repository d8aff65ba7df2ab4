//! The least that the rest of a way can cost.
//!
//! That is the straight line to the nearest goal at the least rate, unless a traversal is cheaper than its own
//! straight line. So the start of such a traversal counts as a goal too, which has a cost still to pay.

use glam::Vec3;

/// A point to head for, and the least cost from there on.
#[derive(Debug, Clone, Copy)]
pub struct Beacon {
    pub point: Vec3,
    pub beyond: f32,
}

/// A traversal that undercuts the straight line.
#[derive(Debug, Clone, Copy)]
struct Shortcut {
    from: Vec3,
    to: Vec3,
    cost: f32,
    /// The least cost from its end, by the beacons so far.
    rest: f32,
}

#[derive(Default)]
pub struct Beacons {
    pub all: Vec<Beacon>,
    pub least_rate: f32,
    shortcuts: Vec<Shortcut>,
}

impl Beacons {
    /// Each hop is its start, its end and its cost.
    pub fn set(
        &mut self,
        least_rate: f32,
        goals: impl Iterator<Item = Vec3>,
        hops: impl Iterator<Item = (Vec3, Vec3, f32)>,
    ) {
        self.least_rate = least_rate;
        self.all.clear();
        self.all.extend(goals.map(|point| Beacon { point, beyond: 0.0 }));
        self.shortcuts.clear();
        for (from, to, cost) in hops.filter(|&(from, to, cost)| cost < least_rate * from.distance(to)) {
            self.shortcuts.push(Shortcut { from, to, cost, rest: self.rest_from(to) });
        }
        // Dijkstra's algorithm, as if there were no walls.
        let total = |shortcut: &Shortcut| shortcut.cost + shortcut.rest;
        while let Some(best) = (0..self.shortcuts.len())
            .min_by(|&a, &b| total(&self.shortcuts[a]).total_cmp(&total(&self.shortcuts[b])))
        {
            let best = self.shortcuts.swap_remove(best);
            if total(&best) >= self.rest_from(best.from) {
                continue;
            }
            self.all.push(Beacon { point: best.from, beyond: total(&best) });
            for other in &mut self.shortcuts {
                other.rest = other.rest.min(least_rate * other.to.distance(best.from) + total(&best));
            }
        }
    }

    #[inline]
    pub fn by_way_of(&self, beacon: &Beacon, point: Vec3) -> f32 {
        self.least_rate * point.distance(beacon.point) + beacon.beyond
    }

    #[inline]
    pub fn rest_from(&self, point: Vec3) -> f32 {
        self.all.iter().map(|beacon| self.by_way_of(beacon, point)).fold(f32::MAX, f32::min)
    }

    /// The one by which the rest costs least from a point.
    #[inline]
    pub fn likeliest(&self, point: Vec3) -> Option<&Beacon> {
        let costed = self.all.iter().map(|beacon| (self.by_way_of(beacon, point), beacon));
        costed.reduce(|best, other| if other.0 < best.0 { other } else { best }).map(|(_, beacon)| beacon)
    }

    /// The least estimate of a way through some opening, with what else `measure` gives for that beacon.
    ///
    /// The way has cost `spent` up to `root`, which bounds each estimate, so most beacons are never measured.
    #[inline(always)]
    pub fn least<T>(
        &self,
        root: Vec3,
        spent: f32,
        measure: impl Fn(&Beacon) -> (f32, T),
    ) -> Option<(f32, T)> {
        if let [only] = &self.all[..] {
            return Some(measure(only));
        }
        let likeliest = self.likeliest(root)?;
        let mut best = measure(likeliest);
        for beacon in self.all.iter().filter(|&beacon| !std::ptr::eq(beacon, likeliest)) {
            if spent + self.by_way_of(beacon, root) < best.0 {
                let other = measure(beacon);
                best = if other.0 < best.0 { other } else { best };
            }
        }
        Some(best)
    }
}
