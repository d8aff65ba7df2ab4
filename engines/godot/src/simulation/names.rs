//! From the names that a script gives to the runtime's handles, with errors that list what there is.

use godot::prelude::*;
use navbake_runtime::{Agent, Costs, Doors, Map, ObstacleId, ObstacleKind, Traversals};

/// An error lists no more names than this.
const MOST_LISTED: usize = 20;

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    known.truncate(MOST_LISTED + 1);
    if let Some(excess) = known.get_mut(MOST_LISTED) {
        *excess = "and more";
    }
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    format!("The map has no {kind} \"{name}\". It has {known}.")
}

/// An empty name stands for the map's first.
pub fn agent_named<'a>(map: &'a Map, name: &str) -> Result<Agent<'a>, String> {
    let agent = map.agents().find(|agent| name.is_empty() || agent.name == name);
    agent.ok_or_else(|| unknown("agent type", name, map.agents().map(|agent| agent.name)))
}

pub fn door_named(map: &Map, name: &str) -> Result<ObstacleId, String> {
    let found = map.obstacle(name).and_then(|id| map.obstacle_info(id));
    found.filter(|door| door.kind != ObstacleKind::Prop).map(|door| door.id).ok_or_else(|| {
        let doors = map.obstacles().filter(|door| door.kind != ObstacleKind::Prop);
        unknown("door", name, doors.map(|door| door.name))
    })
}

/// Where a path may lead.
#[derive(Default)]
pub struct Permits {
    pub doors: Doors,
    pub may_use: Traversals,
    pub costs: Costs,
}

impl Permits {
    pub fn open(&mut self, map: &Map, names: &[GString]) -> Result<(), String> {
        self.doors = if names.iter().any(|name| *name == "*") {
            Doors::all()
        } else {
            Doors::only(
                names.iter().map(|name| door_named(map, &name.to_string())).collect::<Result<Vec<_>, _>>()?,
            )
        };
        Ok(())
    }

    pub fn allow(&mut self, kinds: &[GString]) {
        let is_all = kinds.iter().any(|kind| *kind == "*");
        self.may_use =
            if is_all { Traversals::all() } else { Traversals::only(kinds.iter().map(GString::to_string)) };
    }

    pub fn price(&mut self, costs: &AnyDictionary) -> Result<(), String> {
        for (area, factor) in costs.iter_shared() {
            let factor = factor
                .try_to_relaxed::<f32>()
                .map_err(|_| format!("The cost of {area} must be a number."))?;
            self.costs =
                self.costs.clone().cost(&area.to_string(), factor).map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    pub fn avoid(&mut self, areas: &[GString]) {
        for area in areas {
            self.costs = self.costs.clone().forbid(&area.to_string());
        }
    }
}
