//! The JSON that several commands share.

use navbake_runtime::{Agent, Map, Opening, Search, Status, Waypoint, World};
use serde_json::{Value, json};

use super::lookup::{obstacle_name, sector_name, traversal_name};
use crate::text::{leap_limits, number, point};

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Found => "found",
        Status::Unreachable => "unreachable",
        Status::OutOfBudget => "out_of_budget",
        Status::StartBlocked => "start_blocked",
        Status::GoalBlocked => "goal_blocked",
        Status::OutOfBounds => "out_of_bounds",
        _ => unreachable!("commands name a known agent and search to the end"),
    }
}

/// Those that start at some of these waypoints.
pub fn traversals(world: &World, waypoints: &[Waypoint]) -> Value {
    let traversals = waypoints.iter().enumerate().filter_map(|(index, waypoint)| {
        let id = waypoint.traversal?;
        Some(json!({ "name": traversal_name(world, id), "kind": world.traversal_kind(id), "point": index }))
    });
    traversals.collect()
}

/// A search that has ended.
pub fn path(world: &World, search: &Search) -> Value {
    let (path, waypoints) = (search.path(), search.path().waypoints());
    let doors = waypoints.iter().enumerate().filter_map(|(index, waypoint)| {
        obstacle_name(world.map(), waypoint.door).map(|name| json!({ "name": name, "point": index }))
    });
    json!({
        "status": status_name(search.status()),
        "points": waypoints.iter().map(|waypoint| point(waypoint.position)).collect::<Value>(),
        "length": number(path.length()),
        "cost": number(path.cost()),
        "expanded": search.expanded(),
        "partial": path.is_partial(),
        "start_snapped": number(path.start_snapped()),
        "goal_snapped": number(path.goal_snapped()),
        "doors": doors.collect::<Value>(),
        "traversals": traversals(world, waypoints),
        "meets_swing": path.meets_swing(),
    })
}

pub fn agent(agent: Agent) -> Value {
    let mut value = json!({ "name": agent.name, "radius": number(agent.radius) });
    if let Some(walker) = agent.walker {
        let measures = [
            ("height", walker.height),
            ("step", walker.step),
            ("slope", walker.slope),
            ("cell_size", walker.cell_size),
        ];
        for (key, measure) in measures.into_iter().chain(leap_limits(&agent)) {
            value[key] = number(measure);
        }
    }
    value
}

pub fn link(map: &Map, opening: &Opening) -> Value {
    json!({
        "sectors": opening.sectors.map(|sector| sector_name(map, sector)),
        "position": point(opening.position),
        "size": point(opening.size),
        "door": obstacle_name(map, opening.door),
        "agents": map.agents().filter(|agent| opening.fits(agent.id)).map(|agent| agent.name).collect::<Value>(),
    })
}
