//! Before the world's tick: tells the crowd the agent's options, place and target.

use std::cell::Cell;

use godot::prelude::*;
use navbake_runtime::{BotId, BotOptions, CrowdError, Map, PilotState, Target};

use super::doubts::DOUBT_TICKS;
use super::node::NavbakeAgent3D;
use super::state::{Motion, is_end};
use crate::engine::NodeRef;
use crate::simulation::{Permits, Simulation, agent_named};

/// A parent this many metres from where the agent put it was moved by the game.
const LEAST_SHOVE: f32 = 0.001;
/// A script's speed is taken over when it differs by this share, so that rounding changes no options.
const SPEED_TOLERANCE: f32 = 0.02;
/// A body that seems to go this many times its top speed was teleported, and has no velocity.
const TELEPORT_SPEEDS: f32 = 10.0;

/// Where an agent is to go.
#[derive(Default)]
pub struct Aim {
    point: Option<Vector3>,
    node: NodeRef<Node3D>,
    /// Counts the targets that were set. The others are the one that the crowd knows, and that signals last told of.
    pub edition: u64,
    pub sent: u64,
    pub told: u64,
    /// Where it sets out for while it waits for a path, in the map.
    pub first_corner: Cell<Option<[f32; 3]>>,
    /// The ticks left in which it may still set out so.
    pub starting_ticks: Cell<u32>,
}

impl Aim {
    pub fn set_point(&mut self, point: Vector3) {
        if self.point != Some(point) {
            self.clear();
            self.point = Some(point);
        }
    }

    pub fn set_node(&mut self, node: Option<Gd<Node3D>>) {
        if self.node.get() != node {
            self.clear();
            self.node = NodeRef::to(node.as_ref());
        }
    }

    pub fn clear(&mut self) {
        self.point = None;
        self.node = NodeRef::default();
        self.first_corner.set(None);
        self.edition += 1;
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        self.node.get()
    }

    pub fn position(&self) -> Option<Vector3> {
        self.point.or_else(|| Some(self.node.in_tree()?.get_global_position()))
    }
}

/// The properties that take names to look up, as they were when that was last done.
#[derive(PartialEq)]
struct Names {
    agent_type: GString,
    lists: [PackedStringArray; 3],
    costs: u32,
}

/// An agent's place in a crowd.
pub struct Seat {
    pub bot: BotId,
    pub generation: u64,
    names: Names,
    /// The ticks since `names` last changed.
    names_age: u32,
    /// Where the body was last seen or put, in the map.
    pub position: Vector3,
}

impl NavbakeAgent3D {
    pub(super) fn feed_crowd(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        if self.membership.is_lapsed() {
            self.leave();
            self.membership.join(&node, self.body_position());
        }
        self.wish.tick();
        self.aim.starting_ticks.update(|ticks| ticks.saturating_sub(1));
        let outcome = match (self.body(), self.membership.simulation()) {
            (None, _) => Err("Its parent must be a Node3D.".into()),
            (_, None) => Err("There is no NavbakeWorld3D for it to move in.".into()),
            (Some(body), Some(simulation)) => self.feed(&body, &mut simulation.borrow_mut()),
        };
        if outcome.is_err() {
            self.give_up_seat();
        }
        self.membership.note(&node, outcome);
        self.base_mut().call_deferred("_answer", &[]);
    }

    pub(super) fn leave(&mut self) {
        self.give_up_seat();
        self.membership.leave();
    }

    fn give_up_seat(&mut self) {
        if let (Some(seat), Some(simulation)) = (self.seat.take(), self.membership.simulation()) {
            let mut simulation = simulation.borrow_mut();
            if seat.generation == simulation.generation {
                _ = simulation.crowd.remove(seat.bot);
            }
        }
    }

    fn feed(&mut self, body: &Gd<Node3D>, simulation: &mut Simulation) -> Result<(), String> {
        self.seat.take_if(|seat| seat.generation != simulation.generation);
        let position = self.position_in(simulation);
        let seconds = self.base().get_physics_process_delta_time() as f32;
        let is_teleport = self.is_teleported_in(simulation);
        // A bot that starts anew forgets its path and its turn at the old place.
        let is_on_link = matches!(self.told, PilotState::AtTraversal { .. });
        if let Some(seat) = self.seat.take_if(|_| is_teleport && !is_on_link) {
            _ = simulation.crowd.remove(seat.bot);
        }
        self.set_options(position, simulation)?;
        let Some(seat) = &mut self.seat else { return Ok(()) };

        let step = Vector3::from_array(position) - seat.position;
        // A world that moves far from the origin rounds by more.
        let least_shove = LEAST_SHOVE.max(4.0 * f32::EPSILON * body.get_global_position().length());
        if self.motion != Motion::Automatic || !step.is_finite() || step.length() > least_shove {
            let velocity = if is_teleport || seconds <= 0.0 { Vector3::ZERO } else { step / seconds };
            simulation.crowd.place(seat.bot, position, velocity.to_array()).map_err(sentence)?;
            seat.position = Vector3::from_array(position);
        }
        let target =
            self.aim.position().map_or(Target::None, |target| simulation.frame.map_point(target).into());
        simulation.crowd.set_target(seat.bot, target).map_err(sentence)?;
        self.aim.sent = self.aim.edition;
        seat.names_age = seat.names_age.saturating_add(1);
        if seat.names_age == DOUBT_TICKS {
            self.voice_doubts(simulation);
        }
        Ok(())
    }

    /// That of its feet or its centre, in the map.
    fn position_in(&self, simulation: &Simulation) -> [f32; 3] {
        simulation.frame.map_point(self.body_position() - Vector3::UP * self.origin_height)
    }

    /// Whether the body is farther from where the crowd has it than it could have gone in a tick.
    pub(super) fn is_teleported_in(&self, simulation: &Simulation) -> bool {
        let seconds = self.base().get_physics_process_delta_time() as f32;
        let longest_step = TELEPORT_SPEEDS * self.max_speed.max(1.0) * seconds;
        let position = Vector3::from_array(self.position_in(simulation));
        self.seat.as_ref().is_some_and(|seat| seat.position.distance_to(position) > longest_step)
    }

    /// Adds the bot if the world has a map and the crowd lacks it.
    fn set_options(&mut self, position: [f32; 3], simulation: &mut Simulation) -> Result<(), String> {
        let Simulation { world: Some(world), crowd, generation, .. } = simulation else { return Ok(()) };
        let lists = [&self.may_open, &self.may_use, &self.avoid].map(Clone::clone);
        let names = Names { agent_type: self.agent_type.clone(), lists, costs: self.costs.hash_u32() };
        let known = self
            .seat
            .as_ref()
            .filter(|seat| seat.names == names)
            .and_then(|seat| crowd.bot_options(seat.bot));
        let mut options = match known {
            Some(options) => options.clone(),
            None => self.named_options(world.map())?,
        };
        self.fill_in(&mut options, world.map());
        let is_changed = known != Some(&options);
        match &mut self.seat {
            Some(seat) if is_changed => {
                crowd.set_bot_options(world, seat.bot, options).map_err(sentence)?;
                if seat.names != names {
                    (seat.names, seat.names_age) = (names, 0);
                }
            }
            Some(_) => {}
            None => {
                let bot = crowd.add(world, options, position).map_err(sentence)?;
                let position = Vector3::from_array(position);
                self.seat = Some(Seat { bot, generation: *generation, names, names_age: 0, position });
                self.aim.first_corner.set(None);
            }
        }
        Ok(())
    }

    pub(super) fn permits(&self, map: &Map) -> Result<Permits, String> {
        let mut permits = Permits::default();
        permits.open(map, self.may_open.as_slice())?;
        permits.allow(self.may_use.as_slice());
        permits.price(&self.costs)?;
        permits.avoid(self.avoid.as_slice());
        Ok(permits)
    }

    pub(super) fn named_options(&self, map: &Map) -> Result<BotOptions, String> {
        let permits = self.permits(map)?;
        let mut options = BotOptions::new(agent_named(map, &self.agent_type.to_string())?.id);
        options.pilot.doors = permits.doors;
        options.pilot.may_use = permits.may_use;
        options.pilot.costs = permits.costs;
        // A player who jumps or stands on a table is still chased.
        options.pilot.close_in = true;
        Ok(options)
    }

    fn fill_in(&self, options: &mut BotOptions, map: &Map) {
        let walks = map.agents().any(|agent| agent.id == options.agent && agent.walker.is_some());
        // A script that has finished asks no more, and its body still makes way for others.
        let is_finished = self.told == PilotState::Idle || is_end(self.told);
        let is_held =
            |wished| self.goes_by_wish() && (wished == 0.0 || self.wish.has_lapsed() && !is_finished);
        match self.wish.speed(walks).filter(|_| self.motion == Motion::Physics) {
            Some(wished) if is_held(wished) => options.speed = 0.0,
            Some(wished) if wished > 0.0 => {
                if (wished - options.speed).abs() > SPEED_TOLERANCE * wished {
                    options.speed = wished;
                }
                options.speed = options.speed.min(self.max_speed);
            }
            _ => options.speed = self.max_speed,
        }
        options.motion = self.motion.into();
        options.acceleration = self.acceleration;
        options.priority = self.priority.into();
        options.radius = Some(self.radius).filter(|radius| *radius != 0.0);
        options.pilot.arrive_distance = self.target_desired_distance;
        if self.turn_rate != 0.0 {
            options.turn_rate = self.turn_rate;
        }
    }
}

fn sentence(error: CrowdError) -> String {
    format!("It stands still, since {error}.")
}
