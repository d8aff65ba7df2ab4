//! From the names that a script gives to the runtime's handles, with errors that list what there is.

use std::collections::BTreeSet;

use godot::prelude::*;
use navbake_runtime::{Agent, Costs, Doors, Map, ObstacleId, ObstacleKind, Traversals, World};

/// An error lists no more names than this.
const MOST_LISTED: usize = 20;
/// The kinds of link that a bake finds by itself.
const LEAP_KINDS: [&str; 3] = ["drop", "climb", "jump"];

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

/// An empty name stands for the map's first walker, or else its first flyer.
pub fn agent_named<'a>(map: &'a Map, name: &str) -> Result<Agent<'a>, String> {
    let agent = if name.is_empty() {
        map.agents().min_by_key(|agent| agent.walker.is_none())
    } else {
        map.agents().find(|agent| agent.name == name)
    };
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
    /// The words that were given for areas and for links.
    areas: Vec<String>,
    links: Vec<String>,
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
        self.links.extend(kinds.iter().filter(|kind| **kind != "*").map(GString::to_string));
        self.may_use =
            if is_all { Traversals::all() } else { Traversals::only(kinds.iter().map(GString::to_string)) };
    }

    pub fn price(&mut self, costs: &AnyDictionary) -> Result<(), String> {
        for (area, factor) in costs.iter_shared() {
            self.areas.push(area.to_string());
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
            self.areas.push(area.to_string());
        }
    }

    /// A warning for each word that names nothing. It is no error, since the game may add the area or link later.
    pub fn doubts(&self, world: &World) -> Vec<String> {
        let mut doubts = Vec::new();
        let mut check = |kind, words: &[String], known: BTreeSet<&str>| {
            let strange = words.iter().filter(|word| !known.contains(word.as_str()));
            doubts.extend(
                strange.map(|word| format!("The world has no {kind} \"{word}\" so far. Is it misspelt?")),
            );
        };
        if !self.areas.is_empty() {
            let painted = world.areas().into_iter().map(|part| part.area);
            check("area", &self.areas, painted.chain(world.map().areas().map(|part| part.area)).collect());
        }
        if !self.links.is_empty() {
            let words = world.traversals().flat_map(|(_, link)| [link.kind.as_str(), link.name.as_str()]);
            check("link", &self.links, words.chain(LEAP_KINDS).collect());
        }
        doubts
    }
}
