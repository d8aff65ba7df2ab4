//! The components that have a shape.

#[cfg(feature = "mesh")]
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;

/// A shape about an entity's origin, which moves, turns and scales with it. Lengths are in metres.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavShape {
    /// A box of this full size.
    Cuboid(Vec3),
    /// A ball of this radius. It stays round under an uneven scale.
    Sphere(f32),
    /// A capsule along Y. It stays round too.
    Capsule {
        /// Of its caps.
        radius: f32,
        /// Between the centres of its caps.
        length: f32,
    },
    /// A mesh, once it has loaded and whenever it changes. Each closed part is solid inside.
    #[cfg(feature = "mesh")]
    Mesh(Handle<bevy_mesh::Mesh>),
}

/// Something solid that follows its entity. Agents go around it, and walkers can stand on it.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[type_path = "bevy_navbake"]
pub struct NavObstacle(pub NavShape);

/// A hole in the level's static geometry, which follows its entity and is mended when that goes.
///
/// Only the voxels wholly inside it open, so let it reach two voxels past both faces of a wall.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[type_path = "bevy_navbake"]
pub struct NavHole(pub NavShape);

/// A part of an area that follows its entity. It is not solid: each agent [says](crate::NavAgent::costs) what it costs.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavArea {
    /// The area's name. Many shapes can share one.
    pub name: String,
    /// A walker is in the area where this touches the line from its feet to its head.
    pub shape: NavShape,
}

impl NavArea {
    /// A shape of the area with this name.
    pub fn new(name: impl Into<String>, shape: NavShape) -> Self {
        Self { name: name.into(), shape }
    }
}
