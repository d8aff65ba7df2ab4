//! Where a map stands.

use bevy_math::{Affine3A, Quat, Vec3};

#[derive(Clone, Copy, Default)]
pub(crate) struct Frame {
    pub to_global: Affine3A,
    pub to_map: Affine3A,
    /// That of `to_global`.
    pub rotation: Quat,
    /// The scale of the world's entity, which the map does not have. A mirrored one's X is negative.
    pub dropped_scale: Vec3,
    /// Most maps stand at the origin, and transforming for each agent would show in the tick.
    is_moved: bool,
}

impl Frame {
    /// That of a world's entity, less its scale: a map is in metres, whatever its scene is in.
    pub fn of(entity: Affine3A) -> Option<Self> {
        if !entity.is_finite() || entity.matrix3.determinant() == 0.0 {
            return None;
        }
        let (dropped_scale, rotation, translation) = entity.to_scale_rotation_translation();
        let rotation = rotation.normalize();
        let to_global = Affine3A::from_rotation_translation(rotation, translation);
        Some(Self {
            to_global,
            to_map: to_global.inverse(),
            rotation,
            dropped_scale,
            is_moved: to_global != Affine3A::IDENTITY,
        })
    }

    #[inline]
    pub fn point_to_map(&self, point: Vec3) -> Vec3 {
        if self.is_moved { self.to_map.transform_point3(point) } else { point }
    }

    #[inline]
    pub fn point_to_global(&self, point: Vec3) -> Vec3 {
        if self.is_moved { self.to_global.transform_point3(point) } else { point }
    }

    #[inline]
    pub fn vector_to_global(&self, vector: Vec3) -> Vec3 {
        if self.is_moved { self.to_global.transform_vector3(vector) } else { vector }
    }
}
