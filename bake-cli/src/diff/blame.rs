//! Picks the changed nodes that are responsible for a way or a room that only one map has.

use navbake_core::grid::Span;

use super::{Cause, NEW, OLD};
use crate::check::changes::{Corners, NodeChange, diagonal, distance_to};
use crate::survey::{AgentSpace, samples};

/// Nodes up to this many metres farther from the spot than the nearest one share the blame.
const SHARED: f32 = 0.3;
/// The most nodes that one difference blames.
const MOST: usize = 3;

/// `path` is a way in the map `side` that the `other` map does not have. It is lost at about `spot`.
pub fn for_way(
    nodes: &[NodeChange],
    side: usize,
    path: &[[f32; 3]],
    spot: [f32; 3],
    other: AgentSpace,
) -> Vec<Cause> {
    let layout = other.layout;
    // Only where the way is really blocked, so that a chair moved beside it is not blamed.
    let blocked = samples(path, layout.voxel_size as f32).filter(|&at| other.component_at(at).is_none());
    let blocked: Vec<_> = blocked.chain([spot]).map(|at| layout.to_voxels(at).floor().as_ivec3()).collect();
    let is_on_way = |[min, max]: Corners| {
        let around = other.around(Span::around(layout.to_voxels(min), layout.to_voxels(max))).grown(1);
        blocked.iter().any(|&voxel| around.contains(voxel))
    };
    // What stands in the way in the other map, or else what a walker stood on in this one.
    let found = nearest(nodes, 1 - side, spot, is_on_way);
    if found.is_empty() { nearest(nodes, side, spot, is_on_way) } else { found }
}

pub fn for_room(nodes: &[NodeChange], [min, max]: Corners, spot: [f32; 3]) -> Vec<Cause> {
    let touches = |[low, high]: Corners| {
        (0..3).all(|axis| low[axis] <= max[axis] + SHARED && min[axis] <= high[axis] + SHARED)
    };
    let found = nearest(nodes, NEW, spot, touches);
    if found.is_empty() { nearest(nodes, OLD, spot, touches) } else { found }
}

/// Of the solids as they stand in the map `side`.
fn nearest(nodes: &[NodeChange], side: usize, spot: [f32; 3], suits: impl Fn(Corners) -> bool) -> Vec<Cause> {
    let causes = nodes.iter().filter(|node| node.is_solid()).filter_map(|node| {
        let corners = [node.old, node.new][side].filter(|&corners| suits(corners))?;
        Some(Cause {
            name: node.name.clone(),
            verb: node.verb,
            corners,
            has_left: side == OLD && node.old != node.new,
        })
    });
    let mut causes: Vec<_> = causes.collect();
    let least = causes.iter().map(|cause| distance_to(cause.corners, spot)).fold(f32::INFINITY, f32::min);
    causes.retain(|cause| distance_to(cause.corners, spot) <= least + SHARED);
    causes.sort_by_key(|cause| diagonal(cause.corners).to_bits());
    causes.truncate(MOST);
    causes
}
