//! `navbake diff`: how two maps differ for the agents that move in them.

mod blame;
mod exits;
mod leaps;
mod links;
mod main_parts;
mod reach;
mod rooms;
mod tagged;

use std::fmt;

use navbake_runtime::{Agent, Map, ObstacleKind, World};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::blame::Suspects;
use self::rooms::Rooms;
use crate::bake::NodeKind;
use crate::check::changes::{self, Corners, NodeChange, centre};
use crate::survey::opened;
use crate::text::{point, position};
use crate::view::{Finding, Mark, MarkKind};

/// Arrays of two hold the old map's, then the new one's.
const OLD: usize = 0;
const NEW: usize = 1;

pub struct Diff {
    /// What a player or a bot would notice.
    pub differences: Vec<Difference>,
    /// These may make no difference.
    pub settings: Vec<String>,
    pub nodes: Vec<NodeChange>,
}

pub struct Difference {
    /// A word for scripts.
    pub kind: &'static str,
    /// The room, the marker, the agent, or the two rooms of a link.
    pub names: Vec<String>,
    pub agent: Option<String>,
    /// What became of it.
    pub what: String,
    pub position: Option<[f32; 3]>,
    pub causes: Vec<Cause>,
    /// For a marker or a room that was cut off or opened, one on the other side.
    pub other_side: Option<String>,
}

/// A changed node that is responsible.
#[derive(Clone)]
pub struct Cause {
    pub name: String,
    pub verb: &'static str,
    pub corners: Corners,
    /// Whether it is responsible by no longer being there.
    pub has_left: bool,
}

pub fn diff(maps: [&Map; 2]) -> Diff {
    let nodes = changes::nodes(maps[OLD], maps[NEW]);
    let (rooms, suspects) = (Rooms::matched(maps), Suspects::new(&nodes));
    let agents = changes::agents(maps[OLD], maps[NEW]).into_iter();
    let agents = agents.map(|(name, what)| {
        let kind = match maps.map(|map| map.agent(&name)) {
            [None, _] => "agent_added",
            [_, None] => "agent_removed",
            _ => "agent_changed",
        };
        Difference::new(kind, &[&name], format!("agent {what}"), None)
    });
    let markers = nodes.iter().filter(|node| node.kind == NodeKind::Marker).filter_map(|node| {
        let kind = match (node.old, node.new) {
            (None, _) => "marker_added",
            (_, None) => "marker_removed",
            _ => return None,
        };
        Some(Difference::new(
            kind,
            &[&node.name],
            format!("marker {}", node.verb),
            node.new.or(node.old).map(centre),
        ))
    });
    let mut differences: Vec<_> = agents.chain(markers).chain(rooms.differences(&suspects)).collect();
    differences.extend(tagged::areas(maps, &nodes));
    differences.extend(tagged::traversals(maps, &nodes));
    // A door opens for every agent at once, so they share these worlds.
    let closed = maps.map(World::new);
    let doors_open = closed.each_ref().map(|world| opened(world, ObstacleKind::Door));
    let all_open = doors_open.each_ref().map(|world| opened(world, ObstacleKind::Window));
    let of_agent = |agent: Agent| {
        let Some(old) = maps[OLD].agent(agent.name) else { return Vec::new() };
        let mut found = links::differences(&rooms, &all_open, [old, agent.id], agent.name, &suspects);
        found.extend(reach::differences(&rooms, &doors_open, [old, agent.id], agent.name, &suspects));
        found.extend(leaps::differences(&closed, [old, agent.id], agent.name, &suspects));
        for difference in &mut found {
            difference.agent = Some(agent.name.into());
        }
        found
    };
    differences.par_extend(Vec::from_iter(maps[NEW].agents()).into_par_iter().flat_map_iter(of_agent));
    let mut settings = changes::settings(maps[OLD], maps[NEW]);
    // A map does not say whether its bounds were set, so they count only if nothing else explains them.
    if settings.is_empty() && nodes.is_empty() && changes::agents(maps[OLD], maps[NEW]).is_empty() {
        settings.extend(changes::bounds(maps[OLD], maps[NEW]));
    }
    Diff { differences, settings, nodes }
}

impl Diff {
    pub fn json(&self) -> Value {
        json!({
            "different": !self.differences.is_empty(),
            "differences": self.differences.iter().map(Difference::json).collect::<Value>(),
            "settings": self.settings,
            "nodes": self.nodes.iter().map(NodeChange::json).collect::<Value>(),
        })
    }

    /// For the page of the new map.
    pub fn findings(&self, new: &Map) -> Vec<Finding> {
        let differences = self.differences.iter().map(|difference| {
            let is_loss = ["link_closed", "marker_cut_off", "room_cut_off", "traversal_removed"]
                .contains(&difference.kind);
            let kind = if is_loss { MarkKind::Blocker } else { MarkKind::Place };
            let causes = difference.causes.iter().map(|cause| {
                let label = format!("{} {}", cause.name, cause.verb);
                Mark { label, kind, points: Vec::new(), boxes: vec![cause.corners] }
            });
            let label = difference.names.join(" and ");
            let place =
                difference.position.map(|at| Mark { label, kind, points: vec![at], boxes: Vec::new() });
            Finding {
                message: difference.to_string(),
                marks: causes.chain(place).collect(),
                agent: difference.agent.as_ref().and_then(|name| new.agent(name)).map(|agent| agent.index()),
                ..Finding::default()
            }
        });
        let finding = |message, marks| Finding { message, marks, ..Finding::default() };
        let settings = self.settings.iter().map(|text| finding(text.clone(), Vec::new()));
        let nodes = self.nodes.iter().map(|node| finding(node.to_string(), vec![node.mark()]));
        differences.chain(settings).chain(nodes).collect()
    }
}

impl Difference {
    fn new(kind: &'static str, names: &[&str], what: String, position: Option<[f32; 3]>) -> Self {
        let names = names.iter().map(|&name| name.to_owned()).collect();
        Self { kind, names, agent: None, what, position, causes: Vec::new(), other_side: None }
    }

    fn json(&self) -> Value {
        let cause = |cause: &Cause| json!({ "name": cause.name, "change": cause.verb, "position": point(centre(cause.corners)) });
        json!({
            "kind": self.kind,
            "names": self.names,
            "agent": self.agent,
            "position": self.position.map(point),
            "nodes": self.causes.iter().map(cause).collect::<Value>(),
            "other_side": self.other_side,
            "message": self.to_string(),
        })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.names.join(" - "), self.what)?;
        for (index, Cause { name, verb, corners, has_left }) in self.causes.iter().enumerate() {
            let place = position(centre(*corners));
            match (has_left, index) {
                (true, 0) => write!(f, ", as {name} was {verb} from {place}")?,
                (true, _) => write!(f, " and {name} was {verb} from {place}")?,
                (false, 0) => write!(f, " by {name} at {place}")?,
                (false, _) => write!(f, " and {name} at {place}")?,
            }
        }
        if self.causes.is_empty()
            && let Some(at) = self.position
        {
            write!(f, " at {}", position(at))?;
        }
        if let Some(name) = &self.other_side {
            write!(f, "; {name} is on the other side")?;
        }
        Ok(())
    }
}
