//! Between Godot's global coordinates and a map's, which are those of its world's node.

use godot::prelude::*;
use navbake_runtime::Pose;

#[derive(Clone, Copy, Default)]
pub struct Frame {
    to_global: Transform3D,
    to_map: Transform3D,
}

impl Frame {
    pub fn of(node: &Node3D) -> Self {
        let to_global =
            if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
        let to_global = rigid(to_global);
        Self { to_global, to_map: to_global.affine_inverse() }
    }

    /// The frame in which a node has the pose `in_map`, wherever it is now.
    pub fn holding(node: &Node3D, in_map: Transform3D) -> Option<Self> {
        let global = node.get_global_transform();
        (global.basis.determinant() != 0.0 && in_map.basis.determinant() != 0.0).then(|| Self {
            to_global: global * in_map.affine_inverse(),
            to_map: in_map * global.affine_inverse(),
        })
    }

    /// Takes a pose in this frame to the same pose in `other`.
    pub fn change_to(&self, other: &Self) -> Transform3D {
        other.to_map * self.to_global
    }

    pub fn map_point(&self, global: Vector3) -> [f32; 3] {
        (self.to_map * global).to_array()
    }

    pub fn global_point(&self, point: [f32; 3]) -> Vector3 {
        self.to_global * Vector3::from_array(point)
    }

    pub fn global_vector(&self, vector: [f32; 3]) -> Vector3 {
        self.to_global.basis * Vector3::from_array(vector)
    }

    pub fn map_transform(&self, node: &Node3D) -> Transform3D {
        self.to_map * node.get_global_transform()
    }

    pub fn global_transform(&self, in_map: Transform3D) -> Transform3D {
        self.to_global * in_map
    }
}

/// The position and rotation alone. A basis that is flat or not a number counts as no rotation.
pub fn rigid(transform: Transform3D) -> Transform3D {
    let (x, y) = (transform.basis.col_a(), transform.basis.col_b());
    let basis = match (x.try_normalized(), x.cross(y).try_normalized()) {
        (Some(x), Some(z)) if x.is_finite() && z.is_finite() => Basis::from_cols(x, z.cross(x), z),
        _ => Basis::IDENTITY,
    };
    Transform3D::new(basis, transform.origin)
}

pub fn pose_of(transform: Transform3D) -> Pose {
    let Quaternion { x, y, z, w } = rigid(transform).basis.get_quaternion();
    Pose::new(transform.origin.to_array(), [x, y, z, w])
}

pub fn aabb(corners: [[f32; 3]; 2]) -> Aabb {
    let [min, max] = corners.map(Vector3::from_array);
    Aabb::new(min, max - min)
}
