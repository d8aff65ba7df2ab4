//! The closed and the open pose of a door or window.

use glam::{DAffine3, DMat3, DVec3};
use navbake_bake::internals::orientation;
use navbake_bake::open_angle_in_degrees;

use super::animation::{Channels, Posture};
use super::geometry::{Geometry, Pose};
use super::groups::Group;
use super::properties::Opening;
use super::{ImportError, clips};

/// The default is that of a thing that stands as exported, and has no open pose.
#[derive(Default)]
pub struct Poses {
    closed: Posture,
    open: Option<(Posture, Option<DAffine3>)>,
    pub warnings: Vec<String>,
}

impl Poses {
    /// The open pose comes from its properties, or else from its animation.
    pub fn of_door(geometry: &Geometry, channels: &Channels, door: &Group) -> Result<Self, ImportError> {
        let found = channels.clips(geometry.buffers, &driving_nodes(geometry, door))?;
        let postures = clips::postures(geometry.document, geometry.hierarchy, &found);
        let mut poses = Self { closed: postures.closed, open: None, warnings: Vec::new() };
        let (kind, name) = (door.tag.map_or("", |tag| tag.suffix()), geometry.hierarchy.name_of(door.root));
        let mut doubts = postures.closing_doubts;
        if door.opening != Opening::default() {
            let mut opening = door.opening;
            doubts.extend(mend_radians(&mut opening));
            let motion = opening_motion(geometry.world(door.root, poses.closed()), opening);
            poses.open = Some((poses.closed.clone(), Some(motion)));
        } else if !found.is_empty() {
            doubts.extend(postures.opening_doubts);
            if postures.open == poses.closed {
                poses.warnings.push(format!(
                    "the animation of {kind} {name:?} ends where it was exported, so it never opens; export it closed and end the animation open"
                ));
            }
            poses.open = Some((postures.open, None));
        }
        poses.warnings.extend(doubts.iter().map(|doubt| format!("{kind} {name:?} {doubt}")));
        Ok(poses)
    }

    pub fn closed(&self) -> Pose<'_> {
        Pose::new(&self.closed, None)
    }

    /// `None` if it is gone when open.
    pub fn open(&self) -> Option<Pose<'_>> {
        self.open.as_ref().map(|(posture, motion)| Pose::new(posture, *motion))
    }
}

/// Blender shows an angle in degrees and exports it in radians. Returns what to tell the user, if anything.
fn mend_radians(opening: &mut Opening) -> Option<String> {
    let written = opening.degrees?;
    if written == 0.0 || written.abs() > std::f64::consts::TAU + 0.01 {
        return None;
    }
    let round = open_angle_in_degrees(written);
    if round != written {
        opening.degrees = Some(round);
        return Some(format!(
            "has open_angle = {written:.4}, which is taken for radians; write it in degrees, as {round}"
        ));
    }
    let as_radians = written.to_degrees();
    // A door that also slides may well turn only a little.
    opening.offset.is_none().then(|| format!(
        "opens by only {written:.2} degrees; if open_angle is in radians, write it in degrees, as {as_radians:.0}"
    ))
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

/// The nodes whose animation is the door's own: its parts, their joints, and its hinges.
pub fn driving_nodes(geometry: &Geometry, door: &Group) -> Vec<usize> {
    let Geometry { document, hierarchy, .. } = *geometry;
    let own = || door.pieces.iter().filter(|piece| piece.follows.is_none()).map(|piece| piece.node);
    let mut nodes = vec![door.root];
    nodes.extend(own().flat_map(|node| hierarchy.lineage(node).take_while(|&node| node != door.root)));
    let skins = own().filter_map(|node| document.skins.get(document.nodes[node].skin?));
    nodes.extend(skins.flat_map(|skin| &skin.joints).map(|joint| joint.value()));
    let carries_nothing_else =
        |&node: &usize| document.nodes[node].mesh.is_none() && document.nodes[node].children.len() == 1;
    nodes.extend(hierarchy.lineage(door.root).skip(1).take_while(carries_nothing_else));
    nodes.extend(&door.hinges);
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
