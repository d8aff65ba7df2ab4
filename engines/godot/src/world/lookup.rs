//! Which world a node belongs to.

use godot::prelude::*;

use super::NavbakeWorld3D;
use crate::engine::{NodeRef, aabb};

/// The groups of all worlds, and of the nodes that `force_update` brings up to date.
pub const WORLDS: &str = "_navbake_worlds";
pub const FOLLOWERS: &str = "_navbake_followers";

/// The chosen world, else the nearest ancestor that is one, else the one in the node's viewport that is nearest to
/// `position`.
pub fn find_world(
    node: &Node,
    chosen: &NodeRef<NavbakeWorld3D>,
    position: Vector3,
) -> Option<Gd<NavbakeWorld3D>> {
    if chosen.is_set() {
        return chosen.in_tree();
    }
    if !node.is_inside_tree() {
        return None;
    }
    let mut ancestors = std::iter::successors(node.get_parent(), |ancestor| ancestor.get_parent());
    ancestors.find_map(|ancestor| ancestor.try_cast().ok()).or_else(|| {
        let worlds = node.get_tree().get_nodes_in_group(WORLDS);
        let in_viewport = worlds.iter_shared().filter(|world| world.get_viewport() == node.get_viewport());
        let worlds = in_viewport.filter_map(|world| world.try_cast::<NavbakeWorld3D>().ok());
        worlds.min_by(|one, other| distance(one, position).total_cmp(&distance(other, position)))
    })
}

fn distance(world: &Gd<NavbakeWorld3D>, position: Vector3) -> f32 {
    let world = world.bind();
    let simulation = world.view();
    let point = Vector3::from_array(simulation.frame.map_point(position));
    // One that is still being baked has only its node to go by.
    let bounds = simulation.world.as_ref().map(|world| aabb(world.map().bounds())).unwrap_or_default();
    point.distance_to(point.coord_max(bounds.position).coord_min(bounds.end()))
}
