//! Click-to-move: follows a field's route from its source outward.

use glam::{Vec3, Vec3Swizzles};

use crate::field::Field;
use crate::map::{AgentId, TraversalId};
use crate::query::{Recheck, locate, snap_to_free};
use crate::space::{Costs, Filter, OpenSpace};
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
        /// The centre of the next cell, or a flight's next corner, in metres.
        point: [f32; 3],
    },
    /// The last point was reached. This comes once, and is the time to compute the field anew.
    Arrived,
    /// The world has changed, and the rest of the route is blocked. This comes once.
    Blocked,
    /// It has reached the start of a traversal. This comes until the game has carried it over.
    #[non_exhaustive]
    AtTraversal {
        /// Which one.
        traversal: TraversalId,
        /// Its end, in metres.
        landing: [f32; 3],
    },
}

/// Steers a walker to the centre of each cell of a route in turn, or a flyer to each corner.
///
/// It allocates only for its longest route.
#[derive(Debug, Clone, Default)]
pub struct RouteFollower {
    route: Vec<[f32; 3]>,
    /// The point that it is heading for.
    next: usize,
    /// The traversals, each with the index of the point at which it ends.
    landings: Vec<(usize, TraversalId)>,
    agent: AgentId,
    costs: Costs,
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
    /// The field must be around where the agent is now, so compute it anew for a click in mid-route. With
    /// traversals it should be [outward](crate::FieldRequest::outward): a route against a one-way one is refused.
    pub fn go_to(&mut self, world: &World, field: &Field, to: [f32; 3]) -> bool {
        // The field may count a closed door as open, so the route is checked at the first step.
        self.revision = Revision::default();
        self.stop();
        let Some(request) = field.request() else { return false };
        self.agent = request.agent;
        self.costs.clone_from(&request.costs);
        let is_whole = field.descend(world, to, |point, hop| {
            self.landings.extend(hop.map(|hop| (self.route.len(), hop.id)));
            self.route.push(point);
        });
        self.route.reverse();
        self.landings.reverse();
        for (index, _) in &mut self.landings {
            *index = self.route.len() - 1 - *index;
        }
        let is_usable =
            is_whole && self.space(world).is_some_and(|space| self.has_its_traversals(world, &space));
        if !is_usable {
            self.stop();
        }
        is_usable
    }

    /// Drops the route.
    pub fn stop(&mut self) {
        self.route.clear();
        self.landings.clear();
        self.next = 0;
    }

    /// The points that are still to be reached.
    pub fn remaining(&self) -> &[[f32; 3]] {
        &self.route[self.next..]
    }

    /// Where to go from `position`. A point is reached within `close_enough` metres: for a walker, as seen
    /// from above.
    pub fn steer(&mut self, world: &World, position: [f32; 3], close_enough: f32) -> RouteProgress {
        if self.route.is_empty() {
            return RouteProgress::Idle;
        }
        // A walker's, in metres.
        let step = world
            .space(self.agent)
            .and_then(|space| Some(space.gait()?.step * space.layout.voxel_size as f32));
        let close_enough = close_enough.max(0.0);
        // A route from an old source would begin with a straight line through whatever lies between.
        if self.next == 0 && !self.starts_at(world, position) {
            self.stop();
            return RouteProgress::Blocked;
        }
        while let Some(&point) = self.route.get(self.next) {
            let offset = Vec3::from(point) - Vec3::from(position);
            let is_reached = match step {
                // The top of a ladder is right over its foot.
                Some(step) if self.traversal().is_some() && offset.y.abs() > close_enough.max(step) => false,
                Some(_) => offset.xz().length() <= close_enough,
                None => offset.length() <= close_enough,
            };
            if !is_reached {
                break;
            }
            self.next += 1;
        }
        let end = match self.remaining().first().copied() {
            Some(point) if self.is_open(world) => {
                return match self.traversal() {
                    Some(traversal) => RouteProgress::AtTraversal { traversal, landing: point },
                    None => RouteProgress::Toward { point },
                };
            }
            Some(_) => RouteProgress::Blocked,
            None => RouteProgress::Arrived,
        };
        self.stop();
        end
    }

    /// The traversal that ends at the next point.
    fn traversal(&self) -> Option<TraversalId> {
        self.landings.iter().find(|&&(index, _)| index == self.next).map(|&(_, id)| id)
    }

    /// With the doors as they stand, and without the areas that the field forbade.
    fn space<'a>(&'a self, world: &'a World) -> Option<OpenSpace<'a>> {
        Some(world.geometry(self.agent)?.filtered(Filter::default().with_costs(&self.costs)))
    }

    /// Whether the world has the traversals that are still to be taken.
    fn has_its_traversals(&self, world: &World, space: &OpenSpace) -> bool {
        let mut ahead = self.landings.iter().filter(|&&(index, _)| index >= self.next);
        ahead.all(|&(index, id)| {
            world.hop_between(space, id, [self.route[index - 1], self.route[index]]).is_some()
        })
    }

    /// Whether a walker at `position` is on the route's first square or one move from it, or a flyer sees
    /// the first point.
    fn starts_at(&self, world: &World, position: [f32; 3]) -> bool {
        let Some(space) = &self.space(world) else { return false };
        let Some(mut ground) = Ground::of(space) else {
            let start = space.layout.to_voxels(self.route[0]);
            return snap_to_free(world, space, position).is_none_or(|here| space.sees(here.point, start));
        };
        let here = locate(&mut ground, world, position).map(|square| ground.centre(square));
        here.is_none_or(|here| ground.is_move(here, self.route[0]))
    }

    /// Whether the rest of the route can still be followed.
    fn is_open(&mut self, world: &World) -> bool {
        let recheck = Recheck::catching_up(world, &mut self.revision);
        if !recheck.is_needed() {
            return true;
        }
        let Some(space) = &self.space(world) else { return false };
        // The ends of a walker's traversal are no centres of squares, so the moves between leave them out.
        let end = usize::from(space.gait().is_some());
        // It is still on its way from the point before the next.
        let (mut first, mut is_open) = (self.next.saturating_sub(1), self.has_its_traversals(world, space));
        for &(landing, _) in &self.landings {
            is_open &= recheck.is_route_open(space, self.route.get(first..landing - end).unwrap_or_default());
            first = first.max(landing + end);
        }
        is_open && recheck.is_route_open(space, &self.route[first..])
    }
}
