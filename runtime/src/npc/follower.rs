//! Click-to-move: follows a field's route from its source outward.

use glam::{Vec3, Vec3Swizzles};

use crate::field::Field;
use crate::map::AgentId;
use crate::query::{Recheck, locate};
use crate::walk::Ground;
use crate::world::{Revision, World};

/// What a [`RouteFollower`] wants.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub enum RouteProgress {
    /// There is no route.
    Idle,
    /// The route goes on.
    #[non_exhaustive]
    Toward {
        /// The centre of the next cell, in metres.
        point: [f32; 3],
    },
    /// The last cell was reached. This comes once, and is the time to compute the field anew.
    Arrived,
    /// The world has changed, and the rest of the route is blocked. This comes once.
    Blocked,
}

/// Steers a walker to the centre of each cell of a route in turn. It allocates only for its longest route.
#[derive(Debug, Clone, Default)]
pub struct RouteFollower {
    route: Vec<[f32; 3]>,
    /// The point that it is heading for.
    next: usize,
    agent: AgentId,
    /// The state of the world in which the route was last known to be open.
    revision: Revision,
}

impl RouteFollower {
    /// One without a route.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the route from the field's source to `to`. False, leaving no route, if there is none.
    ///
    /// The field must be around where the agent is now, so compute it anew for a click in mid-route.
    pub fn go_to(&mut self, world: &World, field: &Field, to: [f32; 3]) -> bool {
        // The field may count a closed door as open, so the route is checked at the first step.
        self.revision = Revision::default();
        self.next = 0;
        self.agent = field.on_foot(world).map(|(space, _)| space.agent).unwrap_or_default();
        field.route(world, to, &mut self.route)
    }

    /// Drops the route.
    pub fn stop(&mut self) {
        self.route.clear();
        self.next = 0;
    }

    /// The points that are still to be reached.
    pub fn remaining(&self) -> &[[f32; 3]] {
        &self.route[self.next..]
    }

    /// Where to go from `position`. A point is reached within `close_enough` metres, as seen from above.
    pub fn steer(&mut self, world: &World, position: [f32; 3], close_enough: f32) -> RouteProgress {
        if self.route.is_empty() {
            return RouteProgress::Idle;
        }
        let is_reached = |point: &&[f32; 3]| {
            (Vec3::from(**point) - Vec3::from(position)).xz().length() <= close_enough.max(0.0)
        };
        // A route from an old source would begin with a straight line through whatever lies between.
        if self.next == 0 && !self.starts_at(world, position) {
            self.stop();
            return RouteProgress::Blocked;
        }
        self.next += self.remaining().iter().take_while(is_reached).count();
        let end = match self.remaining().first().copied() {
            Some(point) if self.is_open(world) => return RouteProgress::Toward { point },
            Some(_) => RouteProgress::Blocked,
            None => RouteProgress::Arrived,
        };
        self.stop();
        end
    }

    /// Whether a walker at `position` is on the route's first square or one move from it.
    fn starts_at(&self, world: &World, position: [f32; 3]) -> bool {
        let Some(space) = &world.space(self.agent) else { return false };
        let Some(mut ground) = Ground::of(space) else { return true };
        let here = locate(&mut ground, world, position).map(|square| ground.centre(square));
        here.is_none_or(|here| ground.is_move(here, self.route[0]))
    }

    /// Whether the rest of the route can still be followed.
    fn is_open(&mut self, world: &World) -> bool {
        let recheck = Recheck::catching_up(world, &mut self.revision);
        if !recheck.is_needed() {
            return true;
        }
        let Some(space) = &world.space(self.agent) else { return false };
        // It is still on its way from the point before the next.
        recheck.is_route_open(space, &self.route[self.next.saturating_sub(1)..])
    }
}
