//! Ends the quarrel of bots that can each get to their target only by pushing another away from its own.
//!
//! A bot that has pushed its way on, and is then pushed back, has lost a round. After some rounds in which it got
//! no nearer it is stalled. After some more it *gives in*: it pushes nobody who stands and has given in too. If
//! it cannot get round such a bot, it waits until that one leaves.

use glam::Vec3;

use super::Situation;
use crate::crowd::nearby::{Presence, Pressure, Role};

/// It is stalled after so many rounds, and gives in after so many.
const ROUNDS: [u8; 2] = [8, 16];
/// To be driven off its target, with no room to step aside, counts as this many.
const DRIVEN_OFF: u8 = 4;
/// It is pushed back once its way is longer by this many radii.
const SETBACK: f32 = 1.5;
/// It forgets its rounds once it is this many radii nearer than in any, or has stood at its target for this many
/// seconds.
const FORGETS: (f32, f32) = (4.0, 20.0);
/// It tries to get round a bot for this many seconds.
const TRIES: f32 = 4.0;
/// From this much hindrance on, that bot may be in its way through others who stand between.
const HELD_UP: f32 = 0.8;

#[derive(Default)]
pub struct Rivalry {
    /// The target that all this is about.
    target: Vec3,
    lost: u8,
    /// The least way that it had left in any of those rounds.
    nearest: f32,
    /// And in this one, from when another made way for it.
    nearest_now: Option<f32>,
    /// The seconds for which it has stood at its target, and for which it has tried to get round somebody.
    rested: f32,
    tried: f32,
    waits_for: Option<Rival>,
}

/// A bot that holds its place, as it was when the wait began.
#[derive(Clone, Copy)]
struct Rival {
    index: u32,
    target: Vec3,
    was_blocked: bool,
}

impl Rival {
    /// Whether it has left for good. To be pushed about does not count, or the quarrel would start again.
    fn has_left(self, now: &Presence) -> bool {
        // A change in that ends the wait, so no ring of bots waits for each other.
        let is_blocked = now.role == Role::Blocked;
        now.role == Role::Absent
            || is_blocked != self.was_blocked
            || (now.relays == 0 && now.target.distance(self.target) > now.shape.radius)
    }
}

impl Rivalry {
    #[inline]
    pub fn keeps_losing(&self) -> bool {
        self.lost >= ROUNDS[0]
    }

    #[inline]
    pub fn has_given_in(&self) -> bool {
        self.lost >= ROUNDS[1]
    }

    /// Notes that the bot makes way. It `leads` if it must go ahead of the other for that.
    pub fn make_way(&mut self, own: &Presence, leads: bool) {
        self.rested = 0.0;
        let Some(nearest) = self.nearest_now else { return };
        let is_settled = own.role == Role::Settled;
        if is_settled || own.remaining > nearest + SETBACK * own.shape.radius {
            self.nearest = if self.lost == 0 { nearest } else { self.nearest.min(nearest) };
            self.nearest_now = None;
            self.lost = self.lost.saturating_add(if is_settled && leads { DRIVEN_OFF } else { 1 });
        }
    }

    /// Notes how a bot that knows its way has got on in the last `seconds`. `own` still has the role and the
    /// pressure of that time.
    #[inline]
    pub fn note(&mut self, situation: &Situation, own: &Presence, seconds: f32) {
        let radius = own.shape.radius;
        if own.role == Role::Settled {
            self.rested += seconds;
            self.waits_for = None;
        }
        if self.target.distance_squared(own.target) > radius * radius
            || own.remaining < self.nearest - FORGETS.0 * radius
            || self.rested > FORGETS.1
        {
            *self = Self { target: own.target, ..Self::default() };
        }
        if let Some(nearest) = &mut self.nearest_now {
            *nearest = nearest.min(own.remaining);
        } else if own.pressure > Pressure::Nobody
            && own.relays == 0
            && situation.near.iter().any(|other| other.presence.relays > 0)
        {
            self.nearest_now = Some(own.remaining);
        }
    }

    /// Whether a bot that is on its way waits behind another, `seconds` after it was last asked.
    #[inline]
    pub fn waits(&mut self, situation: &Situation, own: &Presence, hindrance: f32, seconds: f32) -> bool {
        if !self.has_given_in() {
            return false;
        }
        if let Some(rival) = self.waits_for {
            if rival.has_left(&situation.near.presences[rival.index as usize]) {
                self.waits_for = None;
                self.tried = 0.0;
            }
        } else if let Some(other) = situation.near.iter().find(|other| {
            other.presence.holds_its_place()
                && other.presence.relays == 0
                && (other.gap() < other.radii || hindrance > HELD_UP)
                && other.way.dot(own.heading) > 0.0
        }) {
            self.tried += seconds;
            self.waits_for = (self.tried > TRIES).then_some(Rival {
                index: other.index,
                target: other.presence.target,
                was_blocked: other.presence.role == Role::Blocked,
            });
        }
        self.waits_for.is_some()
    }
}
