//! What a script can ask an agent. Most of these have the names that they have in `NavigationAgent3D`.

use godot::prelude::*;
use navbake_runtime::{Bot, PathRequest, PilotState, Target, World};

use super::node::NavbakeAgent3D;
use super::state::{is_end, state_constant};
use crate::simulation::{Simulation, agent_named};

/// The next position is where the agent would be after this many seconds.
const LOOK_AHEAD: f32 = 0.1;
/// A script that goes at full speed towards the next position would overshoot under this speed, in metres a second.
const LEAST_SPEED: f32 = 0.05;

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

    /// A point a little ahead to move the body towards. While the agent waits, it is the body's own position.
    #[func]
    fn get_next_path_position(&self) -> Vector3 {
        let velocity = self.get_safe_velocity();
        if velocity.length() < LEAST_SPEED {
            return self.body_position();
        }
        self.body_position() + velocity * LOOK_AHEAD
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
        self.read(|bot, world, simulation| {
            let (Some(target), Ok(options)) = (self.aim.position(), self.named_options(world.map())) else {
                return false;
            };
            let request = PathRequest::new(options.agent, bot.position, simulation.frame.map_point(target));
            world.is_reachable(
                &request.doors(options.pilot.doors).may_use(options.pilot.may_use).costs(options.pilot.costs),
            )
        })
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
        self.read(|bot, _, simulation| {
            let mut points = vec![bot.position];
            points.extend(simulation.crowd.waypoints(bot.id).iter().map(|waypoint| waypoint.position));
            if let (PilotState::Direct, Target::Point(target)) = (bot.state, bot.target) {
                points.push(target);
            }
            points.into_iter().map(|point| simulation.frame.global_point(point)).collect()
        })
    }

    /// The end of its path, which is short of the target if that is cut off.
    #[func]
    fn get_final_position(&self) -> Vector3 {
        self.get_current_navigation_path().as_slice().last().copied().unwrap_or_else(|| self.body_position())
    }
}

impl NavbakeAgent3D {
    pub(super) fn bot_in(&self, simulation: &Simulation) -> Option<Bot> {
        simulation.crowd.bot(self.seat.as_ref().filter(|seat| seat.generation == simulation.generation)?.bot)
    }

    pub(super) fn walks_in(&self, world: &World) -> bool {
        agent_named(world.map(), &self.agent_type.to_string()).is_ok_and(|agent| agent.walker.is_some())
    }

    pub(super) fn walks(&self) -> bool {
        self.read(|_, world, _| self.walks_in(world))
    }

    /// An agent that is in no crowd gives an empty answer.
    fn read<T: Default>(&self, answer: impl FnOnce(&Bot, &World, &Simulation) -> T) -> T {
        let Some(shared) = self.membership.simulation() else { return T::default() };
        let simulation = shared.borrow();
        match (self.bot_in(&simulation), &simulation.world) {
            (Some(bot), Some(world)) => answer(&bot, world, &simulation),
            _ => T::default(),
        }
    }

    /// What the crowd has not heard of yet is neither reached nor given up.
    fn state(&self) -> PilotState {
        if self.aim.position().is_none() {
            return PilotState::Idle;
        }
        match self.read(|bot, _, _| Some(bot.state)) {
            None | Some(PilotState::Idle) => PilotState::Waiting,
            Some(state) if is_end(state) && self.aim.told != self.aim.edition => PilotState::Waiting,
            Some(state) => state,
        }
    }
}
