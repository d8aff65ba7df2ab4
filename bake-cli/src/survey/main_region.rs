//! Where an agent plays, for maps that store that and for those that do not.

use navbake_bake::internals::guess_main_point;
use navbake_runtime::{AgentId, MainSource, Map, World};
use serde_json::{Value, json};

use crate::text::{number, point, point_text};

/// A free point of the agent's main region. For a map that stores none, it is a guess by markers and size.
pub fn main_point(map: &Map, agent: AgentId) -> Option<[f32; 3]> {
    map.main_point(agent).or_else(|| guess_main_point(&World::new(map), agent))
}

/// Where an agent plays, how that was settled, and how much of the floor it reaches.
pub fn main_region_text(world: &World, agent: AgentId) -> String {
    let map = world.map();
    let Some(at) = main_point(map, agent) else { return "fits nowhere".into() };
    let sector = world.sector_at(at).and_then(|id| map.sector_info(id));
    let place = format!(
        "{}{}",
        point_text(at),
        sector.map(|sector| format!(" in {}", sector.name)).unwrap_or_default()
    );
    let Some(region) = map.main_region(agent) else {
        return format!("{place} (a guess; the map stores none)");
    };
    let source = match region.source {
        MainSource::Marker(name) => format!("the start {name}"),
        MainSource::Point => "the start".into(),
        _ => "found automatically".into(),
    };
    let reach = match region.floor_share {
        None => String::new(),
        Some(share) if share < 0.01 => ", reaching under 1% of the floor".into(),
        Some(share) => format!(", reaching about {:.0}% of the floor", share * 100.0),
    };
    let rooms = match map.sectors().filter(|sector| !sector.outdoors).count() {
        0 => String::new(),
        _ if reaches_a_room(world, agent, at) => String::new(),
        1 => "; it does not reach the level's one room".into(),
        count => format!("; it reaches none of the level's {count} rooms"),
    };
    format!("{place} ({source}){reach}{rooms}")
}

/// Whether an agent that opens doors gets from a point into any room.
fn reaches_a_room(world: &World, agent: AgentId, from: [f32; 3]) -> bool {
    let Some(own) = world.free_space_in(agent, [from; 2]).next() else { return false };
    let is_room = |id| world.map().sector_info(id).is_some_and(|sector| !sector.outdoors);
    own.sector.is_some_and(is_room)
        || world.map().sectors().filter(|sector| !sector.outdoors).any(|room| {
            world.free_space_in(agent, room.bounds).any(|part| {
                part.sector == Some(room.id) && part.component_through_doors == own.component_through_doors
            })
        })
}

/// The keys that tell of an agent's main region.
pub fn main_region_json(map: &Map, agent: AgentId) -> Value {
    let (at, region) = (main_point(map, agent), map.main_region(agent));
    let (source, marker) = match region.map(|region| region.source) {
        Some(MainSource::Marker(name)) => (Some("marker"), Some(name)),
        Some(MainSource::Point) => (Some("point"), None),
        Some(_) => (Some("found"), None),
        None => (at.map(|_| "guessed"), None),
    };
    json!({
        "main": at.map(point),
        "main_source": source,
        "main_marker": marker,
        "main_floor_area": region.map(|region| number(region.floor_area)),
        "main_floor_share": region.and_then(|region| region.floor_share).map(number),
    })
}
