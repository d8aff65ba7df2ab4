//! Picks the changed nodes that are responsible for a way or a room that only one map has.

use glam::Vec3;
use navbake_core::grid::{Span, SpanTree};

use super::{Cause, NEW, OLD};
use crate::check::changes::{Corners, NodeChange, diagonal, distance_to};
use crate::survey::{AgentSpace, samples};

/// Nodes up to this many metres farther from the spot than the nearest one share the blame.
const SHARED: f32 = 0.3;
/// The most nodes that one difference blames.
const MOST: usize = 3;

/// The changed solids, by where they stand in each map.
pub struct Suspects<'a> {
    nodes: &'a [NodeChange],
    /// In whole metres.
    trees: [SpanTree; 2],
}

fn in_whole_metres(corners: Corners) -> Span {
    let [min, max] =
        corners.map(|corner| Vec3::from(corner).as_dvec3().clamp([-1e6; 3].into(), [1e6; 3].into()));
    Span::around(min, max)
}

impl<'a> Suspects<'a> {
    pub fn new(nodes: &'a [NodeChange]) -> Self {
        let tree = |side: usize| {
            let corners = nodes.iter().map(|node| [node.old, node.new][side].filter(|_| node.is_solid()));
            SpanTree::new(corners.map(|corners| corners.map_or(Span::EMPTY, in_whole_metres)))
        };
        Self { nodes, trees: [OLD, NEW].map(tree) }
    }

    /// `path` is a way in the map `side` that the `other` map does not have. It is lost at about `spot`.
    pub fn for_way(&self, side: usize, path: &[[f32; 3]], spot: [f32; 3], other: AgentSpace) -> Vec<Cause> {
        let layout = other.layout;
        // Only where the way is really blocked, so that a chair moved beside it is not blamed.
        let blocked = samples(path, layout.voxel_size as f32).filter(|&at| other.component_at(at).is_none());
        let blocked: Vec<_> =
            blocked.chain([spot]).map(|at| layout.to_voxels(at).floor().as_ivec3()).collect();
        let is_on_way = |[min, max]: Corners| {
            let around = other.around(Span::around(layout.to_voxels(min), layout.to_voxels(max))).grown(1);
            blocked.iter().any(|&voxel| around.contains(voxel))
        };
        let all = blocked.iter().map(|&voxel| Span::unit(voxel)).fold(Span::EMPTY, Span::union);
        let near = layout.span_to_metres(all.grown(other.influence.size().max_element() + 3));
        // What stands in the way in the other map, or else what a walker stood on in this one.
        let found = self.nearest(1 - side, spot, near, is_on_way);
        if found.is_empty() { self.nearest(side, spot, near, is_on_way) } else { found }
    }

    pub fn for_room(&self, [min, max]: Corners, spot: [f32; 3]) -> Vec<Cause> {
        let near = [min.map(|at| at - SHARED), max.map(|at| at + SHARED)];
        let touches = |[low, high]: Corners| {
            (0..3).all(|axis| low[axis] <= near[1][axis] && near[0][axis] <= high[axis])
        };
        let found = self.nearest(NEW, spot, near, touches);
        if found.is_empty() { self.nearest(OLD, spot, near, touches) } else { found }
    }

    /// Of the solids as they stand in the map `side`. None `suits` unless it touches `near`.
    fn nearest(
        &self,
        side: usize,
        spot: [f32; 3],
        near: Corners,
        suits: impl Fn(Corners) -> bool,
    ) -> Vec<Cause> {
        let near = in_whole_metres(near);
        let mut indices = Vec::from_iter(self.trees[side].near(|span| span.overlaps(near)));
        indices.sort_unstable();
        let causes = indices.into_iter().map(|index| &self.nodes[index]).filter_map(|node| {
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
}
