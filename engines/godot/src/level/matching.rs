//! Finds the node that a baked door or prop was made from.

use std::collections::HashMap;

use godot::prelude::*;
use navbake_runtime::BakedObstacle;

use super::tags::{Label, unnumbered};
use crate::engine::Frame;

/// A node within this many metres of a baked pose is at it.
pub const SAME_PLACE: f32 = 0.01;

fn node_name(baked: &str) -> String {
    GString::from(baked.split('#').next().unwrap_or(baked)).validate_node_name().to_string()
}

/// Whether a node has the name of one of these doors and props, but for a tag or a number.
pub fn is_namesake<'a>(node: &Gd<Node3D>, mut baked: impl Iterator<Item = &'a String>) -> bool {
    let name = Label::of_name(node).name;
    baked.any(|baked| unnumbered(&node_name(baked)) == unnumbered(&name))
}

struct Candidate {
    node: Gd<Node3D>,
    name: String,
    position: Vector3,
}

/// The level's nodes, by their names without tag or number.
#[derive(Default)]
pub struct Candidates(HashMap<String, Vec<Candidate>>);

impl Candidates {
    pub fn under(root: Gd<Node>, frame: &Frame, is_taken: impl Fn(InstanceId) -> bool) -> Self {
        let mut candidates = Self::default();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let children = node.get_children();
            // A world within the level has doors of its own.
            pending.extend(children.iter_shared().filter(|child| !child.is_class("NavbakeWorld3D")));
            if let Ok(node) = node.try_cast::<Node3D>()
                && !is_taken(node.instance_id())
            {
                let name = Label::of_name(&node).name;
                let position = frame.map_transform(&node).origin;
                candidates.0.entry(unnumbered(&name).into()).or_default().push(Candidate {
                    node,
                    name,
                    position,
                });
            }
        }
        candidates
    }

    /// Godot and navbake number the copies of a name differently, so the place tells them apart.
    pub fn take(&mut self, baked: &BakedObstacle) -> Option<Gd<Node3D>> {
        let name = node_name(baked.name);
        let namesakes = self.0.get_mut(unnumbered(&name))?;
        let distance =
            |candidate: &Candidate| candidate.position.distance_to(Vector3::from_array(baked.pose.position));
        let (index, _) = namesakes
            .iter()
            .enumerate()
            .filter(|(_, candidate)| candidate.name == name || distance(candidate) < SAME_PLACE)
            .min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)))?;
        Some(namesakes.remove(index).node)
    }
}
