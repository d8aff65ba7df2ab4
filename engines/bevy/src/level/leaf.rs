//! Swings and slides the node of a door.

use std::iter::successors;

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat};
use bevy_reflect::Reflect;
use bevy_time::Time;
use bevy_transform::components::Transform;

use super::door::{NavDoor, NavDoorState};
use crate::scene::{Extras, Opening};
use crate::world::Hierarchy;

/// The two poses of a [`NavDoor`]'s entity, between which the plugin moves it. A bake of the scene takes them too.
///
/// A glTF node with `open_angle` or `open_offset` gets one by itself.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[type_path = "bevy_navbake"]
pub struct NavLeaf {
    /// Its `Transform` when closed.
    pub closed: Transform,
    /// Its `Transform` when open.
    pub open: Transform,
    /// How long it takes from one to the other. By default 0.3. With `None`, the game moves it.
    pub seconds: Option<f32>,
    /// From 0 to 1.
    openness: f32,
}

impl NavLeaf {
    /// One that stands closed.
    pub fn new(closed: Transform, open: Transform) -> Self {
        Self { closed, open, seconds: Some(0.3), openness: 0.0 }
    }

    /// From the properties of a node that stands closed.
    pub(crate) fn of_node(node: Entity, extras: &Extras, hierarchy: &Hierarchy) -> Option<Self> {
        let closed = hierarchy.local(node);
        // A prefab's own opening wins over that of the node that places it.
        let nested = successors(Some(node), |&node| hierarchy.wrapped_child(node));
        let opening = nested.filter_map(|node| extras.of(node).opening()).last()?;
        let open = opened(closed, hierarchy.parent_global(node), &opening);
        Some(Self::new(closed, open))
    }

    fn pose(&self) -> Transform {
        Transform {
            translation: self.closed.translation.lerp(self.open.translation, self.openness),
            rotation: self.closed.rotation.slerp(self.open.rotation, self.openness),
            scale: self.closed.scale.lerp(self.open.scale, self.openness),
        }
    }
}

/// A mirrored door opens as the mirror image, and no scale changes how far it slides.
fn opened(closed: Transform, parent: Affine3A, opening: &Opening) -> Transform {
    let mirror = closed.scale.signum();
    let slide = closed.rotation * (opening.offset * mirror);
    let stretch = parent.transform_vector3(slide.normalize_or_zero()).length();
    Transform {
        translation: closed.translation + if stretch > 0.0 { slide / stretch } else { slide },
        rotation: closed.rotation * Quat::from_rotation_y(opening.radians * mirror.x * mirror.z),
        scale: closed.scale,
    }
}

pub(crate) fn swing_leaves(
    mut doors: Query<(&mut NavDoor, Option<(&mut NavLeaf, &mut Transform)>)>,
    time: Res<Time>,
) {
    for (mut door, leaf) in &mut doors {
        let mut is_swinging = false;
        if let Some((mut leaf, mut transform)) = leaf
            && let Some(seconds) = leaf.seconds
        {
            let goal = match door.goal() {
                NavDoorState::Closed => 0.0,
                NavDoorState::Open => 1.0,
                NavDoorState::Destroyed => leaf.openness,
            };
            if leaf.openness != goal {
                let step = if seconds > 0.0 { time.delta_secs() / seconds } else { 1.0 };
                leaf.openness = goal.max(leaf.openness - step).min(leaf.openness + step);
                *transform = leaf.pose();
            }
            is_swinging = leaf.openness < goal;
        }
        door.bypass_change_detection().is_swinging = is_swinging;
    }
}
