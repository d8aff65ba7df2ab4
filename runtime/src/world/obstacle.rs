//! The shapes that a game places in a world.

use std::sync::Arc;

use glam::DVec3;
use navbake_core::kernels::{Mesh, Solid};

use super::WorldError;
use crate::map::{Map, Mark, ObstacleId, Pose, digest};

/// A shape and its pose, to add to a [`World`](crate::World), to carve out of it or to paint an area with.
///
/// Sizes and positions are in metres. Closed shapes are solid inside. Clones share their mesh.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct PathfindingObstacle {
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Shape {
    Cuboid([f32; 3]),
    Capsule {
        radius: f32,
        length: f32,
    },
    Mesh(Arc<Mesh>),
    /// A baked obstacle's mesh, which is in world space at the pose that it was `exported` in.
    Baked {
        name: Arc<str>,
        mesh: Arc<Mesh>,
        exported: Pose,
    },
}

impl PathfindingObstacle {
    /// A box of this full size, centred on its position.
    pub fn cuboid(size: [f32; 3]) -> Self {
        Self::new(Shape::Cuboid(size))
    }

    /// A sphere, centred on its position.
    pub fn sphere(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// A capsule along its own Y axis, centred on its position. `length` is between the centres of its caps.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Shape::Capsule { radius, length })
    }

    /// A triangle mesh, relative to its position. Each closed part of it is solid inside.
    pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, WorldError> {
        let corner =
            |index: u32| vertices.get(index as usize).copied().ok_or(WorldError::InvalidIndex { index });
        let triangles = triangles.iter().map(|&[a, b, c]| Ok([corner(a)?, corner(b)?, corner(c)?]));
        Ok(Self::new(Shape::Mesh(Arc::new(Mesh::new(triangles.collect::<Result<_, WorldError>>()?)))))
    }

    /// A copy of a baked prop, door or window, in the pose that it was exported in.
    pub fn copy_of(map: &Map, id: ObstacleId) -> Result<Self, WorldError> {
        let info = map.obstacle_info(id).ok_or(WorldError::Stale { id })?;
        let (_, record) = map.obstacle_record(id).ok_or(WorldError::Stale { id })?;
        let mesh = Arc::new(Mesh::new(map.tables().scene.triangles.run(record.triangles[0]).to_vec()));
        Ok(Self {
            shape: Shape::Baked { name: info.name.into(), mesh, exported: info.pose },
            pose: info.pose,
        })
    }

    /// The same shape at this position.
    pub fn at(mut self, position: [f32; 3]) -> Self {
        self.pose.position = position;
        self
    }

    /// The same shape with this rotation, a quaternion `[x, y, z, w]`.
    pub fn rotated(mut self, rotation: [f32; 4]) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// Its position and rotation.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub(crate) fn new(shape: Shape) -> Self {
        Self { shape, pose: Pose::default() }
    }

    /// The mark of its handle. It follows from what is added, so that worlds which make the same changes share handles.
    pub(super) fn mark(&self) -> Mark {
        let size = match &self.shape {
            Shape::Cuboid(size) => *size,
            Shape::Capsule { radius, length } => [*radius, *length, -1.0],
            Shape::Mesh(mesh) | Shape::Baked { mesh, .. } => [mesh.triangles.len() as f32, -1.0, -1.0],
        };
        Mark::new(digest(size.into_iter().chain(self.pose.position).chain(self.pose.rotation)))
    }

    /// Checks the shape and pose, and lends them out in the voxels of `map`.
    pub(crate) fn with_solid<R>(
        &self,
        map: &Map,
        read: impl FnOnce(&mut Solid) -> R,
    ) -> Result<R, WorldError> {
        let layout = map.layout();
        let (position, rotation) = self.pose.parts().ok_or(WorldError::InvalidPose)?;
        let to_world = |local: DVec3| <[f32; 3]>::from((position + rotation * local).as_vec3());
        let widen = |corner: [f32; 3]| DVec3::from(corner.map(f64::from));
        let is_length = |length: &f32| (0.0..f32::INFINITY).contains(length);
        let cuboid;
        let mut solid = match &self.shape {
            Shape::Cuboid(size) if size.iter().all(is_length) => {
                cuboid = Mesh::cuboid(*size);
                cuboid.place(layout, |corner| to_world(widen(corner)))
            }
            Shape::Capsule { radius, length } if is_length(radius) && is_length(length) => Solid::Capsule {
                ends: [-0.5, 0.5].map(|end| layout.to_voxels(to_world(DVec3::Y * end * f64::from(*length)))),
                radius: layout.length_in_voxels(*radius),
            },
            Shape::Mesh(mesh) => mesh.place(layout, |corner| to_world(widen(corner))),
            // Undoing the pose and applying it again would round, and give other voxels than the bake's.
            Shape::Baked { mesh, exported, .. } if *exported == self.pose => {
                mesh.place(layout, |corner| corner)
            }
            Shape::Baked { mesh, exported, .. } => {
                let (origin, turn) = exported.parts().ok_or(WorldError::InvalidPose)?;
                mesh.place(layout, |corner| to_world(turn.conjugate() * (widen(corner) - origin)))
            }
            _ => return Err(WorldError::InvalidShape),
        };
        if solid.is_finite() { Ok(read(&mut solid)) } else { Err(WorldError::InvalidShape) }
    }
}
