//! How a bot that has strayed gets back to its path.

use glam::DVec3;

use super::Stance;
use super::line::{KnownLine, is_beside, share_nearest};
use super::route::Route;
use super::thrift::Leeway;
use crate::space::Waypoint;

/// A bot that has lost sight of its waypoint looks for so many of the later ones.
const LATER_WAYPOINTS: usize = 3;
/// A way back to the path that adds more than this many radii is worth a new search.
const LONG_DETOUR: f64 = 4.0;
/// A bot within this many voxels of its leg has not strayed into other areas.
const ON_LEG: f64 = 0.5;
/// A bot that is all but on a line rejoins it this many voxels ahead.
const REJOINING: f64 = 1.0;

impl Route {
    /// Leads a bot that has strayed back to its leg, if the straight way on is clearly dearer: off the road, or
    /// through the mud beside it.
    pub(super) fn rejoin_if_cheaper(&mut self, stance: &Stance) -> bool {
        let ends = [self.next.wrapping_sub(1), self.next].map(|index| self.point(stance, index));
        let [Some(before), Some(waypoint)] = ends else { return false };
        if is_beside(stance.space, [before, waypoint], stance.at, ON_LEG) {
            return false;
        }
        let cheaper_point = || {
            let straight = stance.cost_between(stance.at, waypoint)?;
            let point = way_back(stance, [before, waypoint])?;
            let by_leg = stance.cost_between(stance.at, point)? + stance.cost_between(point, waypoint)?;
            (!stance.is_no_dearer(straight, by_leg, Leeway::Some)).then_some(point)
        };
        let Some(point) = cheaper_point() else { return false };
        self.go_by(stance, point, waypoint);
        true
    }

    /// Finds a way on for a bot that does not see its waypoint: to a later one, or back to a line that leads
    /// there.
    #[cold]
    pub(super) fn repair(&mut self, stance: &Stance, line: &mut KnownLine) -> bool {
        for later in self.next + 1..=self.next + LATER_WAYPOINTS {
            if self
                .point(stance, later)
                .is_some_and(|point| self.may_cut_to(stance, later, Leeway::Some) && line.sees(stance, point))
            {
                self.head_for(later);
                return true;
            }
        }
        let Some(earlier) = self.next.checked_sub(1) else { return false };
        let [before, waypoint] =
            [earlier, self.next].map(|index| stance.voxels(self.path.waypoints[index].position));
        let last_seen = line.ends.filter(|&[start, end]| end == waypoint && start != before);
        let lines = last_seen.into_iter().chain([[before, waypoint]]);
        let Some(point) = lines.into_iter().find_map(|ends| way_back(stance, ends)) else { return false };
        self.go_by(stance, point, waypoint);
        true
    }

    /// Puts a point in before the next waypoint, in place of the one that was passed.
    fn go_by(&mut self, stance: &Stance, point: DVec3, waypoint: DVec3) {
        let earlier = self.next - 1;
        let added =
            stance.offset_to(point).length() + point.distance(waypoint) - stance.at.distance(waypoint);
        let is_astray = self.is_astray || added > LONG_DETOUR * f64::from(stance.space.radius().max(1));
        self.path.waypoints[earlier] = Waypoint::at(stance.space.layout.to_metres(point));
        self.path.waypoints.drain(..earlier);
        self.head_for(0);
        self.is_detour = true;
        self.is_astray = is_astray;
        self.note_cost(stance);
    }

    /// Goes part of the way to a waypoint that is blocked, as a stopgap.
    #[cold]
    pub(super) fn carry_on(&mut self, stance: &Stance, waypoint: DVec3) -> bool {
        let mut parts = [0.5, 0.25].into_iter().map(|share| stance.at.lerp(waypoint, share));
        let Some(point) = parts.find_map(|point| in_sight(stance, point)) else { return false };
        self.begin_line(stance, [stance.at, point], stance.world.history.now);
        true
    }
}

/// A point of a clear line that the bot sees: ahead of it, beside it, or at worst the line's start.
fn way_back(stance: &Stance, [start, end]: [DVec3; 2]) -> Option<DVec3> {
    let beside = start.lerp(end, share_nearest(stance.space, [start, end], stance.at));
    let aside = stance.offset_to(beside).length();
    // Rounding alone can take a bot off a line that grazes a corner, and it must not go far back for that.
    let along = if aside < stance.space.layout.inset { REJOINING } else { 2.0 * aside };
    let points = [beside.move_towards(end, along), beside, beside.move_towards(start, along), start];
    let mut seen = points.into_iter().filter_map(|point| in_sight(stance, point));
    seen.find(|&point| stance.space.sees(point, end))
}

/// The point as it will be stored, and on a walker's floor, if the bot can go straight there and is not there yet.
fn in_sight(stance: &Stance, point: DVec3) -> Option<DVec3> {
    let (space, point) = (stance.space, stance.space.rounded(point));
    if stance.offset_to(point).length() < space.layout.inset {
        return None;
    }
    match space.gait() {
        Some(gait) => space.walk_towards(gait, stance.at, point).map(|point| space.rounded(point)),
        None => space.sees(stance.at, point).then_some(point),
    }
}
