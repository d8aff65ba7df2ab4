//! Following the ground in short strides, as a foot would feel it.

use std::cell::RefCell;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::columns::{Columns, Span};

/// A kerb this much over the step stops every walker. Below that, either answer is right.
const STEP_PLAY: f64 = 0.049;
/// The same for slopes, in degrees.
const SLOPE_PLAY: f64 = 2.9;
/// The same for headroom, which is measured from a floor that is known to 3 cm.
const HEADROOM_PLAY: f64 = 0.03;

#[derive(Debug, Clone, Copy)]
pub struct Body {
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    /// In degrees.
    pub slope: f64,
}

/// What a stride comes down on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ground {
    Floor,
    /// Too steep, but so far within a step of the last floor, like the bevel of a kerb.
    Bevel,
    /// Nothing that bears, within a step.
    Void,
    /// A wall, a low ceiling, or a bank that has risen by more than a step.
    Blocked,
}

#[derive(Clone, Copy)]
pub struct Footing {
    pub at: DVec2,
    /// The height of the last floor.
    pub floor: f64,
    /// The highest floor within a gap's width behind. A foot need not go down into a slit to step up beyond it.
    perch: f64,
    since_perch: f64,
}

impl Footing {
    pub fn new(at: DVec2, floor: f64) -> Self {
        Self { at, floor, perch: floor, since_perch: 0.0 }
    }

    /// A second foot that sets out from here. It has a whole gap's width before it forgets this height.
    pub fn setting_out(self) -> Self {
        Self { since_perch: 0.0, ..self }
    }
}

pub struct Oracle {
    pub body: Body,
    /// Only sets how much play some promises have.
    pub voxel: f64,
    columns: Columns,
    steepest: f64,
    spans: RefCell<Vec<Span>>,
}

/// Unit vectors, evenly around the circle.
pub fn directions(count: u32) -> impl Iterator<Item = DVec2> + Clone {
    let turn = DVec2::from_angle(TAU / f64::from(count));
    std::iter::successors(Some(DVec2::X), move |&last| Some(turn.rotate(last))).take(count as usize)
}

/// Distances at most `stride` apart, from past 0 up to exactly `length`.
pub fn strides(length: f64, stride: f64) -> impl Iterator<Item = f64> {
    let count = (length / stride).ceil() as u32;
    (1..=count).map(move |index| length * f64::from(index) / f64::from(count))
}

impl Oracle {
    pub fn new(columns: Columns, body: Body, voxel: f64) -> Self {
        let steepest = (body.slope + SLOPE_PLAY).to_radians().tan();
        Self { body, voxel, columns, steepest, spans: RefCell::default() }
    }

    /// No gap this wide may be crossed.
    pub(super) fn widest_gap(&self) -> f64 {
        1.5 * self.body.radius + self.voxel
    }

    /// The highest top that is no higher than `limit`, and the lowest underside of what rises above that.
    pub(super) fn surface(&self, at: DVec2, limit: f64) -> (Option<Span>, f64) {
        let mut spans = self.spans.borrow_mut();
        self.columns.read(at, &mut spans);
        let (mut under, mut ceiling) = (None::<Span>, f64::INFINITY);
        for &span in spans.iter() {
            if span.top > limit {
                ceiling = ceiling.min(span.bottom);
            } else if under.is_none_or(|best| span.top > best.top) {
                under = Some(span);
            }
        }
        (under, ceiling)
    }

    /// The height of the highest surface at `at` that is no higher than `limit`.
    pub fn height(&self, at: DVec2, limit: f64) -> Option<f64> {
        self.surface(at, limit).0.map(|span| span.top)
    }

    /// Whether a point on one surface is inside another solid.
    pub fn is_buried(&self, at: DVec3) -> bool {
        self.surface(at.xz(), at.y + 1e-3).1 <= at.y + 1e-3
    }

    /// Moves the foot to `to`, which is a few centimetres on.
    pub(super) fn stride(&self, footing: &mut Footing, to: DVec2) -> Ground {
        footing.since_perch += footing.at.distance(to);
        footing.at = to;
        if footing.since_perch > self.widest_gap() {
            footing.perch = footing.floor;
        }
        let step = self.body.step + STEP_PLAY;
        let (under, ceiling) = self.surface(to, footing.perch + step);
        let under = under.filter(|span| span.top >= footing.floor - step);
        if ceiling < under.map_or(footing.floor, |span| span.top) + self.body.height - HEADROOM_PLAY {
            return Ground::Blocked;
        }
        let Some(span) = under.filter(Span::bears) else { return Ground::Void };
        if span.gradient.length_squared() > self.steepest * self.steepest {
            return Ground::Bevel;
        }
        footing.floor = span.top;
        if span.top >= footing.perch {
            footing.perch = span.top;
            footing.since_perch = 0.0;
        }
        Ground::Floor
    }

    /// Whether a foot over a void is past an edge and not over a gap: a disc as wide as the widest gap covers
    /// it, and has no floor in it. This is a morphological closing.
    pub(super) fn is_drop(&self, footing: Footing) -> bool {
        let radius = self.widest_gap() / 2.0;
        let is_void = |at| self.stride(&mut Footing::new(at, footing.floor), at) == Ground::Void;
        directions(32).any(|toward| {
            let centre = footing.at + toward * radius;
            let is_ring_void = |share| directions(24).all(|out| is_void(centre + out * radius * share));
            is_void(centre) && [1.0, 0.75, 0.5, 0.25].into_iter().all(is_ring_void)
        })
    }
}
