//! What a script can ask an agent. Most of these have the names that they have in `NavigationAgent3D`.

use godot::prelude::*;
use navbake_runtime::{Bot, PilotState, Target, World};

use super::node::NavbakeAgent3D;
use super::state::{Motion, is_end, state_constant};
use crate::simulation::{Simulation, agent_named};

/// The next position is where the agent would be after this many seconds.
const LOOK_AHEAD: f32 = 0.1;
/// A script that goes at full speed towards the next position would overshoot under this speed, in metres a second.
const LEAST_SPEED: f32 = 0.05;
/// The next position of an agent that stands is this many metres ahead.
const LEAST_LEAD: f32 = 0.1;

#[godot_api(secondary)]
impl NavbakeAgent3D {
    /// The velocity to give the body now. A walker's is level, except on a link.
    #[func]
    pub fn get_safe_velocity(&self) -> Vector3 {
        self.read(|bot, world, simulation| {
            let velocity =
                self.link_velocity(bot, world).map_or(bot.velocity, |velocity| velocity.to_array());
            simulation.frame.global_vector(velocity)
        })
    }

    /// A point a little ahead to move the body towards. While the agent waits at a door or for others, it is the
    /// body's own position, unless the script moves by `set_velocity`.
    #[func]
    fn get_next_path_position(&self) -> Vector3 {
        let velocity = self.get_safe_velocity();
        if velocity.length() >= LEAST_SPEED {
            return self.body_position() + velocity * LOOK_AHEAD;
        }
        // Such a script cannot run off, and with a point ahead it asks for no speed only when it means to.
        let facing = self.read(|bot, _, simulation| {
            self.goes_by_wish().then(|| simulation.frame.global_vector(bot.facing))
        });
        let way = facing.or_else(|| self.way_to_set_out()).filter(|way| way.length() >= LEAST_LEAD);
        self.body_position() + way.unwrap_or_default().limit_length(Some(LEAST_LEAD))
    }

    /// One of the `STATE_` values.
    #[func]
    fn get_state(&self) -> i64 {
        state_constant(self.state())
    }

    /// Whether it has no target, has arrived, or is as near as it can get.
    #[func]
    fn is_navigation_finished(&self) -> bool {
        self.state() == PilotState::Idle || is_end(self.state())
    }

    /// Whether it is at its target, or as near as the other agents let it get.
    #[func]
    fn is_target_reached(&self) -> bool {
        self.state() == PilotState::Arrived
    }

    /// Whether a way leads to its target, through the doors and links that it may use.
    #[func]
    fn is_target_reachable(&self) -> bool {
        self.ask_way(|request, world, _, _| world.is_reachable(&request)).unwrap_or(false)
    }

    /// Whether it has tried to move for some seconds, and got no farther.
    #[func]
    fn is_stalled(&self) -> bool {
        self.read(|bot, _, _| bot.is_stalled)
    }

    /// The straight distance from the body to its target.
    #[func]
    fn distance_to_target(&self) -> f32 {
        self.body_position().distance_to(self.get_target_position())
    }

    /// Its position, and the corners that are still ahead of it.
    #[func]
    fn get_current_navigation_path(&self) -> PackedVector3Array {
        let known: PackedVector3Array = self.read(|bot, _, simulation| {
            let mut points = vec![bot.position];
            points.extend(simulation.crowd.waypoints(bot.id).iter().map(|waypoint| waypoint.position));
            if let (PilotState::Direct, Target::Point(target)) = (bot.state, bot.target) {
                points.push(target);
            }
            points.into_iter().map(|point| simulation.frame.global_point(point)).collect()
        });
        // The crowd may be on its way to an earlier target still.
        let is_at_target =
            |end: &Vector3| end.distance_to(self.get_target_position()) <= self.target_desired_distance;
        if self.aim.sent == self.aim.edition && known.as_slice().last().is_some_and(is_at_target) {
            return known;
        }
        let found = self.search_now(|waypoints, frame| {
            let points = waypoints.iter().map(|waypoint| frame.global_point(waypoint.position));
            (!waypoints.is_empty()).then(|| points.collect())
        });
        found.unwrap_or(known)
    }

    /// The end of its path, which is short of the target if that is cut off.
    #[func]
    fn get_final_position(&self) -> Vector3 {
        self.get_current_navigation_path().as_slice().last().copied().unwrap_or_else(|| self.body_position())
    }
}

impl NavbakeAgent3D {
    pub(super) fn bot_in(&self, simulation: &Simulation) -> Option<Bot> {
        let seat = self.seat.as_ref().filter(|seat| seat.generation == simulation.generation)?;
        simulation.crowd.bot(seat.bot)
    }

    /// Whether a script asks with `set_velocity`, and moves by `velocity_computed`.
    pub(super) fn goes_by_wish(&self) -> bool {
        self.motion == Motion::Physics && self.avoidance_enabled && self.wish.last().is_some()
    }

    pub(super) fn walks_in(&self, world: &World) -> bool {
        agent_named(world.map(), &self.agent_type.to_string()).is_ok_and(|agent| agent.walker.is_some())
    }

    pub(super) fn walks(&self) -> bool {
        self.read(|_, world, _| self.walks_in(world))
    }

    /// An agent that is in no crowd gives an empty answer.
    pub(super) fn read<T: Default>(&self, answer: impl FnOnce(&Bot, &World, &Simulation) -> T) -> T {
        let Some(shared) = self.membership.simulation() else { return T::default() };
        let simulation = shared.borrow();
        match (self.bot_in(&simulation), &simulation.world) {
            (Some(bot), Some(world)) => answer(&bot, world, &simulation),
            _ => T::default(),
        }
    }

    /// False from a teleport until the next tick. On a link, the game may carry the body as fast as it likes.
    pub(super) fn is_current(&self, bot: &Bot, simulation: &Simulation) -> bool {
        matches!(bot.state, PilotState::AtTraversal { .. }) || !self.is_teleported_in(simulation)
    }

    /// What the crowd has not heard of yet is neither reached nor given up.
    fn state(&self) -> PilotState {
        if self.aim.position().is_none() {
            return PilotState::Idle;
        }
        match self.read(|bot, _, simulation| self.is_current(bot, simulation).then_some(bot.state)) {
            None | Some(PilotState::Idle) => PilotState::Waiting,
            Some(state) if is_end(state) && self.aim.told != self.aim.edition => PilotState::Waiting,
            Some(state) => state,
        }
    }
}
