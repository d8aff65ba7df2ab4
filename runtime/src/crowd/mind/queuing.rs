//! One bot's side of taking turns: when it looks for a narrow stretch, and where it waits.

use glam::Vec3;

use super::Situation;
use super::gathering::Place;
use crate::crowd::narrows::{Stretch, Turn};
use crate::crowd::nearby::{Near, Presence, Role};
use crate::pilot::{Passage, Pilot};

/// It waits this many radii short of a stretch, so that those who come out can get by.
const STAND_OFF: f32 = 9.0;
/// Nearer than this many, it steps back.
const TOO_NEAR: f32 = 4.5;
/// It leaves this many to the one before it in the queue, so that either can step aside alone.
const QUEUE_GAP: f32 = 4.0;
/// Bots fall into single file within this many radii of the gate.
const MERGING: f32 = 6.0;
/// One stops when it trails the one before by this many times their radii's sum, and goes at full speed at this many.
const SPACING: [f32; 2] = [0.5, 1.0];
/// It looks again after this many radii of its way, or after this many seconds.
const LOOK_AGAIN: (f32, f64) = (4.0, 1.0);
/// Beside a queue it looks this many times as far, since the queue may be long.
const BESIDE_QUEUE: f32 = 3.0;
/// A bot that has made no progress for this many seconds gives up its turn.
const FORFEIT: f32 = 4.0;
/// One that has just landed counts as having waited this many seconds, since others need the place.
const HEAD_START: f64 = 1e6;

#[derive(Default)]
pub struct Queuing {
    pub stretch: Stretch,
    pub turn: Turn,
    /// Where and when it last looked.
    looked: Option<(Vec3, f64)>,
    has_stopped: bool,
    /// Whether it is at the gate or past it.
    is_inside: bool,
    /// Whether it has come off a traversal since it last looked.
    has_landed: bool,
    /// Whether it has stood at its traversal in vain, and gone to the back of the queue.
    pub has_forfeited: bool,
}

impl Queuing {
    #[inline]
    pub fn leave(&mut self) {
        self.stretch.clear();
        self.turn = Turn::Needless;
        self.looked = None;
        self.has_stopped = false;
        self.has_landed = false;
        self.has_forfeited = false;
    }

    /// Ends its turn at a traversal.
    pub fn land(&mut self) {
        self.leave();
        self.has_landed = true;
    }

    /// Has it look again, unless it knows of the traversal that its pilot has stopped at.
    pub fn expect(&mut self, passage: Option<Passage>) {
        if self.stretch.passage != passage {
            self.looked = None;
        }
    }

    /// Finds the next stretch on the bot's way if that is due. `spare` is memory for that.
    #[inline]
    pub fn look(&mut self, situation: &Situation, own: &Presence, pilot: &Pilot, spare: &mut Stretch) {
        let (moment, shape) = (situation.moment, &own.shape);
        let (now, again) = (moment.tick.now, LOOK_AGAIN.0 * shape.radius);
        let is_fresh = |(from, time): (Vec3, f64)| {
            from.distance_squared(shape.position) < again * again && now - time < LOOK_AGAIN.1
        };
        if self.looked.is_some_and(is_fresh) || shape.radius == 0.0 {
            return;
        }
        // Bots that set out together look again at different times.
        let phase = if self.looked.is_none() { f64::from(moment.index % 16) / 16.0 } else { 0.0 };
        self.looked = Some((shape.position, now - phase * LOOK_AGAIN.1));

        let mut lookahead = STAND_OFF * shape.radius + again + braking_distance(situation);
        if self.has_stopped || situation.near.iter().any(|other| other.presence.role == Role::Queuing) {
            lookahead *= BESIDE_QUEUE;
        }
        spare.find((moment.space, situation.fence), *situation.anchor, pilot, shape.radius, lookahead);
        self.is_inside = false;
        let is_same = spare.continues(&self.stretch);
        let since = if std::mem::take(&mut self.has_landed) { now - HEAD_START } else { now };
        std::mem::swap(&mut self.stretch, spare);
        if !is_same {
            self.turn = if self.stretch.gate().is_some() { Turn::Asked { since } } else { Turn::Needless };
            self.has_stopped = false;
            self.has_forfeited = false;
        }
    }

    /// What its stretch makes of its target.
    #[inline]
    pub fn place(&self) -> Place {
        match self.turn {
            Turn::Needless => Place::Open,
            _ if self.stretch.is_dead_end => Place::Narrows,
            _ => Place::BeyondNarrows,
        }
    }

    /// Whether it has not looked for so long that its stretch may not be on its way any more.
    pub fn is_stale(&self, now: f64) -> bool {
        self.looked.is_none_or(|(_, time)| now - time > 2.0 * LOOK_AGAIN.1)
    }

    /// Goes to the back of the queue if it has been `stuck` for too many seconds of its turn.
    #[inline]
    pub fn forfeit_if_stuck(&mut self, stuck: f32, now: f64) {
        if stuck > FORFEIT && matches!(self.turn, Turn::Granted { since } if now - since > FORFEIT.into()) {
            self.turn = Turn::Asked { since: now };
        }
    }

    /// How far it is from the gate: 0 if it is inside, and `None` if its way is wide.
    #[inline]
    pub fn way_to_gate(&mut self, own: &Presence) -> Option<f32> {
        let offset = own.shape.movable(self.stretch.gate()? - own.shape.position);
        let distance = offset.length();
        let is_past = offset.dot(own.heading) < 0.0 && distance < LOOK_AGAIN.0 * own.shape.radius;
        self.is_inside |= is_past || distance < own.shape.radius;
        Some(if self.is_inside { 0.0 } else { distance })
    }

    /// The share of its speed at which a bot with a turn comes to the gate a body behind the one before it.
    #[inline]
    pub fn merging_share(&self, own: &Presence, near: Near) -> f32 {
        let (Turn::Granted { .. }, Some(gate), false) = (self.turn, self.stretch.gate(), self.is_inside)
        else {
            return 1.0;
        };
        let (distance, mut share) = (gate.distance(own.shape.position), 1.0_f32);
        for other in near.iter() {
            let theirs = gate.distance(other.presence.shape.position);
            if other.presence.role == Role::Entering
                && other.presence.rank > own.rank
                && other.presence.relays == 0
                && theirs < MERGING * own.shape.radius
            {
                share =
                    share.min(((distance - theirs) / other.radii - SPACING[0]) / (SPACING[1] - SPACING[0]));
            }
        }
        share.max(0.0)
    }

    /// Whether a body that is not steered stands just ahead, in the narrow place. There is then no way round it.
    #[inline]
    pub fn is_shut_out(&self, own: &Presence, near: Near) -> bool {
        near.iter().any(|other| {
            let body = other.presence;
            body.role == Role::Unsteered
                && other.gap() < other.radii
                && other.way.dot(own.heading) > 0.5
                && self.stretch.holds(&body.shape)
        })
    }

    /// The way for a queuing bot to get clear of the gate, if it stands too near.
    pub fn retreat(&self, own: &Presence) -> Option<Vec3> {
        let away = own.shape.movable(own.shape.position - self.stretch.gate()?);
        if let Some(passage) = self.stretch.passage {
            // Others land there, so it gets clear even from the very start.
            let away = own.shape.movable(own.shape.position - passage.ends[0]);
            if away.length() < TOO_NEAR * own.shape.radius {
                let back = own.shape.movable(passage.ends[0] - passage.ends[1]).normalize_or(Vec3::X);
                return Some(away.normalize_or(back));
            }
        }
        (!self.is_inside && away.length() < TOO_NEAR * own.shape.radius).then(|| away.normalize_or_zero())
    }

    /// Whether a bot on its way goes on, moves up to the queue, or stands in it.
    #[inline]
    pub fn role(&mut self, situation: &Situation, own: &Presence) -> Role {
        let (Turn::Refused { .. }, Some(gate)) = (self.turn, self.stretch.gate()) else {
            self.has_stopped = false;
            let enters = matches!(self.turn, Turn::Granted { .. }) && !self.is_inside;
            return if enters { Role::Entering } else { Role::Moving };
        };
        let radius = own.shape.radius;
        self.has_stopped |= gate.distance(own.shape.position)
            <= STAND_OFF * radius + braking_distance(situation)
            || situation.near.iter().any(|other| {
                other.presence.role == Role::Queuing
                    && other.gap() < QUEUE_GAP * radius
                    && other.way.dot(own.heading) > 0.5
            });
        if self.has_stopped { Role::Queuing } else { Role::Joining }
    }
}

fn braking_distance(situation: &Situation) -> f32 {
    situation.options.speed * situation.options.speed / (2.0 * situation.options.acceleration)
}
