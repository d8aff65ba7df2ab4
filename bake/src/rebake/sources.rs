//! What a map was baked from, so that a later bake or check can tell what has changed.

use navbake_core::grid::{Layout, Span};
use navbake_core::kernels::bounding_voxels;
use navbake_formats::{SceneTables, append, records};
use navbake_runtime::internals::{tables_of, traversal_record};
use navbake_runtime::{Map, Traversal};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::input::{AreaPart, Level, Obstacle, Part, Source, bounds_of};
use crate::work::{Cancelled, Tasks};

/// A map stores each as its place in this list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum NodeKind {
    Static,
    /// A prop, door or window.
    Obstacle,
    Sector,
    Bounds,
    Marker,
    /// A volume or a floor of an area.
    Area,
    Traversal,
}

/// One named thing that went into a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct SourceNode<'a> {
    pub name: &'a str,
    pub kind: NodeKind,
    /// Of its geometry and poses, not of its name.
    pub fingerprint: u64,
    /// The voxels that the box around it touches, in any pose.
    pub span: Span,
}

impl<'a> SourceNode<'a> {
    /// Nodes are sorted by this.
    pub fn key(&self) -> (NodeKind, &'a str) {
        (self.kind, self.name)
    }

    fn of_poses(kind: NodeKind, poses: &[&Part<'a>], seed: u64, layout: &Layout) -> Self {
        let mut node = Self { name: poses[0].name, kind, fingerprint: seed, span: Span::EMPTY };
        for pose in poses {
            node.fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(&pose.triangles), node.fingerprint);
            if let Some([min, max]) = pose.corners {
                node.span = node.span.union(bounding_voxels(&layout.triangle_to_voxels(&[min, max, max])));
            }
        }
        node
    }

    fn of_obstacle(obstacle: &Obstacle<'a>, layout: &Layout) -> Self {
        let origin = [&obstacle.position[..], &obstacle.rotation].concat();
        let seed = xxh3_64_with_seed(bytemuck::cast_slice(&origin), obstacle.kind as u64);
        let seed = obstacle.alias.map_or(seed, |alias| xxh3_64_with_seed(alias.as_bytes(), seed));
        Self::of_poses(NodeKind::Obstacle, &[&obstacle.closed, &obstacle.open], seed, layout)
    }

    /// A marker counts as a triangle that is one point.
    fn of_marker(name: &'a str, position: [f32; 3], layout: &Layout) -> Self {
        let point = Part {
            name,
            triangles: vec![[position; 3]].into(),
            corners: Some([position; 2]),
            bears_walkers: true,
        };
        Self::of_poses(NodeKind::Marker, &[&point], 0, layout)
    }

    fn of_area(area: &AreaPart<'a>, layout: &Layout) -> Self {
        let origin = [&area.position[..], &area.rotation].concat();
        let seed = xxh3_64_with_seed(bytemuck::cast_slice(&origin), area.is_floor.into());
        Self::of_poses(NodeKind::Area, &[&area.part], xxh3_64_with_seed(area.area.as_bytes(), seed), layout)
    }

    /// A traversal counts as a triangle that is the line between its ends.
    fn of_traversal(name: &'a str, traversal: &Traversal, layout: &Layout) -> Self {
        let (mut text, mut names) = (Vec::new(), Vec::new());
        let record = traversal_record(traversal, 0, &mut text, &mut names);
        let described = [bytemuck::bytes_of(&record), bytemuck::cast_slice(&names), &text].concat();
        let line = [[traversal.from, traversal.to, traversal.to]];
        let part =
            Part { name, triangles: line.to_vec().into(), corners: bounds_of(&line), bears_walkers: true };
        Self::of_poses(NodeKind::Traversal, &[&part], xxh3_64_with_seed(&described, 0), layout)
    }

    /// A level that comes as voxels has one node, which stands for all of them.
    fn of_voxels(blocked: &[[u32; 3]], layout: &Layout) -> Self {
        let fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(blocked), 0);
        Self { name: "voxels", kind: NodeKind::Static, fingerprint, span: layout.bounds }
    }
}

/// The nodes of a level, sorted by kind and name. The first are its `statics`, in their order.
pub fn source_nodes<'a>(
    level: &Level<'a>,
    layout: &Layout,
    tasks: &Tasks,
) -> Result<Vec<SourceNode<'a>>, Cancelled> {
    match level.source {
        Source::Meshes { .. } => mesh_nodes(level, layout, tasks),
        Source::Voxels { blocked, .. } => Ok(vec![SourceNode::of_voxels(blocked, layout)]),
        Source::Grid { size: [width, _], blocked } => {
            let squares = (0..).zip(blocked).filter(|&(_, &is_blocked)| is_blocked);
            let voxels: Vec<_> = squares.map(|(index, _)| [index % width, 0, index / width]).collect();
            Ok(vec![SourceNode::of_voxels(&voxels, layout)])
        }
    }
}

fn mesh_nodes<'a>(
    level: &Level<'a>,
    layout: &Layout,
    tasks: &Tasks,
) -> Result<Vec<SourceNode<'a>>, Cancelled> {
    let of_parts = |kind, parts: &[Part<'a>]| {
        tasks.map(parts, |part| SourceNode::of_poses(kind, &[part], u64::from(!part.bears_walkers), layout))
    };
    let mut nodes = of_parts(NodeKind::Static, &level.statics)?;
    nodes.extend(tasks.map(&level.obstacles, |obstacle| SourceNode::of_obstacle(obstacle, layout))?);
    nodes.extend(of_parts(NodeKind::Sector, &level.sectors)?);
    nodes.extend(of_parts(NodeKind::Bounds, &level.bounds)?);
    nodes.extend(
        level.markers.iter().map(|marker| SourceNode::of_marker(marker.name, marker.position, layout)),
    );
    nodes.extend(tasks.map(&level.areas, |area| SourceNode::of_area(area, layout))?);
    nodes.extend(
        level.traversals.iter().map(|(name, traversal)| SourceNode::of_traversal(name, traversal, layout)),
    );
    Ok(nodes)
}

/// The nodes that a map was baked from, sorted by kind and name.
pub fn stored_nodes(map: &Map) -> Vec<SourceNode<'_>> {
    use NodeKind::{Area, Bounds, Marker, Obstacle, Sector, Static, Traversal};
    let tables = &tables_of(map).scene;
    let nodes = tables.nodes.iter().filter_map(|node| {
        Some(SourceNode {
            name: str::from_utf8(tables.text.run(node.name)).ok()?,
            kind: *[Static, Obstacle, Sector, Bounds, Marker, Area, Traversal].get(node.kind as usize)?,
            fingerprint: node.fingerprint,
            span: Span::from_corners(node.corners),
        })
    });
    nodes.collect()
}

pub fn record_nodes(nodes: &[SourceNode], tables: &mut SceneTables) {
    let mut text = tables.text.to_vec();
    let records = nodes.iter().map(|node| records::Node {
        fingerprint: node.fingerprint,
        name: append(&mut text, node.name.as_bytes()),
        corners: node.span.corners(),
        kind: node.kind as u32,
        reserved: 0,
    });
    tables.nodes = records.collect();
    tables.text = text.into();
}
