//! All that a crowd keeps of one bot, and that bot's part of a tick.
//!
//! A bot moves in every tick, but its [`Mind`] decides where to only about ten times a second, as often as a
//! person reacts, and half as often while it goes steadily on. Bots take turns at that, so every tick costs about the same.

use glam::Vec3;

use super::anchor::Fence;
use super::avoidance::{HORIZON, keep_apart};
use super::body::Body;
use super::mind::{Decision, Mind, Moment, Scratch, Situation, unsteered};
use super::narrows::Ride;
use super::nearby::{Bearing, Near, NeighbourList, Presence, Role, Shape};
use super::prefetch::prefetch;
use super::terms::{Bot, BotId, BotOptions, Motion, Target};
use crate::map::Agent;
use crate::pilot::PilotState;
use crate::state_hash::{Hashed, StateHasher};

/// A bot decides at least this often, in seconds, and before it has gone this many radii.
const DECIDE_EVERY: f32 = 0.1;
const DECIDE_WITHIN: f32 = 0.6;
/// A change of velocity under this share of the top speed is made at once, so that a bot comes to rest.
const LEAST_CHANGE: f32 = 0.02;
/// A bot that the game has not carried on for this many seconds is stalled.
const RIDE_STALL: f32 = 3.0;

/// Its fields stay in this order, so that a tick without a decision reads few cache lines.
#[repr(C)]
pub struct Member {
    pub(super) body: Body,
    neighbours: NeighbourList,
    pub(super) decision: Decision,
    /// The velocity that it was given in the last tick. A body that the game moves may have another.
    pub(super) answer: Vec3,
    /// Where it was when the last tick began.
    last_position: Vec3,
    /// The seconds between its decisions, and until the next.
    interval: f32,
    until_decision: f32,
    /// Whether something has happened that cannot wait for that.
    pub(super) must_decide: bool,
    /// Whether it may want a path or a turn. If not, a tick need not look into its mind.
    pub may_have_business: bool,
    pub ride: Ride,
    pub options: BotOptions,
    pub mind: Mind,
}

fn shape_of(agent: &Agent, options: &BotOptions, position: Vec3) -> Shape {
    let height = agent.walker.map_or(0.0, |walker| walker.height.max(f32::MIN_POSITIVE));
    Shape { position, radius: options.radius.unwrap_or(agent.radius), height }
}

fn interval_for(shape: &Shape, options: &BotOptions) -> f32 {
    DECIDE_EVERY.min(DECIDE_WITHIN * shape.radius / options.speed)
}

impl Member {
    /// `index` spreads the occasional work of many bots over the ticks.
    pub fn new(agent: &Agent, options: BotOptions, position: Vec3, index: u32) -> Self {
        let shape = shape_of(agent, &options, position);
        let interval = interval_for(&shape, &options);
        Self {
            body: Body::new(shape),
            neighbours: NeighbourList::default(),
            decision: Decision::default(),
            answer: Vec3::ZERO,
            last_position: position,
            interval,
            // The middles of twelve parts, which two, three, four or six ticks share evenly.
            until_decision: interval * ((index / 8 % 12) as f32 + 0.5) / 12.0,
            must_decide: true,
            may_have_business: false,
            ride: Ride::None,
            mind: Mind::new(&options, index),
            options,
        }
    }

    pub fn set_options(&mut self, agent: &Agent, options: BotOptions, index: u32) {
        let Body { shape: Shape { position, .. }, velocity, facing, .. } = self.body;
        if (options.agent, options.motion) != (self.options.agent, self.options.motion) {
            let target = self.mind.target();
            *self = Self::new(agent, options, position, index);
            self.set_target(target);
            self.place(position, velocity);
            self.body.facing = self.body.shape.movable(facing).normalize_or(Vec3::Z);
            self.answer = self.body.velocity;
        } else if options != self.options {
            self.body.shape = shape_of(agent, &options, position);
            self.interval = interval_for(&self.body.shape, &options);
            self.mind.pilot.options.clone_from(&options.pilot);
            self.options = options;
            self.must_decide = true;
        }
    }

    #[inline]
    pub fn set_target(&mut self, target: Target) {
        self.must_decide |= self.mind.set_target(target, self.body.shape.radius);
    }

    pub fn place(&mut self, position: Vec3, velocity: Vec3) {
        self.body.is_adrift |= position != self.body.shape.position;
        self.body.shape.position = position;
        self.body.velocity = self.body.shape.movable(velocity);
        if self.options.motion != Motion::Physics {
            self.answer = self.body.velocity;
            self.must_decide = true;
        }
    }

    /// Writes its body into what the others see of it.
    #[inline]
    pub fn show(&self, presence: &mut Presence) {
        presence.shape = self.body.shape;
        presence.velocity = self.body.velocity;
        presence.priority = self.options.priority;
        if self.options.motion == Motion::Unsteered || self.ride != Ride::None {
            *presence = unsteered(presence);
        } else if matches!(presence.role, Role::Absent | Role::Unsteered) {
            presence.role = Role::Idle;
        }
    }

    pub fn report(&self, id: BotId) -> Bot {
        Bot {
            id,
            position: self.body.shape.position.into(),
            velocity: self.answer.into(),
            facing: self.body.facing.into(),
            target: self.mind.target(),
            state: self.mind.state,
            is_stalled: self.is_stalled(),
        }
    }

    fn is_stalled(&self) -> bool {
        if self.ride == Ride::None {
            self.mind.is_stalled()
        } else {
            self.waited_to_ride() > RIDE_STALL || self.mind.queuing.has_forfeited
        }
    }

    /// Fetches what every tick reads of a slot.
    #[inline]
    pub fn prefetch_body(slot: &Option<Self>) {
        prefetch(slot, std::mem::offset_of!(Self, mind));
    }

    /// Fetches what a decision reads, if one is due in a tick of so many seconds.
    #[inline]
    pub fn prefetch_mind(&self, seconds: f32) {
        if self.must_decide || (self.until_decision <= seconds && !self.decision.is_cruising) {
            prefetch(&self.mind, size_of::<Mind>());
        }
    }

    /// Does its part of a tick. `own` comes as the others saw it, and is left as they will see it next.
    #[inline]
    pub fn tick(
        &mut self,
        moment: &Moment,
        own: &mut Presence,
        bearings: &mut Vec<Bearing>,
        scratch: &mut Scratch,
    ) {
        let (tick, space) = (moment.tick, moment.space);
        if self.options.motion == Motion::Unsteered {
            self.body.facing = self.body.velocity.normalize_or(self.body.facing);
            return;
        }
        if self.ride != Ride::None {
            return self.be_carried(moment, own);
        }
        if self.body.locate(tick.world, space) {
            self.mind.pilot.doubt();
            self.must_decide |= self.options.motion == Motion::Crowd;
        }
        if self.body.is_adrift && self.options.motion == Motion::Crowd {
            self.body.return_to_anchor(space, self.options.speed * tick.seconds);
            own.shape = self.body.shape;
            self.must_decide = true;
        }
        let decides = self.is_decision_due(tick.seconds);
        self.find_neighbours(moment, decides, bearings);
        if decides {
            let Some(anchor) = &self.body.anchor else { return self.stop(own) };
            self.may_have_business = true;
            let near = Near { bearings, presences: tick.presences };
            let (options, facing, interval) =
                (&self.options, self.body.facing, self.interval.max(tick.seconds));
            let permits = self.mind.permits(options, tick.fields);
            let fence = Fence::of(space, || permits.0);
            let fence = fence.as_ref();
            self.decision = self.mind.decide(
                &Situation { moment, options, permits, anchor, fence, near, facing, interval },
                own,
                scratch,
            );
            if self.decision.boards {
                return self.board(tick.seconds, own);
            }
        }
        if self.body.is_adrift && self.options.motion == Motion::Crowd && self.body.anchor.is_some() {
            self.mind.state = PilotState::Escaping;
        }
        self.take_step(moment, own, bearings);
        own.shape.position = self.body.shape.position;
        own.velocity = self.body.velocity;
    }

    /// Stops a bot that has no free space near it.
    pub fn stop(&mut self, own: &mut Presence) {
        self.mind.give_up();
        self.mind.pilot.step_back();
        self.ride = Ride::None;
        self.decision = Decision::default();
        self.answer = Vec3::ZERO;
        self.body.velocity = Vec3::ZERO;
        *own = Presence::default();
        self.show(own);
    }

    #[inline]
    fn is_decision_due(&mut self, seconds: f32) -> bool {
        self.until_decision -= seconds;
        let is_due = self.until_decision <= 0.0;
        if is_due {
            self.until_decision = (self.until_decision + self.interval).max(0.0);
        }
        let is_skipped = is_due && std::mem::take(&mut self.decision.is_cruising) && seconds <= self.interval;
        std::mem::take(&mut self.must_decide) || (is_due && !is_skipped)
    }

    /// Finds at least those that could limit its step, and all of them if it `decides`.
    #[inline]
    fn find_neighbours(&mut self, moment: &Moment, decides: bool, bearings: &mut Vec<Bearing>) {
        let (tick, shape, speed) = (moment.tick, &self.body.shape, self.options.speed);
        let moved = shape.position.distance(std::mem::replace(&mut self.last_position, shape.position));
        let nearest = self.neighbours.age(moved + tick.farthest_move);
        // A body that is twice its step away cannot limit that step.
        let touch = 2.0 * speed.max(self.answer.length()) * tick.seconds;
        let is_at_rest = self.answer == Vec3::ZERO && self.decision.velocity == Vec3::ZERO;
        if decides || (nearest < touch && !is_at_rest) {
            let range = 1.5 * speed * HORIZON + shape.radius;
            self.neighbours.find(
                (tick.grid, tick.presences),
                (shape, moment.index),
                [touch, range],
                bearings,
            );
            tick.runners.add_to(bearings, tick.presences, (shape, moment.index));
        } else {
            bearings.clear();
        }
    }

    /// Turns and speeds up as was decided, and moves a body that is the crowd's to move.
    #[inline]
    fn take_step(&mut self, moment: &Moment, own: &Presence, bearings: &[Bearing]) {
        let (seconds, options, decision) = (moment.tick.seconds, &self.options, &self.decision);
        if let Some(facing) = decision.facing.filter(|&facing| facing != self.body.facing) {
            self.body.turn(facing, options.turn_rate.to_radians() * seconds);
        }
        let (before, most_change) = (self.answer, options.acceleration * seconds);
        let change = decision.velocity - before;
        let length = change.length();
        let share =
            if length > LEAST_CHANGE * options.speed { seconds / (seconds + decision.lag) } else { 1.0 };
        self.answer += change * share.min(most_change / length);

        let fence = || Fence::of(moment.space, || self.mind.permits(options, moment.tick.fields).0);
        // A body or a wall cuts the step short at once. The velocity follows as fast as the bot can brake.
        let mut step = self.answer * seconds;
        if let Some(allowed) = keep_apart(&own.shape, bearings, step) {
            step = allowed;
            self.answer = match options.motion {
                Motion::Crowd => before.move_towards(step / seconds, most_change),
                // The answer is all that keeps the game's body from touching.
                _ => step / seconds,
            };
        }
        if options.motion != Motion::Crowd {
            if let Some(fence) = fence()
                && let Some(allowed) = self.body.fenced_step(moment.space, &fence, bearings, step)
            {
                self.answer = allowed / seconds;
            }
            return;
        }
        if step != Vec3::ZERO
            && !self.body.is_adrift
            && let Some(bump) = self.body.step(moment.space, fence().as_ref(), bearings, step)
        {
            let moved = own.shape.movable(self.body.shape.position - own.shape.position);
            self.answer =
                before.move_towards((moved / seconds).clamp_length_max(self.answer.length()), most_change);
            if let Some(normal) = bump.wall {
                self.mind.meet_wall(own, normal);
                self.decision.is_cruising = false;
            }
        }
        self.body.velocity = self.answer;
    }
}

impl Hashed for Member {
    fn feed(&self, hasher: &mut StateHasher) {
        let Body { shape, velocity, facing, .. } = &self.body;
        for vector in [shape.position, *velocity, *facing, self.answer] {
            hasher.add(&vector.to_array());
        }
        hasher.add(&self.options).add(&self.mind.target()).add(&self.mind.state).add(&self.is_stalled());
        hasher.add(self.mind.pilot.waypoints());
    }
}
