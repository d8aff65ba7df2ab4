//! The areas and the tagged traversals that were gained, lost or changed.

use std::collections::BTreeMap;

use navbake_runtime::{Map, Traversal};

use super::{Difference, NEW, OLD};
use crate::bake::NodeKind;
use crate::check::changes::{NodeChange, centre};
use crate::text::{some_of, traversal_text};

/// The most nodes that the change of one area names.
const LISTED: usize = 5;

/// One difference for each area, however many of its nodes have changed.
pub fn areas(maps: [&Map; 2], nodes: &[NodeChange]) -> Vec<Difference> {
    let mut changed = BTreeMap::<&str, Vec<&NodeChange>>::new();
    for node in nodes.iter().filter(|node| node.kind == NodeKind::Area) {
        let [old, new] = maps.map(|map| map.area(&node.name).map(|part| part.area));
        for area in old.filter(|_| old != new).into_iter().chain(new) {
            changed.entry(area).or_default().push(node);
        }
    }
    let describe = |(area, nodes): (&str, Vec<&NodeChange>)| {
        let (kind, what) = match maps.map(|map| map.areas().any(|part| part.area == area)) {
            [false, _] => ("area_added", "area added".into()),
            [_, false] => ("area_removed", "area removed".into()),
            _ => {
                let causes: Vec<_> =
                    nodes.iter().map(|node| format!("{} {}", node.name, node.verb)).collect();
                ("area_changed", format!("area changed ({})", some_of(&causes, LISTED)))
            }
        };
        Difference::new(kind, &[area], what, nodes[0].new.or(nodes[0].old).map(centre))
    };
    changed.into_iter().map(describe).collect()
}

pub fn traversals(maps: [&Map; 2], nodes: &[NodeChange]) -> Vec<Difference> {
    let by_name = maps.map(|map| {
        BTreeMap::from_iter(map.traversals().into_iter().map(|(_, found)| (found.name.clone(), found)))
    });
    let describe = |node: &NodeChange| {
        let text = |side: usize| {
            by_name[side].get(&node.name).map(|found: &Traversal| traversal_text(found)).unwrap_or_default()
        };
        let (kind, what) = match (node.old, node.new) {
            (None, _) => ("traversal_added", format!("traversal added ({})", text(NEW))),
            (_, None) => ("traversal_removed", format!("traversal removed ({})", text(OLD))),
            _ => ("traversal_changed", format!("traversal changed ({}; it was {})", text(NEW), text(OLD))),
        };
        Difference::new(kind, &[&node.name], what, node.new.or(node.old).map(centre))
    };
    nodes.iter().filter(|node| node.kind == NodeKind::Traversal).map(describe).collect()
}
