//! Tries a finished map's areas and traversals out, as a world will.

use navbake_core::grid::Span;
use navbake_runtime::internals::check_areas;
use navbake_runtime::{Map, PathRequest, Traversal, World};

use crate::input::Level;
use crate::rebake::{NodeKind, SourceNode};
use crate::report::{BakeError, Warning};

/// Refuses areas that no world could hold, and warns of the areas and traversals that have no effect.
pub fn audit(
    map: &Map,
    level: &Level,
    nodes: &[SourceNode],
    bounds: Span,
) -> Result<Vec<Warning>, BakeError> {
    if !level.areas.is_empty() {
        check_areas(map)
            .map_err(|(node, reason)| BakeError::AreaRefused { node: node.to_owned(), reason })?;
    }
    let mut warnings = Vec::new();
    for node in nodes.iter().filter(|node| node.kind == NodeKind::Area) {
        // A floor just under the bounds can still be stood on.
        if node.span.is_empty() || node.span.grown(1).intersection(bounds).is_empty() {
            warnings.push(Warning::AreaOutOfBounds { node: node.name.to_owned() });
        }
    }
    if !level.traversals.is_empty() {
        let world = World::new(map);
        for (_, traversal) in &level.traversals {
            for agent in traversal.agents.iter().filter(|agent| map.agent(agent).is_none()) {
                warnings.push(Warning::UnknownAgent { node: traversal.name.clone(), agent: agent.clone() });
            }
            if let Some(position) = unusable_end(&world, traversal) {
                warnings.push(Warning::UnusableTraversal { node: traversal.name.clone(), position });
            }
        }
    }
    Ok(warnings)
}

/// The end that leaves a traversal with no agent to use it. `None` too if the map has none of its agents.
fn unusable_end(world: &World, traversal: &Traversal) -> Option<[f32; 3]> {
    let is_listed =
        |name: &str| traversal.agents.is_empty() || traversal.agents.iter().any(|own| own == name);
    let mut users: Vec<_> = world.map().agents().filter(|agent| is_listed(agent.name)).collect();
    if users.is_empty() {
        return None;
    }
    // Its ends are snapped as those of a path are.
    for end in [traversal.from, traversal.to] {
        users.retain(|agent| world.is_reachable(&PathRequest::new(agent.id, end, end)));
        if users.is_empty() {
            return Some(end);
        }
    }
    None
}
