//! The costs and the traversals of a request, as a user gives them.

use std::collections::{BTreeMap, BTreeSet};

use navbake_runtime::{Costs, InvalidCost, Map, Traversals, World};

use crate::text::{leap_limits, suggestion};

/// What a metre costs in each area. `None` forbids it.
pub type CostTable = BTreeMap<String, Option<f32>>;

/// The kinds of traversal that a bake finds by itself.
pub const LEAP_KINDS: [&str; 3] = ["drop", "climb", "jump"];

pub fn costs(table: &CostTable) -> Result<Costs, InvalidCost> {
    let mut costs = Costs::new();
    for (area, factor) in table {
        costs = match factor {
            Some(factor) => costs.cost(area, *factor)?,
            None => costs.forbid(area),
        };
    }
    Ok(costs)
}

/// Of these kinds or names. `*` is all.
pub fn traversals(words: &[String]) -> Traversals {
    if words.iter().any(|word| word == "*") { Traversals::all() } else { Traversals::only(words) }
}

/// Refuses an area that a world does not have. The runtime would pass over it, since a game may paint it later.
pub fn check_areas(world: &World, table: &CostTable) -> Result<(), String> {
    let known: BTreeSet<_> = world.areas().iter().map(|painted| painted.area).collect();
    match table.keys().find(|area| !known.contains(area.as_str())) {
        Some(area) => Err(format!("the map has no area {area:?}; {}", suggestion(area, known))),
        None => Ok(()),
    }
}

/// Refuses a word that is neither the kind nor the name of a traversal.
pub fn check_traversal(world: &World, word: &str) -> Result<(), String> {
    let named = world.traversals().flat_map(|(_, found)| [found.kind.as_str(), &found.name]);
    let known: BTreeSet<_> = named.chain(baked_leap_kinds(world.map())).collect();
    if word == "*" || known.contains(word) {
        Ok(())
    } else if LEAP_KINDS.contains(&word) {
        Err(format!("the map has no traversal of the kind {word:?}; bake it with a walker that has a {word}"))
    } else {
        Err(format!("the map has no traversal of the kind or name {word:?}; {}", suggestion(word, known)))
    }
}

fn baked_leap_kinds(map: &Map) -> impl Iterator<Item = &str> {
    map.agents().flat_map(|agent| leap_limits(&agent)).map(|(kind, _)| -> &str { kind })
}
