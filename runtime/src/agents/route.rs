//! A path being flown: which waypoint is next, and whether the way there is still clear.

use glam::{DVec3, Vec3};
use navbake_core::grid::MARGIN;

use crate::map::ObstacleId;
use crate::query::{Path, is_route_clear};
use crate::space::{DoorState, Filter, OpenSpace, Opens, Waypoint};
use crate::world::{Revision, World};

#[derive(Debug, Default)]
pub struct Route {
    pub path: Path,
    /// The waypoint that the bot heads for. Past the last when there is no path to follow.
    next: usize,
    /// The length of the path after that waypoint.
    beyond: f32,
}

/// What to do next on a route.
pub enum Leg {
    /// Fly to this point, after which this many metres are left.
    To([f32; 3], f32),
    Door(ObstacleId),
    /// The end is reached.
    End,
    /// The bot has strayed out of sight of the path.
    Lost,
}

/// The bot, as its route sees it. Points are in voxels.
pub struct Flyer<'a> {
    pub space: &'a OpenSpace<'a>,
    /// A free point at or right beside it.
    pub at: DVec3,
    /// How far it moved in the last tick.
    pub pace: f64,
}

impl Route {
    /// Starts to follow `self.path`.
    pub fn begin(&mut self) {
        self.head_for(0);
    }

    pub fn abandon(&mut self) {
        self.path.clear();
        self.next = 0;
    }

    pub fn is_active(&self) -> bool {
        self.next < self.path.waypoints.len()
    }

    /// The waypoints that are not reached yet.
    pub fn ahead(&self) -> &[Waypoint] {
        self.path.waypoints.get(self.next..).unwrap_or_default()
    }

    /// Whether the path from the next waypoint on is still clear. Tests only near what has changed.
    pub fn is_still_clear(&mut self, world: &World, space: &OpenSpace) -> bool {
        let known = std::mem::replace(&mut self.path.revision, world.history.now);
        let space = space.filtered(Filter::opening(Opens::NamedBy(self.ahead())));
        known == world.history.now || is_route_clear(&space, self.ahead(), world.history.since(known), &mut 0)
    }

    /// Moves on past the waypoints that are reached. `sees` tells whether the way to a point is clear.
    pub fn leg(&mut self, world: &World, bot: &Flyer, mut sees: impl FnMut(DVec3) -> bool) -> Leg {
        let point = |route: &Self, index: usize| {
            route.path.waypoints.get(index).map(|waypoint| bot.space.layout.to_voxels(waypoint.position))
        };
        while let Some(here) = point(self, self.next) {
            let is_there = bot.at.distance(here) < bot.space.layout.inset / 4.0;
            let behind = self.next.checked_sub(1).and_then(|before| point(self, before));
            let has_passed = behind.is_none_or(|behind| (bot.at - here).dot(here - behind) >= 0.0);
            let is_near = is_there || has_passed || bot.at.distance(here) <= bot.pace;
            let door = self.ahead()[0].door.filter(|&door| world.door_state(door) == Some(DoorState::Closed));
            match (door, point(self, self.next + 1)) {
                (Some(door), _) if is_there || (has_passed && behind.is_some()) => return Leg::Door(door),
                (None, None) if is_there || has_passed => return Leg::End,
                (None, Some(after)) if is_there || (is_near && sees(after)) => self.head_for(self.next + 1),
                _ if sees(here) => return Leg::To(self.ahead()[0].position, self.beyond),
                _ => break,
            }
        }
        Leg::Lost
    }

    fn head_for(&mut self, next: usize) {
        self.next = next;
        let length = |pair: &[Waypoint]| Vec3::from(pair[0].position).distance(pair[1].position.into());
        self.beyond = self.ahead().windows(2).map(length).sum();
    }
}

/// The last straight line that a sight test found clear. A bot that stays on it needs no other.
#[derive(Debug, Default)]
pub struct KnownLine {
    ends: Option<[DVec3; 2]>,
    revision: Revision,
}

impl KnownLine {
    /// Forgets the line if the world has changed near it.
    pub fn refresh(&mut self, world: &World, space: &OpenSpace) {
        let known = std::mem::replace(&mut self.revision, world.history.now);
        let is_untouched = |&[from, to]: &[DVec3; 2]| {
            let changes = world.history.since(known);
            changes.is_some_and(|mut changes| {
                !changes.any(|span| span.grown(space.radius() + 1).meets_segment(from, to))
            })
        };
        self.ends = self.ends.filter(is_untouched);
    }

    /// Whether a point is on the line, give or take rounding.
    pub fn holds(&self, point: DVec3) -> bool {
        self.ends.is_some_and(|[from, to]| {
            let share =
                ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, share)) <= MARGIN
        })
    }

    pub fn sees(&mut self, space: &OpenSpace, from: DVec3, to: DVec3) -> bool {
        if self.ends.is_some_and(|[_, end]| end == to) && self.holds(from) {
            return true;
        }
        let is_clear = space.sees(from, to);
        self.ends = if is_clear { Some([from, to]) } else { self.ends };
        is_clear
    }
}
