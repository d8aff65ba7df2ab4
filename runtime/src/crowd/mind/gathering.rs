//! Bots with one target stand around it.
//!
//! A bot settles when it comes up against a *fellow*: one that has settled at the same target and is nearer to
//! it, a body that stands on the target, or the one that it follows. That alone would make a tail on the side that they come from. So
//! it settles at once only within the disc or ball that its fellows would fill, and elsewhere once it is stuck.

use glam::Vec3;

use super::Situation;
use crate::crowd::avoidance::right_of;
use crate::crowd::nearby::{Neighbour, Presence, Role};

/// It is up against a fellow within this many of its radii, and stays settled within this many.
const TOUCH: [f32; 2] = [0.8, 2.5];
/// Outside the disc it settles after this many seconds at under this share of its speed.
const PATIENCE: f32 = 3.0;
const WEDGED_SPEED: f32 = 0.15;
/// Or once it has had the time to circle for this many times its distance, which is half way around.
const CIRCLING: f32 = 3.0;
/// Away from its fellows it forgets that time, at this rate.
const FORGETS: f32 = 0.25;
/// The tangents of the angles at which flyers climb as they go round.
const SLANTS: [f32; 7] = [0.0, 0.6, -0.6, 1.5, -1.5, 4.0, -4.0];
/// With no nearer fellow at hand, it moves up after this many seconds.
const LINGER: f32 = 1.0;

/// What kind of place a bot is making for.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Open,
    /// It must first get through a narrow place, and should not stop in that.
    BeyondNarrows,
    /// A target in a narrow place. Bots line up there as they come.
    Narrows,
    /// A shut door, where they do so too.
    Door,
}

/// How a bot is getting on.
#[derive(Clone, Copy)]
pub struct Approach {
    pub place: Place,
    pub sees_target: bool,
    /// The seconds for which it has got no farther.
    pub stuck: f32,
}

#[derive(Default)]
pub struct Gathering {
    /// Where the target was when it settled.
    settled_at: Option<Vec3>,
    /// The seconds for which it has had no nearer fellow.
    lingered: f32,
    /// And for which it has hardly moved, up against one.
    wedged: f32,
    /// And for which it has gone round them.
    circled: f32,
    /// Whether it settled short of the target.
    is_short: bool,
}

impl Gathering {
    /// Notes that the bot is at the end of its way.
    #[inline]
    pub fn arrive(&mut self, target: Vec3) {
        self.settled_at = Some(target);
        self.lingered = 0.0;
        self.wedged = 0.0;
        self.circled = 0.0;
        self.is_short = false;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.settled_at = None;
    }

    /// The unit vector to which a hindered bot bears from its `wish`.
    ///
    /// That is its right. But flyers that all did so around a target would form a ring, so there each has a
    /// slant of its own.
    #[inline]
    pub fn side(&self, own: &Presence, index: u32, wish: Vec3) -> Vec3 {
        let right = right_of(wish);
        if own.shape.walks() || self.circled == 0.0 {
            return right;
        }
        let slant = SLANTS[index as usize % SLANTS.len()];
        (right + right.cross(wish).normalize_or_zero() * slant).normalize()
    }

    /// Whether a bot that is still on its way is as near as it gets.
    #[inline]
    pub fn settles(
        &mut self,
        situation: &Situation,
        own: &Presence,
        approach: Approach,
        seconds: f32,
    ) -> bool {
        let (near, parties, speed) = (situation.near, situation.moment.tick.parties, situation.options.speed);
        let radius = own.shape.radius;
        let was_settled =
            self.settled_at.is_some_and(|at| at.distance_squared(own.target) <= radius * radius);
        let touch = TOUCH[usize::from(was_settled)] * radius;
        let (mut has_fellow, mut has_nearer, mut is_taken) = (false, false, false);
        for neighbour in near.iter().filter(|neighbour| neighbour.gap() <= touch) {
            let other = neighbour.presence;
            let is_fellow = other.role == Role::Settled && other.shares_target_with(own);
            // One that belongs elsewhere can still make way.
            let stays = is_fellow
                || other.role == Role::Unsteered
                || (matches!(other.role, Role::Settled | Role::Idle)
                    && ((was_settled && self.is_short) || approach.stuck > PATIENCE));
            let takes = own.remaining < 2.0 * neighbour.radii + touch
                && (own.follows(&other.shape) || (stays && own.is_kept_off_by(&other.shape)));
            if (is_fellow || takes)
                && (approach.sees_target || is_on_its_side(situation, own, &neighbour, was_settled))
            {
                has_fellow |= is_fellow;
                has_nearer |= is_fellow && other.remaining < own.remaining;
                is_taken |= takes;
            }
        }
        let is_slow = own.velocity.length() < WEDGED_SPEED * speed;
        self.wedged = if is_slow && has_nearer { self.wedged + seconds } else { 0.0 };
        self.circled = (self.circled + if has_fellow { seconds } else { -FORGETS * seconds }).max(0.0);
        let has_given_up = self.wedged > PATIENCE || self.circled * speed > CIRCLING * own.remaining;
        let is_near_enough = || match approach.place {
            Place::Open => parties.has_room_for(own),
            Place::BeyondNarrows => false,
            Place::Narrows | Place::Door => true,
        };
        if is_taken || (has_nearer && (was_settled || has_given_up || is_near_enough())) {
            self.arrive(own.target);
            self.is_short = true;
            return true;
        }
        self.lingered += seconds;
        if !(was_settled && has_fellow && self.lingered < LINGER) {
            self.leave();
        }
        self.settled_at.is_some()
    }
}

/// Whether no wall or forbidden area parts a bot from a neighbour. A corner between them does not unsettle it.
fn is_on_its_side(situation: &Situation, own: &Presence, other: &Neighbour, was_settled: bool) -> bool {
    if was_settled && own.remaining < other.presence.remaining + other.distance + other.radii {
        return true;
    }
    situation.gets_to(own.shape.movable(other.way) * other.distance, other.radii / 2.0)
}
