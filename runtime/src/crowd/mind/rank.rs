//! Who has the right of way, and when a bot claims it.

use glam::Vec3;

use super::queuing::Queuing;
use crate::crowd::avoidance::HORIZON;
use crate::crowd::narrows::Turn;
use crate::crowd::nearby::{Presence, Pressure, Role, Spares};
use crate::scheduler::Priority;

/// Hindrance follows what happens with a lag of this many seconds. Less than this much is none.
const HINDRANCE_LAG: f32 = 0.3;
const LEAST_HINDRANCE: f32 = 0.01;
/// From this much hindrance on it presses those who stand, and from this much everyone.
const PRESSES_STANDING: f32 = 0.3;
const PRESSES_EVERYONE: f32 = 0.7;
/// A bot is cornered that is this much hindered in making way, for this many seconds.
const CORNERED: (f32, f32) = (0.85, 1.5);
/// It then insists on its own way for at least this many seconds.
const INSISTS: f32 = 3.0;
/// Ranks of one class and priority differ by up to this, which stands for as many metres.
const SPAN: f32 = 1000.0;

/// What a rank mainly goes by, from the lowest.
#[derive(Clone, Copy)]
enum Class {
    Standing,
    Moving,
    /// It has its turn at a narrow place.
    Admitted,
    /// It is in that place.
    Inside,
    /// It could not make way, so now the other must.
    Cornered,
    Unsteered,
}

/// Within a class and a priority, the bot with less `distance` to go is higher. One that is pushed back thereby
/// stays the lower, so two never take turns at pushing.
#[inline]
fn rank(class: Class, priority: Priority, distance: f32) -> f32 {
    let priorities = Priority::High as u8 + 1;
    f32::from(priorities * class as u8 + priority as u8 + 1) * SPAN - distance.min(SPAN - 1.0)
}

/// A body that the crowd does not steer is taken to want to go on as it does.
pub fn unsteered(body: &Presence) -> Presence {
    Presence {
        heading: body.velocity.normalize_or_zero(),
        target: body.shape.position + body.velocity * (2.0 * HORIZON),
        remaining: 2.0 * HORIZON * body.velocity.length(),
        rank: rank(Class::Unsteered, body.priority, 0.0),
        role: Role::Unsteered,
        pressure: Pressure::Everyone,
        relays: 0,
        spares: Spares::Nobody,
        ..*body
    }
}

#[derive(Default)]
pub struct Insistence {
    /// The share of its wish that it has lately had to give up, from 0 to 1.
    pub hindrance: f32,
    /// The seconds for which it has failed to make way, and for which it will still insist on its own.
    cornered: f32,
    insists: f32,
}

impl Insistence {
    pub fn insists(&self) -> bool {
        self.insists > 0.0
    }

    pub fn insist(&mut self) {
        self.cornered = 0.0;
        self.insists = INSISTS;
    }

    /// Makes that last until the next decision at least.
    pub fn keep_insisting(&mut self) {
        self.insists = self.insists.max(INSISTS / 2.0);
    }

    /// Sets the bot's rank, and whom it presses.
    #[inline]
    pub fn rank(&mut self, own: &mut Presence, queuing: &mut Queuing, elapsed: f32) {
        let to_gate = queuing.way_to_gate(own);
        if self.insists() {
            // It insists until it is out of the narrow place, or it would be pushed back in.
            let least = if to_gate == Some(0.0) { f32::MIN_POSITIVE } else { 0.0 };
            self.insists = (self.insists - elapsed).max(least);
        }
        let to_gate = to_gate.filter(|_| matches!(queuing.turn, Turn::Granted { .. }));
        own.rank = match to_gate {
            _ if own.role.stands() => rank(Class::Standing, own.priority, 0.0),
            // Of two that are cornered, the later wins.
            _ if self.insists() => rank(Class::Cornered, Priority::Normal, INSISTS - self.insists),
            Some(0.0) => rank(Class::Inside, own.priority, own.remaining),
            // Those who have their turn go in as they come.
            Some(distance) => rank(Class::Admitted, Priority::Normal, distance),
            None => rank(Class::Moving, own.priority, own.remaining),
        };
        own.pressure = if own.role.stands() {
            Pressure::Nobody
        } else if self.hindrance > PRESSES_EVERYONE {
            Pressure::Everyone
        } else if self.hindrance > PRESSES_STANDING || to_gate.is_some() {
            Pressure::Standing
        } else {
            Pressure::Nobody
        };
    }

    /// Notes what avoidance has left of the bot's wish. It `defers` if it makes way, and has a way of its own.
    #[inline]
    pub fn note(&mut self, defers: bool, wish: Vec3, chosen: Vec3, elapsed: f32) {
        let is_granted = chosen == wish || wish.length_squared() < f32::MIN_POSITIVE;
        let lost =
            if is_granted { 0.0 } else { (1.0 - chosen.dot(wish) / wish.length_squared()).clamp(0.0, 1.0) };
        self.hindrance += (lost - self.hindrance) * elapsed / (elapsed + HINDRANCE_LAG);
        if self.hindrance < LEAST_HINDRANCE {
            self.hindrance = 0.0;
        }
        let is_cornered = defers && self.hindrance > CORNERED.0;
        self.cornered = if is_cornered { self.cornered + elapsed } else { 0.0 };
        if self.cornered > CORNERED.1 {
            self.insist();
        }
    }
}
