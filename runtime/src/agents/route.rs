//! A path being flown: which waypoint is next, and whether the way there is still clear.

use glam::{DVec3, Vec3};
use navbake_core::grid::MARGIN;

use crate::map::ObstacleId;
use crate::query::{Path, Recheck};
use crate::space::{DoorState, Filter, OpenSpace, Opens, Waypoint};
use crate::walk::keeps_to_line;
use crate::world::{Revision, World};

/// A bot is at a waypoint within this share of the inset, which keeps it inside the waypoint's box.
const THERE: f64 = 0.25;

/// A path, and how far along it the bot is.
#[derive(Debug, Default)]
pub struct Route {
    pub path: Path,
    /// The waypoint that the bot heads for. Past the last when there is no path to follow.
    next: usize,
    /// The length of the path after that waypoint.
    beyond: f32,
}

/// What to do next on a route.
pub enum NextLeg {
    /// Fly to this point, after which this many metres are left.
    To([f32; 3], f32),
    /// Wait here for this door to open.
    Door(ObstacleId),
    /// The end is reached.
    End,
    /// The bot has strayed out of sight of the path.
    Lost,
}

/// The bot in this tick. Lengths are in voxels.
pub struct Bot<'a> {
    pub space: &'a OpenSpace<'a>,
    /// A free point at or right beside it.
    pub at: DVec3,
    /// How far it moved in the last tick. A waypoint within this would be overshot in the next.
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
        let recheck = Recheck::catching_up(world, &mut self.path.revision);
        let space = space.filtered(Filter::opening(Opens::NamedBy(self.ahead())));
        recheck.is_in_sight(&space, self.ahead(), &mut 0)
    }

    /// Moves on past the waypoints that are reached. `sees` tells whether the way to a point is clear.
    pub fn leg(&mut self, world: &World, bot: &Bot, mut sees: impl FnMut(DVec3) -> bool) -> NextLeg {
        while let Some(waypoint) = self.point(bot, self.next) {
            let before = self.next.checked_sub(1).and_then(|index| self.point(bot, index));
            let distance = bot.at.distance(waypoint);
            let is_there = distance < bot.space.layout.inset * THERE;
            // Past the plane through the waypoint, across the segment that leads to it. The first waypoint is
            // where the bot was when it asked, so that one is always behind it.
            let has_passed = before.is_none_or(|before| (bot.at - waypoint).dot(waypoint - before) >= 0.0);

            let door = self.ahead()[0].door.filter(|&door| world.door_state(door) == Some(DoorState::Closed));
            if let Some(door) = door {
                if is_there || (has_passed && before.is_some()) {
                    return NextLeg::Door(door);
                }
            } else if let Some(after) = self.point(bot, self.next + 1) {
                // A bot with inertia never hits a corner exactly. Near one, it turns once it sees the next.
                let is_near = has_passed || distance <= bot.pace;
                if is_there || (is_near && sees(after)) {
                    self.head_for(self.next + 1);
                    continue;
                }
            } else if is_there || has_passed {
                return NextLeg::End;
            }
            if !sees(waypoint) {
                break;
            }
            return NextLeg::To(self.ahead()[0].position, self.beyond);
        }
        NextLeg::Lost
    }

    /// A waypoint, in voxels.
    fn point(&self, bot: &Bot, index: usize) -> Option<DVec3> {
        self.path.waypoints.get(index).map(|waypoint| bot.space.layout.to_voxels(waypoint.position))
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
        let recheck = Recheck::catching_up(world, &mut self.revision);
        self.ends = self.ends.filter(|&ends| recheck.is_untouched(space, ends));
    }

    /// Whether a point is on the line, give or take rounding.
    pub fn holds(&self, point: DVec3) -> bool {
        self.ends.is_some_and(|[from, to]| {
            let share =
                ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, share)) <= MARGIN
        })
    }

    /// A sight test, which is skipped from a point on the line to its end. A clear one becomes the line.
    pub fn sees(&mut self, space: &OpenSpace, from: DVec3, to: DVec3) -> bool {
        if self.ends.is_some_and(|[_, end]| end == to) && self.holds(from) {
            return true;
        }
        let is_clear = keeps_to_line(space, from, to);
        if is_clear {
            self.ends = Some([from, to]);
        }
        is_clear
    }
}
