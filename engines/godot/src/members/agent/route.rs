//! Questions about an agent's target that the crowd has no answer to yet, or none at all.

use godot::prelude::*;
use navbake_runtime::{BotOptions, PathRequest, PilotState, Target, Waypoint, World};

use super::node::NavbakeAgent3D;
use crate::engine::Frame;
use crate::simulation::Simulation;

/// A bot steers ten times a second, so it may have no velocity for up to this many ticks after it has a path.
const STARTING_TICKS: u32 = 12;

fn request_for(options: BotOptions, from: [f32; 3], to: [f32; 3]) -> PathRequest {
    let pilot = options.pilot;
    PathRequest::new(options.agent, from, to).doors(pilot.doors).may_use(pilot.may_use).costs(pilot.costs)
}

impl NavbakeAgent3D {
    /// Asks about the way from the body to the target as they are now, even before the agent's first tick.
    pub(super) fn ask_way<T>(
        &self,
        question: impl FnOnce(PathRequest, &World, &Simulation, &Frame) -> T,
    ) -> Option<T> {
        let (target, node) = (self.aim.position()?, self.get_navigation_world()?);
        let frame = Frame::of(node.upcast_ref());
        let shared = self.membership.simulation().unwrap_or_else(|| node.bind().simulation());
        let simulation = shared.borrow();
        let world = simulation.world.as_ref()?;
        let from = frame.map_point(self.body_position() - Vector3::UP * self.origin_height);
        let request = request_for(self.named_options(world.map()).ok()?, from, frame.map_point(target));
        Some(question(request, world, &simulation, &frame))
    }

    /// Searches within the call, as `NavigationAgent3D` does.
    pub(super) fn search_now<T>(&self, read: impl FnOnce(&[Waypoint], &Frame) -> Option<T>) -> Option<T> {
        self.ask_way(|request, world, simulation, frame| {
            let mut search = simulation.search.borrow_mut();
            _ = search.run(world, &request.closest(true).corners(true));
            read(search.path().waypoints(), frame)
        })?
    }

    /// The way to the first corner, if the agent stands only because the crowd has no path for it yet.
    pub(super) fn way_to_set_out(&self) -> Option<Vector3> {
        let target = self.aim.position()?;
        let has_its_answer = self.read(|bot, _, simulation| match (bot.state, bot.target) {
            _ if !self.is_current(bot, simulation) => false,
            (PilotState::Idle | PilotState::Waiting, _) => false,
            (PilotState::Arrived | PilotState::CutOff | PilotState::GaveUp, Target::Point(known)) => {
                simulation.frame.global_point(known).distance_to(target) <= self.target_desired_distance
            }
            _ => true,
        });
        let is_starting = self.aim.starting_ticks.get() > 0
            && self.read(|bot, _, _| {
                matches!(bot.state, PilotState::Direct | PilotState::Following | PilotState::Approaching)
            });
        if !has_its_answer {
            self.aim.starting_ticks.set(STARTING_TICKS);
        } else if !is_starting {
            return None;
        }
        // A wait of many ticks takes only one search.
        let corner = self.aim.first_corner.get().or_else(|| {
            self.search_now(|waypoints, _| match waypoints {
                [start, ..] if start.door.is_some() || start.traversal.is_some() => Some(start.position),
                _ => waypoints.get(1).or(waypoints.first()).map(|corner| corner.position),
            })
        })?;
        self.aim.first_corner.set(Some(corner));
        self.ask_way(|_, world, _, frame| {
            let way = frame.global_point(corner) + Vector3::UP * self.origin_height - self.body_position();
            if self.walks_in(world) { Vector3 { y: 0.0, ..way } } else { way }
        })
    }
}
