//! Sets doors and props as a rule asks.

use std::collections::BTreeMap;

use navbake_runtime::{BakedObstacle, Change, Map, ObstacleId, ObstacleKind, World};

use crate::config::Route;
use crate::session::permits;
use crate::survey::{Permits, of_kind};
use crate::text::suggestion;

/// The level with the rule's doors opened and its props removed. An error names what the level lacks.
pub fn world_for(map: &Map, route: &Route) -> Result<World, String> {
    // Opening everything, for one, must not undo `close`.
    let mut changes = BTreeMap::new();
    changes.extend(named(map, "open", &route.open)?.into_iter().map(|id| (id, Change::Open(id))));
    for id in named(map, "close", &route.close)? {
        changes.remove(&id);
    }
    changes.extend(named(map, "remove", &route.remove)?.into_iter().map(|id| (id, Change::Remove(id))));
    let mut world = World::new(map);
    world.apply(changes.into_values()).map_err(|error| error.to_string())?;
    Ok(world)
}

/// An error names an area or a traversal that the level lacks.
pub fn permits_for(world: &World, route: &Route) -> Result<Permits, String> {
    permits::check_areas(world, &route.costs)?;
    for word in &route.may_use {
        permits::check_traversal(world, word)?;
    }
    let costs = permits::costs(&route.costs).map_err(|error| error.to_string())?;
    Ok(Permits { costs, may_use: permits::traversals(&route.may_use) })
}

/// `*` is every door, or for `remove` every prop.
fn named(map: &Map, key: &str, names: &[String]) -> Result<Vec<ObstacleId>, String> {
    let (every, noun) = match key {
        "remove" => (ObstacleKind::Prop, "obstacle"),
        _ => (ObstacleKind::Door, "door or window"),
    };
    let suits = |found: &BakedObstacle| every == ObstacleKind::Prop || found.kind != ObstacleKind::Prop;
    let mut ids = Vec::new();
    for name in names {
        match map.obstacle(name).and_then(|id| map.obstacle_info(id)).filter(suits) {
            Some(found) => ids.push(found.id),
            None if name == "*" => ids.extend(of_kind(map, every)),
            None => {
                let choices = suggestion(name, map.obstacles().filter(suits).map(|found| found.name));
                return Err(format!("the level has no {noun} {name:?} to {key}; {choices}"));
            }
        }
    }
    Ok(ids)
}

/// A world on another bake of the same level, with the doors and props that it has as they are in `model`.
pub fn alike(map: &Map, model: &World) -> Option<World> {
    let changes = map.obstacles().filter_map(|found| match model.door_state(found.id) {
        Some(navbake_runtime::DoorState::Open) => Some(Change::Open(found.id)),
        _ => model.pose(found.id).is_none().then_some(Change::Remove(found.id)),
    });
    let mut world = World::new(map);
    world.apply(changes).ok().map(|_| world)
}
