//! The open pose of a door or window.

use glam::{DAffine3, DMat3, DVec3};
use navbake_bake::internals::orientation;

use super::ImportError;
use super::animation::Channels;
use super::geometry::{Geometry, Pose};
use super::properties::Opening;
use super::tags::Group;

/// From its properties, else from its animation. `None` if it is gone when open.
pub fn open_pose(
    geometry: &Geometry,
    channels: &Channels,
    door: &Group,
) -> Result<Option<Pose>, ImportError> {
    if door.opening != Opening::default() {
        return Ok(Some(Pose::Moved(opening_motion(geometry.hierarchy.world(door.root), door.opening))));
    }
    Ok(channels.end_pose(geometry.buffers, &driving_nodes(geometry, door))?.map(Pose::Animated))
}

/// Swings and slides in the world, not in the node's space, where an uneven scale would stretch the leaf.
fn opening_motion(world: DAffine3, opening: Opening) -> DAffine3 {
    let mut axes = DMat3::from_quat(orientation(world));
    if world.matrix3.determinant() < 0.0 {
        axes.x_axis = -axes.x_axis;
    }
    let swing = axes * turn_about_y(opening.degrees.unwrap_or(0.0)) * axes.transpose();
    let slide = axes * opening.offset.unwrap_or(DVec3::ZERO);
    DAffine3::from_mat3_translation(swing, world.translation - swing * world.translation + slide)
}

/// The same on every platform, and exact at right angles.
fn turn_about_y(degrees: f64) -> DMat3 {
    let (mut sin, mut cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        sin = sin.round();
        cos = cos.round();
    }
    DMat3::from_cols(DVec3::new(cos, 0.0, -sin), DVec3::Y, DVec3::new(sin, 0.0, cos))
}

/// The nodes whose animation is the door's own: its parts, their joints, and hinges that carry nothing else.
fn driving_nodes(geometry: &Geometry, door: &Group) -> Vec<usize> {
    let Geometry { document, hierarchy, .. } = *geometry;
    let parts = door
        .mesh_nodes
        .iter()
        .flat_map(|&node| hierarchy.lineage(node).take_while(|&node| node != door.root));
    let skins = door.mesh_nodes.iter().filter_map(|&node| document.skins.get(document.nodes[node].skin?));
    let joints = skins.flat_map(|skin| &skin.joints).map(|joint| joint.value());
    let is_hinge =
        |&node: &usize| document.nodes[node].mesh.is_none() && document.nodes[node].children.len() == 1;
    let hinges = hierarchy.lineage(door.root).skip(1).take_while(is_hinge);
    let mut nodes: Vec<usize> = parts.chain(joints).chain(hinges).chain([door.root]).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
