//! A path being followed: which waypoint is next.

use glam::{DVec3, Vec3};

use super::Stance;
use super::corners::braking_room;
use super::crossing::Passage;
use super::line::KnownLine;
use super::thrift::Leeway;
use crate::map::ObstacleId;
use crate::query::Path;
use crate::space::{DoorState, Waypoint};
use crate::world::{Revision, World};

/// It has room for so many waypoints from the start, so that it seldom grows.
const USUAL_WAYPOINTS: usize = 32;
/// A bot is at a waypoint within this share of the inset, which keeps it inside the waypoint's box.
const THERE: f64 = 0.25;
/// It is at a traversal within this many voxels.
const BRAKED: f64 = 1.0;
/// A shut door is looked for among so many waypoints.
const DOOR_LOOKAHEAD: usize = 6;
/// [`Route::begin_through`] takes at most so many points.
pub const MOST_POINTS: usize = 96;

/// A path, and how far along it the bot is. A walker's has only its corners.
#[derive(Debug, Default)]
pub struct Route {
    pub path: Path,
    /// The waypoint that the bot heads for. Past the last when there is no path to follow.
    pub(super) next: usize,
    /// What is known of the path after that waypoint.
    rest: Option<Rest>,
    /// Whether it only keeps the bot moving until a better one is found.
    pub(super) is_stopgap: bool,
    /// Whether the next waypoint was put in to get the bot back to the path.
    pub(super) is_detour: bool,
    /// Whether that detour is so long that another path is worth seeking, until the bot is back on this one.
    pub(super) is_astray: bool,
    /// Whether it has stopped at the next waypoint, for a door or a traversal.
    has_stopped: bool,
}

/// In metres.
#[derive(Debug, Clone, Copy)]
pub struct Rest {
    pub length: f32,
    /// The distance within which the bot must be able to stop.
    pub braking_room: f32,
}

/// A door that the game has yet to open. In metres.
#[derive(Debug, Clone, Copy)]
pub struct ShutDoor {
    pub middle: Vec3,
    /// Along the path, to where the bot stops for it.
    pub distance: f32,
}

/// What to do next on a route.
pub enum NextLeg {
    To(Vec3, Rest),
    /// Wait here for this door to open.
    Door(ObstacleId),
    /// Wait here to be carried over.
    Traversal(Passage),
    /// The end is reached.
    End,
    /// The bot has strayed out of sight of the path.
    Lost,
}

impl Route {
    pub fn new() -> Self {
        let mut route = Self::default();
        route.path.waypoints.reserve(USUAL_WAYPOINTS);
        route
    }

    /// Starts to follow `self.path`. Its first waypoint is where the bot was when it asked.
    pub fn begin(&mut self) {
        self.head_for(usize::from(!self.path.waypoints.first().is_some_and(is_stop)));
        self.is_stopgap = false;
    }

    /// Starts on a line that was clear at `revision`, as a stopgap.
    pub fn begin_line(&mut self, stance: &Stance, ends: [DVec3; 2], revision: Revision) {
        self.path.clear();
        self.path.waypoints.extend(ends.map(|end| Waypoint::at(stance.space.layout.to_metres(end))));
        self.path.revision = revision;
        self.begin();
        self.is_stopgap = true;
    }

    /// Starts on a line that cuts across some points wherever it can. If one of them does not see the next, as
    /// at a closed door, it is a stopgap that ends there, and this is false. After the last it takes `passage`.
    pub fn begin_through(&mut self, stance: &Stance, all: &[Vec3], passage: Option<Passage>) -> bool {
        let costs = stance.space.is_painted().then(|| {
            let mut costs = [0.0; MOST_POINTS];
            stance.running_costs(all, &mut costs);
            costs
        });
        let mut points = all;
        self.path.clear();
        self.path.revision = stance.world.history.now;
        while let [corner, rest @ ..] = points {
            self.path.waypoints.push(Waypoint::at((*corner).into()));
            let (from, first) = (stance.voxels(*corner), all.len() - points.len());
            let sees = |point: &Vec3| {
                let Some(costs) = &costs else { return stance.space.sees(from, stance.voxels(*point)) };
                let index = first + 1 + rest.iter().position(|other| other == point).unwrap_or(0);
                let cost = stance.cost_between(from, stance.voxels(*point));
                cost.is_some_and(|cost| stance.is_no_dearer(cost, costs[index] - costs[first], Leeway::None))
            };
            let count = if rest.last().is_some_and(sees) { rest.len() } else { rest.partition_point(sees) };
            if count == 0 {
                break;
            }
            points = &points[count..];
        }
        if let Some(Passage { id, ends: [start, end] }) = passage.filter(|_| points.len() == 1) {
            self.path.waypoints.pop_if(|last| last.position == start.to_array());
            self.path.waypoints.push(Waypoint { traversal: Some(id), ..Waypoint::at(start.into()) });
            self.path.waypoints.push(Waypoint::at(end.into()));
        }
        self.begin();
        self.note_cost(stance);
        self.is_stopgap = points.len() > 1;
        !self.is_stopgap
    }

    #[inline]
    pub fn abandon(&mut self) {
        self.path.waypoints.clear();
    }

    /// Keeps it only as a stopgap, which opens no door and takes no traversal.
    pub fn demote(&mut self) {
        self.is_stopgap = true;
        if let Some(index) = self.ahead().iter().position(is_stop) {
            self.end_at(self.next + index);
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.next < self.path.waypoints.len()
    }

    /// Whether it leads where it was asked to.
    #[inline]
    pub fn is_sound(&self) -> bool {
        self.is_active() && !self.is_stopgap && !self.is_astray
    }

    /// The waypoints that are not reached yet.
    #[inline]
    pub fn ahead(&self) -> &[Waypoint] {
        self.path.waypoints.get(self.next..).unwrap_or_default()
    }

    /// The first traversal that is ahead.
    pub fn passage(&self) -> Option<Passage> {
        self.ahead().windows(2).find_map(|leg| {
            Some(Passage { id: leg[0].traversal?, ends: [leg[0].position.into(), leg[1].position.into()] })
        })
    }

    /// The first such door among the next few waypoints, for a bot at `position`.
    #[inline]
    pub fn shut_door(&self, world: &World, position: Vec3) -> Option<ShutDoor> {
        let ahead = self.ahead();
        let (index, door) = ahead.iter().take(DOOR_LOOKAHEAD).enumerate().find_map(|(index, waypoint)| {
            let door = waypoint.door.filter(|&door| world.door_state(door) == Some(DoorState::Closed))?;
            Some((index, door))
        })?;
        let [low, high] = world.map().obstacle_info(door)?.bounds.map(Vec3::from);
        let (mut distance, mut from) = (0.0, position);
        for waypoint in &ahead[..=index] {
            distance += from.distance(waypoint.position.into());
            from = waypoint.position.into();
        }
        Some(ShutDoor { middle: low.midpoint(high), distance })
    }

    /// Goes on from the end of the traversal that it stopped at.
    pub fn land(&mut self) {
        let is_on_the_way = matches!(self.ahead(), [_, end, _, ..] if !is_stop(end));
        self.head_for(self.next + 1 + usize::from(is_on_the_way));
    }

    /// Moves on past the waypoints that are reached.
    ///
    /// A door or the end counts as reached from up to `near` voxels away. If it `looks_ahead`, it turns as soon
    /// as it sees the waypoint after the next, and returns to its leg if that is cheaper than going straight.
    #[inline]
    pub fn leg(
        &mut self,
        stance: &Stance,
        line: &mut KnownLine,
        near: f64,
        mut looks_ahead: bool,
    ) -> NextLeg {
        // This comes first: from off the road, cutting a corner beats going straight to it.
        if looks_ahead && stance.space.is_painted() && self.rejoin_if_cheaper(stance) {
            looks_ahead = false;
        }
        let mut may_repair = true;
        while let Some(&Waypoint { position, door, traversal }) = self.ahead().first() {
            let waypoint = stance.voxels(position);
            let offset = stance.offset_to(waypoint);
            let distance = offset.length();
            let is_there = distance < stance.space.layout.inset * THERE;
            // Past the plane through the waypoint, across the segment that leads to it.
            let before = self.point(stance, self.next.wrapping_sub(1));
            let has_passed = before.is_some_and(|before| offset.dot(waypoint - before) <= 0.0);
            // A bot with inertia never hits a point exactly.
            let is_by = has_passed || distance <= stance.pace;
            let is_held = distance < stance.shortfall;
            let has_reached = is_there || is_held || (distance <= near && (is_by || self.has_stopped));

            let door = door.filter(|&door| stance.world.door_state(door) == Some(DoorState::Closed));
            if let Some(door) = door {
                self.has_stopped = has_reached;
                if has_reached {
                    return NextLeg::Door(door);
                }
            } else if traversal.is_some() {
                // Nearness in plan is not enough here: the bot may be on the storey under the start.
                let radius = f64::from(stance.space.radius().max(1)).max(stance.shortfall);
                // The game takes over at once, so the body must have all but stopped.
                let has_braked = self.has_stopped || has_passed || is_held || distance <= BRAKED;
                self.has_stopped = has_reached && has_braked && stance.at.distance(waypoint) <= radius;
                if let Some(passage) = self.passage().filter(|_| self.has_stopped) {
                    return NextLeg::Traversal(passage);
                }
            } else if let Some(after) = self.point(stance, self.next + 1) {
                let leeway = if is_by { Leeway::Some } else { Leeway::None };
                let may_turn = is_by || looks_ahead || self.is_detour;
                if is_there
                    || (may_turn
                        && self.may_cut_to(stance, self.next + 1, leeway)
                        && line.sees(stance, after))
                {
                    self.head_for(self.next + 1);
                    looks_ahead = false;
                    continue;
                }
                if has_passed {
                    // The next leg starts only from the waypoint itself, which the bot would otherwise orbit.
                    self.rest = Some(Rest { braking_room: 0.0, ..self.rest(stance) });
                }
            } else if has_reached {
                return NextLeg::End;
            }
            if line.sees(stance, waypoint) {
                return NextLeg::To(position.into(), self.rest(stance));
            }
            if !(may_repair && (self.repair(stance, line) || self.carry_on(stance, waypoint))) {
                break;
            }
            may_repair = false;
        }
        NextLeg::Lost
    }

    /// Whether going straight to a later waypoint costs no more than following the path there.
    #[inline]
    pub(super) fn may_cut_to(&self, stance: &Stance, later: usize, leeway: Leeway) -> bool {
        if !stance.weighs_ways() {
            return true;
        }
        let Some(skipped) = self.path.waypoints.get(self.next..=later) else { return false };
        if !stance.space.is_painted() && skipped.iter().all(|waypoint| waypoint.traversal.is_none()) {
            return true;
        }
        let [next, end] = [self.next, later].map(|index| stance.voxels(self.path.waypoints[index].position));
        let Some(straight) = stance.cost_between(stance.at, end) else { return false };
        let to_next = stance.cost_between(stance.at, next).unwrap_or(stance.at.distance(next));
        stance.cost_along(skipped).is_none_or(|rest| stance.is_no_dearer(straight, to_next + rest, leeway))
    }

    /// A waypoint, in voxels.
    #[inline]
    pub(super) fn point(&self, stance: &Stance, index: usize) -> Option<DVec3> {
        self.path.waypoints.get(index).map(|waypoint| stance.voxels(waypoint.position))
    }

    pub(super) fn head_for(&mut self, next: usize) {
        self.next = next;
        self.rest = None;
        self.is_detour = false;
        self.is_astray = false;
        self.has_stopped = false;
    }

    pub(super) fn end_at(&mut self, last: usize) {
        self.path.waypoints.truncate(last + 1);
        self.path.waypoints[last].door = None;
        self.path.waypoints[last].traversal = None;
        self.rest = None;
    }

    #[inline]
    fn rest(&mut self, stance: &Stance) -> Rest {
        if let Some(rest) = self.rest {
            return rest;
        }
        let length = |pair: &[Waypoint]| Vec3::from(pair[0].position).distance(pair[1].position.into());
        let length: f32 = self.ahead().windows(2).map(length).sum();
        let room = (braking_room(stance, self.ahead()) * stance.space.layout.voxel_size) as f32;
        *self.rest.insert(Rest { length, braking_room: room.min(length) })
    }
}

/// Whether a bot may have to wait there for the game.
fn is_stop(waypoint: &Waypoint) -> bool {
    waypoint.door.is_some() || waypoint.traversal.is_some()
}
