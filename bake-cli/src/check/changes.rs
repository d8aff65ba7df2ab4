//! How the nodes and settings of two bakes differ.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;
use serde_json::{Value, json};

use crate::bake::{NodeKind, SourceNode, stored_nodes};
use crate::survey::layout_of;
use crate::text::{agent_text, point, position};
use crate::view::{Mark, MarkKind};

/// The least and the greatest corner of a box, in metres.
pub type Corners = [[f32; 3]; 2];

pub fn centre([min, max]: Corners) -> [f32; 3] {
    Vec3::from(min).midpoint(max.into()).into()
}

pub fn diagonal([min, max]: Corners) -> f32 {
    Vec3::from(min).distance(max.into())
}

/// 0 for a point inside the box.
pub fn distance_to([min, max]: Corners, point: [f32; 3]) -> f32 {
    Vec3::from(point).max(min.into()).min(max.into()).distance(point.into())
}

/// A node that is not as it was.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeChange {
    pub name: String,
    pub kind: NodeKind,
    /// `None` if it was added.
    pub old: Option<Corners>,
    /// `None` if it was removed.
    pub new: Option<Corners>,
    pub verb: &'static str,
}

/// Sorted by kind and name.
pub fn nodes(old: &Map, new: &Map) -> Vec<NodeChange> {
    let mut families = BTreeMap::<_, [Vec<SourceNode>; 2]>::new();
    for (side, map) in [old, new].into_iter().enumerate() {
        for node in stored_nodes(map) {
            families.entry((node.kind, family_name(&node))).or_default()[side].push(node);
        }
    }
    // A box is rounded outward to voxels, so a move alone can change its size by this much.
    let slack = 2.0 * old.voxel_size().max(new.voxel_size());
    let changes = families.into_values().flat_map(changed_pairs).filter_map(|[before, after]| {
        let SourceNode { name, kind, .. } = after.or(before)?;
        let (old, new) =
            (before.map(|node| corners_of(old, &node)), after.map(|node| corners_of(new, &node)));
        let verb = match (old, new) {
            (None, _) => "added",
            (_, None) => "removed",
            (Some(old), Some(new)) if old != new && (diagonal(old) - diagonal(new)).abs() <= slack => "moved",
            _ => "changed",
        };
        Some(NodeChange { name: name.to_owned(), kind, old, new, verb })
    });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    changes
}

/// Without the `#2` that tells namesakes apart: it goes by position, so one move can renumber them all.
fn family_name<'a>(node: &SourceNode<'a>) -> &'a str {
    match node.name.rsplit_once('#') {
        // A marker is nothing but its name and its place.
        Some((stem, number)) if node.kind != NodeKind::Marker && number.parse::<u32>().is_ok() => stem,
        _ => node.name,
    }
}

/// The old and the new node of each change among namesakes.
fn changed_pairs(sides: [Vec<SourceNode<'_>>; 2]) -> Vec<[Option<SourceNode<'_>>; 2]> {
    let mut left = [0, 1].map(|side| without_twins(&sides[side], &sides[1 - side]));
    if left.iter().all(Vec::is_empty) {
        // Names that were only swapped still make another map.
        let pairs = sides[0].iter().zip(&sides[1]);
        left = pairs
            .filter(|(a, b)| (a.name, a.fingerprint) != (b.name, b.fingerprint))
            .unzip::<_, _, Vec<&SourceNode>, Vec<&SourceNode>>()
            .into();
    }
    let count = left[0].len().max(left[1].len());
    (0..count).map(|index| left.each_ref().map(|nodes| nodes.get(index).map(|&&node| node))).collect()
}

/// Each of `others` accounts for one node of the same shape and place.
fn without_twins<'a, 'b>(nodes: &'a [SourceNode<'b>], others: &[SourceNode]) -> Vec<&'a SourceNode<'b>> {
    let mut spare = BTreeMap::<u64, i32>::new();
    for other in others {
        *spare.entry(other.fingerprint).or_default() += 1;
    }
    let is_alone = |node: &&SourceNode| {
        let count = spare.entry(node.fingerprint).or_default();
        *count -= 1;
        *count < 0
    };
    nodes.iter().filter(is_alone).collect()
}

/// What happened to a node of the new map, whose name a removed namesake may have had.
pub fn of_node<'a>(changes: &'a [NodeChange], key: (NodeKind, &str)) -> Option<&'a NodeChange> {
    let start = changes.partition_point(|change| (change.kind, change.name.as_str()) < key);
    let mut namesakes =
        changes[start..].iter().take_while(|change| (change.kind, change.name.as_str()) == key);
    namesakes.find(|change| change.new.is_some())
}

pub fn corners_of(map: &Map, node: &SourceNode) -> Corners {
    if node.kind == NodeKind::Marker
        && let Some(at) = map.marker(node.name)
    {
        return [at; 2];
    }
    layout_of(map).span_to_metres(node.span)
}

/// One line for each setting that differs, but for the agents and the bounds.
pub fn settings(old: &Map, new: &Map) -> Vec<String> {
    let describe = |map: &Map| {
        let settings = tables_of(map).scene.settings[0];
        [
            ("voxel_size", settings.voxel_size.to_string()),
            ("scale", settings.scale.to_string()),
            ("doorway", settings.doorway.to_string()),
            ("sector_size", settings.sector_size.to_string()),
            ("start", starts_text(map)),
        ]
    };
    let pairs = describe(old).into_iter().zip(describe(new)).filter(|(old, new)| old != new);
    pairs.map(|((key, old), (_, new))| format!("{key} changed from {old} to {new}")).collect()
}

/// A marker goes by its name, since a move of it is told among the nodes.
fn starts_text(map: &Map) -> String {
    let tables = &tables_of(map).scene;
    let starts = tables.starts.iter().map(|start| match tables.text.run(start.name) {
        [] => format!("{:?}", start.position),
        name => format!("{:?}", String::from_utf8_lossy(name)),
    });
    if tables.starts.is_empty() { "automatic".into() } else { starts.collect::<Vec<_>>().join(", ") }
}

/// How the bounds differ. Unless they are set, they follow the nodes and the agents.
pub fn bounds(old: &Map, new: &Map) -> Option<String> {
    let [old, new] = [old, new].map(|map| map.bounds().map(position).join(", "));
    (old != new).then(|| format!("bounds changed from [{old}] to [{new}]"))
}

/// The name of each agent that differs, and how.
pub fn agents(old: &Map, new: &Map) -> Vec<(String, String)> {
    let mut pairs = BTreeMap::<_, [Option<String>; 2]>::new();
    for (side, map) in [old, new].into_iter().enumerate() {
        for agent in map.agents() {
            pairs.entry(agent.name).or_default()[side] = Some(agent_text(&agent));
        }
    }
    let described = pairs.into_iter().filter_map(|(name, pair)| match pair {
        [Some(old), Some(new)] => (old != new).then(|| (name, format!("changed from {old} to {new}"))),
        [None, new] => Some((name, format!("added, with {}", new?))),
        [_, None] => Some((name, "removed".into())),
    });
    described.map(|(name, how)| (name.to_owned(), how)).collect()
}

impl NodeChange {
    /// Whether agents collide with it.
    pub fn is_solid(&self) -> bool {
        matches!(self.kind, NodeKind::Static | NodeKind::Obstacle)
    }

    fn noun(&self) -> &'static str {
        match self.kind {
            NodeKind::Static => "static",
            NodeKind::Obstacle => "obstacle",
            NodeKind::Sector => "sector",
            NodeKind::Bounds => "bounds",
            NodeKind::Marker => "marker",
            NodeKind::Area => "area",
            NodeKind::Traversal => "traversal",
        }
    }

    pub fn json(&self) -> Value {
        let [from, to] = [self.old, self.new].map(|corners| corners.map(centre).map(point));
        json!({ "name": self.name, "kind": self.noun(), "change": self.verb, "from": from, "to": to })
    }

    pub fn mark(&self) -> Mark {
        let boxes: Vec<_> = self.old.into_iter().chain(self.new).collect();
        let points = boxes.iter().copied().map(centre).collect();
        Mark { label: format!("{} {}", self.name, self.verb), kind: MarkKind::Changed, points, boxes }
    }
}

impl fmt::Display for NodeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, verb, .. } = self;
        if self.kind != NodeKind::Static {
            write!(f, "{} ", self.noun())?;
        }
        match [self.old, self.new].map(|corners| corners.map(centre).map(position)) {
            [Some(old), Some(new)] if old != new => write!(f, "{name} {verb} from {old} to {new}"),
            [old, new] => write!(f, "{name} {verb} at {}", new.or(old).unwrap_or_default()),
        }
    }
}
