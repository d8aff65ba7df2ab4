//! Traversals, as arrows.

use glam::Vec3;
use navbake_runtime::World;
use serde::Serialize;

use super::palette::{self, Colour};
use crate::text::point;
use crate::view::voxels::{Frame, Point};

/// The most found traversals that are drawn for one walker.
const MAX_LEAPS: usize = 20_000;

/// A tagged or an added traversal.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Arrow {
    pub name: String,
    pub kind: String,
    pub ends: [Point; 2],
    pub both_ways: bool,
    pub is_on: bool,
    pub colour: Colour,
}

/// One walker's found traversals of one kind.
pub struct Leaps {
    pub agent: usize,
    pub kind: String,
    pub colour: Colour,
    pub ends: Vec<[Point; 2]>,
}

fn is_shown(frame: &Frame, ends: [Point; 2]) -> bool {
    let [from, to] = ends.map(Vec3::from);
    from.is_finite() && to.is_finite() && frame.shows([from.min(to).into(), from.max(to).into()])
}

/// Sorted by name.
pub fn arrows(world: &World, frame: &Frame) -> Vec<Arrow> {
    let arrows = world.traversals().map(|(id, found)| Arrow {
        name: found.name.clone(),
        kind: found.kind.clone(),
        ends: [found.from, found.to],
        both_ways: found.both_ways,
        is_on: world.is_traversal_on(id),
        colour: if world.is_traversal_on(id) { palette::TRAVERSAL } else { palette::SWITCHED_OFF },
    });
    let mut arrows: Vec<_> = arrows.filter(|arrow| is_shown(frame, arrow.ends)).collect();
    arrows.sort_by(|a, b| a.name.cmp(&b.name));
    arrows
}

/// Those of every walker, or only of the one with this index.
pub fn leaps(world: &World, frame: &Frame, only: Option<usize>, notes: &mut Vec<String>) -> Vec<Leaps> {
    let mut all = Vec::new();
    for agent in world.map().agents().filter(|agent| only.is_none_or(|index| index == agent.id.index())) {
        let mut leaps = world.leaps(agent.id);
        leaps.retain(|leap| is_shown(frame, [leap.from, leap.to]));
        let stride = leaps.len().div_ceil(MAX_LEAPS).max(1);
        if stride > 1 {
            notes.push(format!(
                "only one in {stride} of the found traversals of {} is drawn; pick a part with --bounds",
                agent.name
            ));
        }
        leaps = leaps.into_iter().step_by(stride).collect();
        leaps.sort_by_key(|leap| leap.id);
        all.extend(leaps.chunk_by(|a, b| a.id == b.id).map(|alike| Leaps {
            agent: agent.id.index(),
            kind: world.traversal_kind(alike[0].id).unwrap_or_default().into(),
            colour: palette::leap(alike[0].id),
            ends: alike.iter().map(|leap| [leap.from, leap.to]).collect(),
        }));
    }
    all
}

impl Leaps {
    pub fn json(&self) -> serde_json::Value {
        let ends: Vec<_> = self.ends.iter().map(|ends| ends.map(point)).collect();
        serde_json::json!({ "agent": self.agent, "kind": self.kind, "colour": self.colour, "ends": ends })
    }
}
