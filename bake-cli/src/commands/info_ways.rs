//! The areas and traversals that `navbake info MAP` lists.

use std::io;

use navbake_runtime::{BakedArea, Traversal, World};
use serde_json::{Value, json};

use super::Output;
use super::info::{bounds_text, write_list};
use crate::text::{corners, count, leap_limits, number, point, traversal_text};

/// Each with the box around it, unless it is out of bounds. Sorted by area and node.
fn areas(world: &World) -> Vec<(BakedArea<'_>, Option<[[f32; 3]; 2]>)> {
    let painted = world.areas();
    let bounds_of = |id| painted[painted.binary_search_by_key(&id, |shape| shape.id).ok()?].bounds;
    let mut areas: Vec<_> = world.map().areas().map(|area| (area, bounds_of(area.id))).collect();
    areas.sort_by_key(|(area, _)| (area.area, area.name));
    areas
}

/// Sorted by name.
fn traversals(world: &World) -> Vec<&Traversal> {
    let mut traversals: Vec<_> = world.traversals().map(|(_, traversal)| traversal).collect();
    traversals.sort_by_key(|traversal| &traversal.name);
    traversals
}

pub fn areas_json(world: &World) -> Value {
    let describe = |(area, bounds): (BakedArea, Option<_>)| json!({ "name": area.area, "node": area.name, "floor": area.is_floor, "bounds": bounds.map(corners) });
    areas(world).into_iter().map(describe).collect()
}

pub fn traversals_json(world: &World) -> Value {
    let describe = |traversal: &Traversal| {
        json!({
            "name": traversal.name,
            "kind": traversal.kind,
            "from": point(traversal.from),
            "to": point(traversal.to),
            "both_ways": traversal.both_ways,
            "cost": traversal.cost.map(number),
            "agents": traversal.agents,
        })
    };
    traversals(world).into_iter().map(describe).collect()
}

pub fn leaps_json(world: &World) -> Value {
    let mut leaps = Vec::new();
    for agent in world.map().agents() {
        leaps.extend(world.leaps(agent.id).into_iter().map(|leap| {
            let kind = world.traversal_kind(leap.id);
            json!({ "agent": agent.name, "kind": kind, "from": point(leap.from), "to": point(leap.to) })
        }));
    }
    leaps.into()
}

/// Only the lists that have rows.
pub fn write(out: &mut Output, world: &World) -> io::Result<()> {
    let area_rows = areas(world).into_iter().map(|(area, bounds)| {
        let shape = if area.is_floor { "the ground on" } else { "the volume" };
        format!(
            "{}: {shape} {}, {}",
            area.area,
            area.name,
            bounds.map_or("out of bounds".into(), bounds_text)
        )
    });
    let traversal_rows =
        traversals(world).into_iter().map(|found| format!("{}: {}", found.name, traversal_text(found)));
    let leap_rows = world.map().agents().filter_map(|agent| {
        let leaps = world.leaps(agent.id);
        let total = |kind| leaps.iter().filter(|leap| world.traversal_kind(leap.id) == Some(kind)).count();
        let totals: Vec<_> = leap_limits(&agent).map(|(kind, _)| count(total(kind), kind)).collect();
        (!totals.is_empty()).then(|| format!("{}: {}", agent.name, totals.join(", ")))
    });
    let lists: [(_, Vec<_>); 3] = [
        ("areas", area_rows.collect()),
        ("traversals", traversal_rows.collect()),
        ("walkers with found traversals", leap_rows.collect()),
    ];
    for (title, rows) in lists.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        write_list(out, title, rows.into_iter())?;
    }
    Ok(())
}
