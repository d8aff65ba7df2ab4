//! The steps of a decision, and the velocity that comes of them.

use glam::Vec3;

use super::cruising::cruises;
use super::dodging::{Dodge, dodge};
use super::way::{self, Demand};
use super::{Decision, Mind, RETRY, STALL, Scratch, Situation, VELOCITY_LAG, turned};
use crate::crowd::narrows::Turn;
use crate::crowd::nearby::{Presence, Pressure, Role};
use crate::pilot::{PilotState, Steering};

/// A heading whose cosine with a wall's normal is under this runs into the wall, and not along it.
const INTO_WALL: f32 = -0.05;
/// And under this, it can wedge a bot that makes way.
const WEDGING: f32 = -0.4;
/// At full hindrance it bears right by the angle with this tangent.
const KEEP_RIGHT: f32 = 1.5;
/// It does so less within this many radii of its target, and not at all within this many, or it would circle.
const KEEP_RIGHT_FADES: [f32; 2] = [10.0, 2.0];

impl Mind {
    /// Also writes into `own` what the bot is about.
    pub fn decide(&mut self, situation: &Situation, own: &mut Presence, scratch: &mut Scratch) -> Decision {
        let (position, now) = (own.shape.position, situation.moment.tick.now);
        let (from, then) = self.last.replace((position, now)).unwrap_or((position, now));
        let (moved, elapsed) = (position - from, (now - then) as f32);

        let steering = self.steer(situation, own, scratch);
        let place = self.show_way(situation, &steering, own);
        if self.evasion.target().is_none() && self.pilot.knows_its_way() {
            self.rivalry.note(situation, own, elapsed);
        }
        own.relays = 0;
        own.role = self.role(situation, own, place, elapsed, scratch);
        if matches!(self.state, PilotState::AtTraversal { .. }) {
            return Decision { boards: true, ..Decision::default() };
        }
        if own.role.stands() {
            own.heading = Vec3::ZERO;
        }
        self.insistence.rank(own, &mut self.queuing, elapsed);
        own.spares = self.spares(own, place);

        let heading = own.heading;
        let (wish, facing) = self.wish(situation, &steering, own);
        let is_trying = wish != Vec3::ZERO;
        let wish =
            if own.relays == 0 && self.queuing.is_shut_out(own, situation.near) { Vec3::ZERO } else { wish };
        let voxel_size = situation.moment.space.layout.voxel_size as f32;
        let enough = own.shape.radius.max(voxel_size).min(situation.options.speed);
        self.progress.note(moved, elapsed, if is_trying { heading } else { Vec3::ZERO }, enough);
        let has_met_wall = std::mem::take(&mut self.has_met_wall);
        let is_walled = has_met_wall && self.insistence.hindrance == 0.0;
        if self.progress.is_retry_due(if is_walled { RETRY } else { STALL }) {
            self.pilot.plan_anew();
        }

        // The pilot's own way is clear, and so is the way out of a solid.
        let clear = (facing == Some(heading) && own.relays == 0).then_some(wish);
        let heeds_walls = self.state != PilotState::Escaping;
        // To bear right can keep it from sliding along a wall to the corner on its left.
        let goes_straight = has_met_wall && self.progress.waited > STALL;
        let aim = if goes_straight { wish } else { self.keep_right(own, situation.moment.index, wish) };
        let Dodge { velocity, wall, is_among_others } =
            dodge(situation, own, aim, clear, heeds_walls, &mut scratch.solver);
        if let Some(normal) = wall {
            self.meet_wall(own, normal);
        }
        // A wall alone is no hindrance: the bot would bear right into it, and so stay hindered.
        let granted = if is_among_others || own.relays > 0 { velocity } else { wish };
        let has_own_way = steering.heading != [0.0; 3] && own.role != Role::Settled;
        self.insistence.note(own.relays > 0 && has_own_way, wish, granted, elapsed);
        if self.evasion.is_wedged(own, elapsed) && wall.is_some_and(|wall| wall.dot(own.heading) < WEDGING) {
            self.break_out(situation, own, has_own_way);
        }
        let may_dither = granted != wish
            || self.insistence.hindrance > 0.0
            || own.relays > 0
            || own.role == Role::Entering;
        let is_free_to_cruise = clear.is_some() && wall.is_none() && self.queuing.turn == Turn::Needless;
        let is_cruising = is_free_to_cruise && cruises(situation, &steering, [own.velocity, wish], velocity);
        Decision {
            velocity,
            lag: if may_dither { VELOCITY_LAG } else { 0.0 },
            facing,
            is_cruising,
            boards: false,
        }
    }

    /// Notes a wall in the bot's way. The pilot may think that way to be clear.
    #[inline]
    pub fn meet_wall(&mut self, own: &Presence, normal: Vec3) {
        if own.relays == 0 && own.heading.dot(normal) < INTO_WALL {
            self.pilot.doubt();
            self.has_met_wall = true;
        }
    }

    /// The velocity that it would take if nobody were in its way, and where it turns to.
    #[inline]
    fn wish(
        &mut self,
        situation: &Situation,
        steering: &Steering,
        own: &mut Presence,
    ) -> (Vec3, Option<Vec3>) {
        let Situation { options, interval, .. } = *situation;
        let demand = way::demand(situation, own, self.yields_to);
        self.yields_to = demand.as_ref().map(|demand| demand.from);
        if let Some(demand) = demand {
            self.make_way(situation, own, &demand);
            // It steps aside as it stands, and turns only if it must go on ahead.
            return (demand.heading * (demand.haste * options.speed), demand.leads.then_some(demand.heading));
        }
        if own.role == Role::Queuing
            && let Some(away) = self.queuing.retreat(own)
        {
            own.heading = away;
            return (away * (options.speed / 2.0), None);
        }
        if own.heading == Vec3::ZERO {
            return (Vec3::ZERO, None);
        }
        let mut speed =
            steering.speed(options.speed, options.acceleration).min(steering.braking_distance / interval);
        speed *= self.queuing.merging_share(own, situation.near);
        let turn_rate = options.turn_rate.to_radians();
        let facing = turned(situation.facing, own.heading, turn_rate * interval);
        if facing != own.heading {
            // While it turns it goes slowly enough to be round within its own radius, and before its waypoint.
            let cosine = facing.dot(own.heading).max(0.0);
            let room =
                own.shape.radius.max(situation.moment.space.layout.voxel_size as f32).min(steering.distance);
            speed = (speed * cosine).min(turn_rate * room / 2.0 / (1.0 - cosine).max(f32::EPSILON));
        }
        (facing * speed, Some(facing))
    }

    /// Takes on the heading and the rank that a demand gives it.
    fn make_way(&mut self, situation: &Situation, own: &mut Presence, demand: &Demand) {
        if own.role == Role::Settled {
            self.aside.step(own.target);
        }
        let other = &situation.near.presences[demand.from as usize];
        // In the open, those with one target end their quarrel by gathering.
        if demand.leads || !other.shares_target_with(own) {
            self.rivalry.make_way(own, demand.leads);
        }
        own.heading = demand.heading;
        own.rank = demand.rank;
        own.relays = demand.relays;
        own.spares = demand.spares;
        own.pressure = Pressure::Everyone;
        if demand.leads {
            // Those ahead of it may have to evade towards that target. It has not settled there, though.
            own.target = other.target;
            if own.role == Role::Settled {
                own.role = Role::Idle;
            }
        }
    }

    /// Finds another way out for a bot that a wall keeps from making way.
    #[cold]
    fn break_out(&mut self, situation: &Situation, own: &Presence, has_own_way: bool) {
        let Some(index) = self.yields_to else { return };
        let evades = self.evasion.begin(own, &situation.near.presences[index as usize], index);
        if evades {
            self.forget_way();
        }
        if evades || has_own_way {
            self.insistence.insist();
        }
    }

    /// All who are hindered bear the same way, so that a knot turns like a roundabout.
    #[inline]
    fn keep_right(&self, own: &Presence, index: u32, wish: Vec3) -> Vec3 {
        if self.insistence.hindrance == 0.0
            || own.relays > 0
            || own.role.stands()
            || self.queuing.turn != Turn::Needless
        {
            return wish;
        }
        let [far, near] = KEEP_RIGHT_FADES.map(|radii| radii * own.shape.radius);
        let fade = if own.remaining < far { ((own.remaining - near) / (far - near)).max(0.0) } else { 1.0 };
        let aside = self.gathering.side(own, index, wish)
            * (wish.length() * KEEP_RIGHT * self.insistence.hindrance * fade);
        (wish + aside).clamp_length_max(wish.length())
    }
}
