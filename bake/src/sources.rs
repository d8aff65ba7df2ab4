//! What a map was baked from, so that a later bake or check can tell what has changed.

use glam::DVec3;
use navbake_core::grid::{Layout, Span};
use navbake_core::kernels::bounding_voxels;
use navbake_formats::records::{self, Settings};
use navbake_formats::{SceneTables, append};
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Plan;
use super::tagged::agent_records;
use crate::scene::{Obstacle, Part, Scene, Triangle, bounds_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeKind {
    Static,
    /// A prop, door or window.
    Obstacle,
    Sector,
    Bounds,
    Marker,
}

/// One named thing that went into a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SourceNode<'a> {
    pub name: &'a str,
    pub kind: NodeKind,
    /// Of its geometry and poses, not of its name.
    pub fingerprint: u64,
    /// The voxels that the box around it touches, in any pose.
    pub span: Span,
}

impl<'a> SourceNode<'a> {
    fn new(name: &'a str, kind: NodeKind, meshes: &[&[Triangle]], seed: u64, layout: &Layout) -> Self {
        let hash = |seed, mesh: &&[Triangle]| xxh3_64_with_seed(bytemuck::cast_slice(mesh), seed);
        let boxes = meshes.iter().filter_map(|mesh| bounds_of(mesh));
        let spans = boxes.map(|[min, max]| -> [DVec3; 3] { layout.triangle_to_voxels(&[min, max, max]) });
        let span = spans.map(|corners| bounding_voxels(&corners)).fold(Span::EMPTY, Span::union);
        Self { name, kind, fingerprint: meshes.iter().fold(seed, hash), span }
    }

    fn of_obstacle(obstacle: &'a Obstacle, layout: &Layout) -> Self {
        let pose = [&obstacle.position[..], &obstacle.rotation].concat();
        let seed = xxh3_64_with_seed(bytemuck::cast_slice(&pose), obstacle.kind as u64);
        Self::new(
            &obstacle.part.name,
            NodeKind::Obstacle,
            &[&obstacle.part.triangles, &obstacle.open],
            seed,
            layout,
        )
    }

    /// Nodes are sorted by this.
    pub fn key(&self) -> (NodeKind, &'a str) {
        (self.kind, self.name)
    }
}

/// The nodes of a scene, sorted by kind and name. The first are its `statics`, in their order.
pub fn source_nodes<'a>(scene: &'a Scene, layout: &Layout) -> Vec<SourceNode<'a>> {
    let parts = |parts: &'a [Part], kind| {
        parts.par_iter().map(move |part| SourceNode::new(&part.name, kind, &[&part.triangles], 0, layout))
    };
    let obstacles = scene.obstacles.par_iter().map(|obstacle| SourceNode::of_obstacle(obstacle, layout));
    let markers = scene
        .markers
        .par_iter()
        .map(|marker| SourceNode::new(&marker.name, NodeKind::Marker, &[&[[marker.position; 3]]], 0, layout));
    let volumes = parts(&scene.sectors, NodeKind::Sector).chain(parts(&scene.bounds, NodeKind::Bounds));
    parts(&scene.statics, NodeKind::Static).chain(obstacles).chain(volumes).chain(markers).collect()
}

/// A map that comes as voxels has one node, which stands for all of them.
pub fn voxel_node(blocked: &[[u32; 3]], layout: &Layout) -> SourceNode<'static> {
    let fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(blocked), 0);
    SourceNode { name: "voxels", kind: NodeKind::Static, fingerprint, span: layout.bounds }
}

/// The nodes that a map was baked from, sorted by kind and name.
pub fn stored_nodes(map: &Map) -> Vec<SourceNode<'_>> {
    use NodeKind::{Bounds, Marker, Obstacle, Sector, Static};
    let tables = &tables_of(map).scene;
    let nodes = tables.nodes.iter().filter_map(|node| {
        Some(SourceNode {
            name: str::from_utf8(tables.text.run(node.name)).ok()?,
            kind: *[Static, Obstacle, Sector, Bounds, Marker].get(node.kind as usize)?,
            fingerprint: node.fingerprint,
            span: Span::from_corners(node.corners),
        })
    });
    nodes.collect()
}

/// Whether a map was baked with the voxel size, bounds, agents and other settings of a plan.
pub fn same_settings(plan: &Plan, map: &Map) -> bool {
    let (tables, mut names) = (&tables_of(map).scene, Vec::new());
    Settings { solid_voxels: 0, bake_revision: 0, ..tables.settings[0] } == plan.settings
        && *tables.agents == agent_records(plan, &mut names)
        && tables.text.starts_with(&names)
}

pub(super) fn record_nodes(nodes: &[SourceNode], tables: &mut SceneTables) {
    let mut text = tables.text.to_vec();
    let records = nodes.iter().map(|node| records::Node {
        fingerprint: node.fingerprint,
        name: append(&mut text, node.name.as_bytes()),
        corners: node.span.corners(),
        kind: node.kind as u32,
        reserved: 0,
    });
    (tables.nodes, tables.text) = (records.collect(), text.into());
}
