//! Pulls a line taut through a corridor of boxes.
//!
//! A funnel does not work in 3D, where a line can bend round an edge and slide along it. So the line starts
//! straight, and is *pinned* to the portals that it would miss:
//!
//! ```text
//!  S-------|-------G        S       |       G
//!          |         ->       `-.   |   .-'
//!        portal                  `--o--'   pin
//! ```
//!
//! Each round pins every stretch between two pins at the portal that it misses by most. Then it slides each
//! pin to its best place on its portal, and drops those that have gone slack. A portal between two rates
//! always has a pin, at which the line bends as light does.

use glam::DVec3;
use navbake_core::grid::{Layout, Span};

use crate::query::Trip;

/// What is still slack after this many rounds is left to the shortcuts.
const ROUNDS: u32 = 12;
/// A smaller miss, in voxels, is left to the sight tests.
const TOLERANCE: f64 = 1e-4;
/// The steps that a pin between two rates takes each time it slides, and how often all slide before the first round.
const REFRACTIONS: u32 = 6;
const FIRST_SLIDES: u32 = 2;

/// A box of a corridor.
#[derive(Debug, Clone, Copy, Default)]
pub struct Berth {
    pub span: Span,
    pub rate: f32,
    /// About where the line enters it. That counts only if the box before it has another rate.
    pub entry: DVec3,
}

impl From<Span> for Berth {
    fn from(span: Span) -> Self {
        Self { span, rate: 1.0, entry: DVec3::ZERO }
    }
}

/// The face between two boxes of the corridor, less the inset on its edges.
#[derive(Debug, Clone, Copy)]
pub struct Portal {
    min: DVec3,
    max: DVec3,
    /// A unit axis, which points into the next box.
    normal: DVec3,
    /// Where the line crosses it.
    point: DVec3,
    /// Those of the box before it and of the box after it.
    pub rates: [f32; 2],
}

impl Portal {
    fn between(before: Berth, after: Berth, inset: f64) -> Self {
        let face = before.span.intersection(after.span);
        let axis = (face.max - face.min).min_position();
        let across = DVec3::AXES[axis];
        let normal = if after.span.min[axis] == face.min[axis] { across } else { -across };
        let margin = (1.0 - across) * inset;
        let (min, max) = (face.min.as_dvec3() + margin, face.max.as_dvec3() - margin);
        Self { min, max, normal, point: after.entry.max(min).min(max), rates: [before.rate, after.rate] }
    }

    /// An end of the line, as a portal that leaves no choice.
    fn end(point: DVec3, rate: f32) -> Self {
        Self { min: point, max: point, normal: DVec3::ZERO, point, rates: [rate; 2] }
    }

    /// The crossing moved by `inset` into the box before the portal, and into the box after it.
    pub fn sides(&self, inset: f64) -> [DVec3; 2] {
        [self.point - self.normal * inset, self.point + self.normal * inset]
    }

    /// Moves the crossing as near as it gets to the line from `from` to `to`. Returns where that line
    /// meets the portal's plane.
    #[inline(always)]
    fn approach(&mut self, from: DVec3, to: DVec3) -> DVec3 {
        let plane = self.min.dot(self.normal);
        let (before, after) = (plane - from.dot(self.normal), to.dot(self.normal) - plane);
        let straight = divide(from, to, before.abs(), after.abs());
        self.point = self.nearest(straight);
        straight
    }

    /// Moves the crossing to the shortest way from `from` to `to`. True if that way bends here.
    fn slide(&mut self, from: DVec3, to: DVec3) -> bool {
        if self.refracts() {
            self.refract(from, to);
            return true;
        }
        let straight = self.approach(from, to);
        let bends = self.point.distance_squared(straight) > TOLERANCE * TOLERANCE;
        if bends {
            // It bends round an edge of the portal. Turned about that edge into one plane, the two legs
            // are a straight line, which meets the edge where it divides as their distances from it do.
            // `pinned` is 1 on the axes across the edge.
            let pinned = (self.point - straight).abs().cmpgt(DVec3::splat(1e-9)) | self.min.cmpeq(self.max);
            let pinned = DVec3::from(pinned);
            let gap = |end: DVec3| ((end - self.point) * pinned).length();
            let unfolded = self.nearest(divide(from, to, gap(from), gap(to)));
            self.point = self.point * pinned + unfolded * (1.0 - pinned);
        }
        bends
    }

    #[inline(always)]
    fn refracts(&self) -> bool {
        self.rates[0] != self.rates[1]
    }

    /// Moves the crossing towards the cheapest way from `from` to `to`, by Weiszfeld's method.
    #[cold]
    fn refract(&mut self, from: DVec3, to: DVec3) {
        let [near, far] = self.rates.map(f64::from);
        for _ in 0..REFRACTIONS {
            self.point = self.nearest(divide(
                from,
                to,
                far * self.point.distance(from),
                near * self.point.distance(to),
            ));
        }
    }

    #[inline(always)]
    fn nearest(&self, point: DVec3) -> DVec3 {
        point.max(self.min).min(self.max)
    }
}

/// The point that divides a segment as `near` is to `far`.
#[inline(always)]
fn divide(from: DVec3, to: DVec3, near: f64, far: f64) -> DVec3 {
    from + (to - from) * ((near + 1e-9) / (near + far + 2e-9))
}

#[derive(Default)]
pub struct Tightener {
    /// The start, the faces in order, and the goal.
    pub portals: Vec<Portal>,
    /// The portals at which the line bends, and both ends.
    pub pins: Vec<usize>,
    /// Those of the next round, as far as this one has come.
    next_pins: Vec<usize>,
    /// The stretch that the round has come to.
    stretch: usize,
    round: u32,
}

impl Tightener {
    /// `corridor` runs from the goal back to the start.
    pub fn begin(&mut self, layout: &Layout, trip: &Trip, mut corridor: impl Iterator<Item = Berth>) {
        self.portals.clear();
        let mut after = corridor.next().unwrap_or_default();
        self.portals.push(Portal::end(trip.goal.point, after.rate));
        for before in corridor {
            self.portals.push(Portal::between(before, after, layout.inset));
            after = before;
        }
        self.portals.push(Portal::end(trip.start.point, after.rate));
        self.portals.reverse();
        self.pins.clear();
        self.pins.push(0);
        self.pins.extend((0..self.portals.len()).filter(|&index| self.portals[index].refracts()));
        self.pins.push(self.portals.len() - 1);
        if self.pins.len() > 2 {
            for _ in 0..FIRST_SLIDES {
                self.relax();
            }
        }
        self.next_pins.clear();
        self.stretch = 0;
        self.round = 0;
    }

    /// Works on one stretch. Returns the number of portals looked at, or `None` when the line is taut.
    pub fn step(&mut self) -> Option<u32> {
        if let Some(&[first, last]) = self.pins.get(self.stretch..self.stretch + 2) {
            self.stretch += 1;
            let worst = self.worst_miss(first, last);
            self.next_pins.push(first);
            self.next_pins.extend(worst);
            return Some((last - first) as u32);
        }
        self.next_pins.push(self.portals.len() - 1);
        if self.next_pins.len() == self.pins.len() || self.round == ROUNDS {
            return None;
        }
        std::mem::swap(&mut self.pins, &mut self.next_pins);
        self.next_pins.clear();
        self.stretch = 0;
        self.round += 1;
        self.relax();
        Some(2 * self.pins.len() as u32)
    }

    /// Whether, at a pin, the outside of the bend is in the box after the portal.
    pub fn bends_in_next_box(&self, pin: usize) -> bool {
        let [before, at, after] = [pin - 1, pin, pin + 1].map(|pin| &self.portals[self.pins[pin]]);
        let inward =
            (before.point - at.point).normalize_or_zero() + (after.point - at.point).normalize_or_zero();
        inward.dot(at.normal) < 0.0
    }

    /// The portal between two pins that the straight line misses by most, with its crossing put in place.
    fn worst_miss(&mut self, first: usize, last: usize) -> Option<usize> {
        let (from, to) = (self.portals[first].point, self.portals[last].point);
        let (mut worst, mut most) = (first, TOLERANCE * TOLERANCE);
        for (index, portal) in (first + 1..).zip(&mut self.portals[first + 1..last]) {
            let missed = portal.approach(from, to).distance_squared(portal.point);
            (worst, most) = if missed > most { (index, missed) } else { (worst, most) };
        }
        if worst == first {
            return None;
        }
        self.portals[worst].slide(from, to);
        Some(worst)
    }

    /// Slides the pins backwards and then forwards, and drops those at which the line no longer bends.
    fn relax(&mut self) {
        for pin in (1..self.pins.len() - 1).rev() {
            self.slide_pin(self.pins[pin - 1], self.pins[pin], self.pins[pin + 1]);
        }
        let mut kept = 1;
        for pin in 1..self.pins.len() {
            let (at, next) = (self.pins[pin], self.pins.get(pin + 1).copied());
            if next.is_none_or(|next| self.slide_pin(self.pins[kept - 1], at, next)) {
                self.pins[kept] = at;
                kept += 1;
            }
        }
        self.pins.truncate(kept);
    }

    /// True if the line still bends there.
    fn slide_pin(&mut self, before: usize, at: usize, after: usize) -> bool {
        let (from, to) = (self.portals[before].point, self.portals[after].point);
        self.portals[at].slide(from, to)
    }
}
