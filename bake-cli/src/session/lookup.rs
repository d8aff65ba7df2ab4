//! Finds the things in a map that a user names.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use navbake_runtime::{
    AgentId, Doors, LoadError, Map, ObstacleId, ObstacleKind, SectorId, TraversalId, World,
};
use serde::Deserialize;

use crate::text::{numbers, suggestion};

pub fn open_map(path: &Path) -> anyhow::Result<Map> {
    let opened = Map::open(path).map_err(|error| match error {
        LoadError::Foreign { .. } => {
            anyhow!("{error}; make one from a scene with `navbake bake`, or fetch it if it is in Git LFS")
        }
        _ => error.into(),
    });
    opened.with_context(|| format!("cannot open {}", path.display()))
}

/// A point as a user gives it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a point is [x, y, z] or a marker's name")]
pub enum Point {
    At([f32; 3]),
    Marker(String),
}

impl Point {
    /// From the command line: `X,Y,Z`, or else a name.
    pub fn parse(text: &str) -> Result<Self, std::convert::Infallible> {
        Ok(numbers(text).map_or_else(|_| Self::Marker(text.to_owned()), |at| Self::At(at.map(|x| x as f32))))
    }

    pub fn locate(&self, map: &Map) -> anyhow::Result<[f32; 3]> {
        let name = match self {
            Self::At(at) => return Ok(*at),
            Self::Marker(name) => name,
        };
        if let Some(at) = map.marker(name) {
            return Ok(at);
        }
        // In a script, a point that was pasted from a report is text.
        if let Ok(at) = numbers(name) {
            return Ok(at.map(|along| along as f32));
        }
        ensure!(!name.contains(','), "{name:?} is neither three numbers, X,Y,Z, nor a marker's name");
        bail!("the map has no marker {name:?}; {}", suggestion(name, map.markers().map(|marker| marker.name)))
    }
}

/// The agent of this name, or the only one.
pub fn agent(map: &Map, name: Option<&str>) -> anyhow::Result<AgentId> {
    let choices = |wrong| suggestion(wrong, map.agents().map(|agent| agent.name));
    match name {
        Some(name) => {
            map.agent(name).with_context(|| format!("the map has no agent {name:?}; {}", choices(name)))
        }
        None if map.agents().len() == 1 => Ok(AgentId::default()),
        None => bail!("the map has several agents, so name one; {}", choices("")),
    }
}

/// The door or window of this name.
pub fn door(map: &Map, name: &str) -> anyhow::Result<ObstacleId> {
    let is_door =
        |id: &ObstacleId| map.obstacle_info(*id).is_some_and(|found| found.kind != ObstacleKind::Prop);
    map.obstacle(name).filter(is_door).with_context(|| {
        let doors = map.obstacles().filter(|obstacle| obstacle.kind != ObstacleKind::Prop);
        format!("the map has no door or window {name:?}; {}", suggestion(name, doors.map(|door| door.name)))
    })
}

/// The doors and windows of these names. `*` is every door.
pub fn doors(map: &Map, names: &[String]) -> anyhow::Result<Vec<ObstacleId>> {
    let mut found = Vec::new();
    for name in names {
        match name.as_str() {
            "*" => found
                .extend(map.obstacles().filter(|door| door.kind == ObstacleKind::Door).map(|door| door.id)),
            _ => found.push(door(map, name)?),
        }
    }
    Ok(found)
}

/// The same, as what an agent may open.
pub fn access(map: &Map, names: &[String]) -> anyhow::Result<Doors> {
    if names == ["*"] { Ok(Doors::all()) } else { doors(map, names).map(Doors::only) }
}

pub fn sector(map: &Map, name: &str) -> anyhow::Result<SectorId> {
    map.sector(name).with_context(|| {
        format!("the map has no sector {name:?}; {}", suggestion(name, map.sectors().map(|s| s.name)))
    })
}

pub fn obstacle_name(map: &Map, id: Option<ObstacleId>) -> Option<&str> {
    map.obstacle_info(id?).map(|obstacle| obstacle.name)
}

pub fn sector_name(map: &Map, id: SectorId) -> Option<&str> {
    map.sector_info(id).map(|sector| sector.name)
}

/// One that was found has its kind for a name.
pub fn traversal_name(world: &World, id: TraversalId) -> &str {
    world.traversal(id).map(|found| found.name.as_str()).or(world.traversal_kind(id)).unwrap_or_default()
}
