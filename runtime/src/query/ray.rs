//! Rays against the solid voxels.

use std::ops::ControlFlow;

use crate::map::ObstacleId;
use crate::space::{Owner, Stretch};
use crate::world::World;

/// Where a ray first meets a solid voxel.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// On the surface of that voxel, so up to a voxel's diagonal before the mesh.
    pub position: [f32; 3],
    /// From the start of the ray, in metres.
    pub distance: f32,
    /// The unit normal of the voxel's face. All zeros if the ray starts inside a solid.
    pub normal: [f32; 3],
    /// What was hit. `None` for the static geometry.
    pub obstacle: Option<ObstacleId>,
}

impl World {
    /// The first solid voxel on the segment from one point to the other. The bounds stop no ray.
    pub fn ray_cast(&self, from: [f32; 3], to: [f32; 3]) -> Option<RayHit> {
        let (map, layout) = (self.map(), self.map().layout());
        let (from, to) = (layout.to_voxels(from), layout.to_voxels(to));
        self.solids().trace(from, to, |Stretch { owner, fraction, normal }| {
            let Some(owner) = owner else { return ControlFlow::Continue(()) };
            ControlFlow::Break(RayHit {
                position: layout.to_metres(from.lerp(to, fraction)),
                distance: (from.distance(to) * fraction * layout.voxel_size) as f32,
                normal: normal.as_vec3().into(),
                obstacle: match owner {
                    Owner::Static => None,
                    Owner::Prop(index) => map.obstacle_id(index),
                    Owner::Leaf(gate) => map.obstacle_id(gate.door()),
                    Owner::Added(id) => Some(id),
                },
            })
        })
    }
}
