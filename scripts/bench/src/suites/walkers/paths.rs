//! Every trip, by both planners.

use anyhow::Result;
use glam::Vec3;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use super::shortest::{Oracle, plan_length};
use super::trips::Trip;
use crate::peers::recast::{Query, SNAP_BOX};
use crate::report::timed;

const ROUNDS: usize = 9;
/// A path within this ratio of the straight line is judged by that line, which is stricter and needs no search.
const NEARLY_STRAIGHT: f64 = 1.02;

/// One planner's answer to one trip.
pub struct Answer {
    /// In plan, from the trip's start to its goal, so that snapping shortens nothing.
    pub length: f64,
    /// The points between the ends.
    pub corners: f64,
    pub nodes: f64,
    pub seconds: f64,
}

/// A trip that both planners found.
pub struct Found {
    pub trip: Trip,
    pub ours: Answer,
    pub detour: Answer,
    /// Our time for the default path, which follows the floor.
    pub floor_seconds: f64,
    pub oracle_length: Option<f64>,
}

impl Found {
    /// Our length over the least that anyone found.
    pub fn over_shortest(&self) -> f64 {
        let planned = self.ours.length.min(self.detour.length);
        self.ours.length / self.oracle_length.map_or(planned, |oracle| oracle.min(planned))
    }
}

pub struct Paths {
    pub found: Vec<Found>,
    /// With the reason.
    pub missed: Vec<(Trip, String)>,
}

/// Like Detour's, it never runs out of nodes.
fn floor_request(trip: Trip) -> PathRequest {
    PathRequest::new(AgentId::default(), trip.from, trip.to).max_nodes(u32::MAX)
}

/// Asks for what Detour gives: only the corners in plan.
fn corners_request(trip: Trip) -> PathRequest {
    floor_request(trip).corners(true)
}

fn answer(trip: Trip, points: &[[f32; 3]], nodes: f64) -> Answer {
    let way: Vec<_> = [&[trip.from], points, &[trip.to]].concat().into_iter().map(Vec3::from).collect();
    let corners = points.len().saturating_sub(2) as f64;
    Answer { length: plan_length(&way).into(), corners, nodes, seconds: f64::INFINITY }
}

/// The points of a path, or why there is none. An end may move no farther than Detour's may.
fn our_path(search: &mut Search, world: &World, request: &PathRequest) -> Result<Vec<[f32; 3]>, String> {
    let status = search.run(world, request);
    if status != Status::Found {
        return Err(format!("{status:?}"));
    }
    let points: Vec<_> = search.path().waypoints().iter().map(|waypoint| waypoint.position).collect();
    for (asked, given) in [(request.from, points[0]), (request.to, points[points.len() - 1])] {
        if (Vec3::from(asked) - Vec3::from(given)).abs().cmpgt(SNAP_BOX.into()).any() {
            return Err(format!("An end moved to {given:.2?}"));
        }
    }
    Ok(points)
}

/// Everything but the times.
pub fn compare(world: &World, query: &mut Query, trips: &[Trip]) -> Result<Paths> {
    let (oracle, mut search) = (Oracle::new(world)?, Search::new());
    let mut paths = Paths { found: Vec::new(), missed: Vec::new() };
    for &trip in trips {
        let points = our_path(&mut search, world, &floor_request(trip))
            .and_then(|_| our_path(&mut search, world, &corners_request(trip)));
        let ours = match points {
            Ok(points) => answer(trip, &points, search.expanded().into()),
            Err(reason) => {
                paths.missed.push((trip, reason));
                continue;
            }
        };
        query.run(trip.from, trip.to);
        let detour = answer(trip, query.corners(), query.expanded() as f64);
        let straight = plan_length(&[trip.from.into(), trip.to.into()]).into();
        let oracle_length = if ours.length < NEARLY_STRAIGHT * straight {
            Some(straight)
        } else {
            oracle.shortest(trip).map(f64::from)
        };
        paths.found.push(Found { trip, ours, detour, floor_seconds: f64::INFINITY, oracle_length });
    }
    Ok(paths)
}

/// The sides take turns at whole passes, so that neither finds a trip in the cache from just before. Each trip
/// keeps its least time.
pub fn time(trips: &mut [Found], world: &World, query: &mut Query) {
    let mut search = Search::new();
    for _ in 0..ROUNDS {
        for Found { trip, detour, .. } in trips.iter_mut() {
            detour.seconds = detour.seconds.min(timed(|| query.run(trip.from, trip.to)).1);
        }
        for Found { trip, ours, .. } in trips.iter_mut() {
            let request = corners_request(*trip);
            ours.seconds = ours.seconds.min(timed(|| search.run(world, &request)).1);
        }
        for Found { trip, floor_seconds, .. } in trips.iter_mut() {
            let request = floor_request(*trip);
            *floor_seconds = floor_seconds.min(timed(|| search.run(world, &request)).1);
        }
    }
}
