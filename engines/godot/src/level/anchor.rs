//! The node that holds the level as a whole. When that moves, no door has opened and no prop was pushed.

use godot::prelude::*;

use super::matching::SAME_PLACE;
use crate::engine::{Frame, NodeRef};

/// A node holds the level if what is under it spans this share of the map. A door's pivot does not.
const LEAST_SPAN: f32 = 0.5;

#[derive(Default)]
pub struct Anchor {
    node: NodeRef<Node3D>,
    /// Its pose in the map when it was found.
    pose: Transform3D,
}

impl Anchor {
    /// The level's root, or if that is the world, its widest child.
    pub fn find(root: Gd<Node>, frame: &Frame, map_bounds: Aabb) -> Self {
        let holders = if root.is_class("NavbakeWorld3D") {
            root.get_children().iter_shared().collect()
        } else {
            vec![root]
        };
        let widest = holders
            .into_iter()
            .filter_map(|holder| Some((span(holder.clone(), frame)?, holder.try_cast::<Node3D>().ok()?)))
            .filter(|(span, _)| *span > LEAST_SPAN * width(map_bounds))
            .max_by(|(one, _), (other, _)| one.total_cmp(other));
        widest.map_or_else(Self::default, |(_, node)| Self {
            pose: frame.map_transform(&node),
            node: NodeRef::to(Some(&node)),
        })
    }

    pub fn is_lost(&self) -> bool {
        self.node.get().is_none()
    }

    /// The frame to see `part` in: the world's, or where that would be if it had gone along with the level.
    pub fn frame_for(&self, part: &Gd<Node3D>, world: &Frame) -> Frame {
        let holder = self.node.in_tree().filter(|holder| holder.is_ancestor_of(part));
        holder.and_then(|holder| Frame::holding(&holder, self.pose)).unwrap_or(*world)
    }

    pub fn has_moved(&self, world: &Frame) -> bool {
        self.node.in_tree().is_some_and(|node| {
            let now = world.map_transform(&node);
            let points = [Vector3::ZERO, Vector3::RIGHT, Vector3::UP, Vector3::BACK];
            points.into_iter().any(|point| (now * point).distance_to(self.pose * point) > SAME_PLACE)
        })
    }
}

fn width(bounds: Aabb) -> f32 {
    bounds.size.x.hypot(bounds.size.z)
}

fn span(holder: Gd<Node>, frame: &Frame) -> Option<f32> {
    let mut bounds: Option<Aabb> = None;
    let mut pending = vec![holder];
    while let Some(node) = pending.pop() {
        pending.extend(node.get_children().iter_shared());
        let Ok(mut node) = node.try_cast::<Node3D>() else { continue };
        let own = if node.is_class("GeometryInstance3D") {
            node.call("get_aabb", &[]).to()
        } else {
            Aabb::default()
        };
        let own = frame.map_transform(&node) * own;
        bounds = Some(bounds.map_or(own, |bounds| bounds.expand(own.position).expand(own.end())));
    }
    bounds.map(width)
}
