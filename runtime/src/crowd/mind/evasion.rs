//! Gets a bot out that is wedged while it makes way.
//!
//! One that makes way goes straight along the other's heading, so at a bend it runs into the wall. It then
//! *evades*: it takes a path to the other's target, and keeps ahead on that until there is room to step aside.

use glam::Vec3;

use super::Situation;
use crate::crowd::avoidance::right_of;
use crate::crowd::nearby::{Presence, Shape};
use crate::pilot::{PilotState, Steering};

/// It is wedged once it has stayed within this many radii for this many seconds.
const WEDGED: (f32, f32) = (0.5, 0.8);
/// It evades for at least this many radii, and then until it has this many of room to one side.
const LEAST_WAY: f32 = 2.0;
const ROOM: f32 = 2.4;
/// It stops once the other is this many radii behind, or it has got no farther for this many seconds.
const LEFT_BEHIND: f32 = 10.0;
const STUCK: f32 = 2.0;

#[derive(Default)]
pub struct Evasion {
    /// Where it is making way or evading, and for how many seconds it has been there.
    spot: Vec3,
    stayed: f32,
    /// Whom it evades, and that one's target.
    from: Option<(u32, Vec3)>,
    /// Where it began to.
    start: Vec3,
    /// Whether the last one got it nowhere.
    has_failed: bool,
}

impl Evasion {
    /// Where it heads in place of its own target.
    #[inline]
    pub fn target(&self) -> Option<Vec3> {
        self.from.map(|(_, target)| target)
    }

    /// Notes where the bot is after `seconds`, and tells whether it is wedged.
    #[inline]
    pub fn is_wedged(&mut self, own: &Presence, seconds: f32) -> bool {
        if own.relays == 0 && self.from.is_none() {
            self.stayed = 0.0;
            return false;
        }
        if self.stayed == 0.0 || self.spot.distance(own.shape.position) > WEDGED.0 * own.shape.radius {
            self.spot = own.shape.position;
            self.stayed = 0.0;
        }
        self.stayed += seconds;
        self.stayed > WEDGED.1 && self.from.is_none()
    }

    /// Starts to evade a bot. False if that would be of no use.
    pub fn begin(&mut self, own: &Presence, other: &Presence, index: u32) -> bool {
        self.stayed = 0.0;
        let is_at_the_end = own.shape.position.distance(other.target) < own.shape.radius + other.shape.radius;
        if !(std::mem::take(&mut self.has_failed) || is_at_the_end) {
            self.from = Some((index, other.target));
            self.start = own.shape.position;
        }
        self.from.is_some()
    }

    /// Whether it goes on, given the way to the other's target.
    pub fn goes_on(&mut self, situation: &Situation, own: &Shape, steering: &Steering) -> bool {
        let Some((index, _)) = self.from else { return false };
        let (moment, radius, heading) = (situation.moment, own.radius, Vec3::from(steering.heading));
        let has_room =
            |way: Vec3| situation.room(way, moment.space.layout.length_in_voxels(ROOM * radius)).1.is_none();
        let is_clear = heading != Vec3::ZERO
            && self.start.distance(own.position) > LEAST_WAY * radius
            && (has_room(right_of(heading)) || has_room(-right_of(heading)));
        let other = &moment.tick.presences[index as usize];
        let has_passed = other.remaining + radius + other.shape.radius < steering.remaining;
        let is_needless =
            (has_passed && other.relays == 0) || own.gap_to(&other.shape) > LEFT_BEHIND * radius;
        let is_on_its_way = matches!(
            steering.state,
            PilotState::Waiting | PilotState::Direct | PilotState::Following | PilotState::Approaching
        );
        self.has_failed = !is_on_its_way || self.stayed > STUCK;
        if is_clear || is_needless || self.has_failed {
            self.from = None;
            self.stayed = 0.0;
        }
        self.from.is_some()
    }
}
