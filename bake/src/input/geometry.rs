//! Triangles, the boxes around them, and orientations.

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

pub type Triangle = [[f32; 3]; 3];
/// The least and the greatest corner of a box.
pub type Corners = [[f32; 3]; 2];

/// The least and the greatest corner of the box around `triangles`, if there are any.
pub fn bounds_of(triangles: &[Triangle]) -> Option<Corners> {
    triangles.iter().map(|&[a, b, c]| enclose(enclose([a, a], [b, b]), [c, c])).reduce(enclose)
}

pub fn enclose([a_min, a_max]: Corners, [b_min, b_max]: Corners) -> Corners {
    [Vec3::from(a_min).min(b_min.into()).into(), Vec3::from(a_max).max(b_max.into()).into()]
}

/// Turns -0.0 into 0.0, so that equal numbers have equal bytes.
pub fn without_negative_zero<const N: usize>(numbers: [f32; N]) -> [f32; N] {
    numbers.map(|number| number + 0.0)
}

/// A node's orientation, without its scale or shear. A mirrored node counts as mirrored along X.
pub fn orientation(world: DAffine3) -> DQuat {
    let DMat3 { x_axis, y_axis, z_axis } = world.matrix3;
    // A flat leaf may be scaled to nothing along one axis, which the other two then give.
    let y = y_axis.try_normalize().unwrap_or_else(|| z_axis.cross(x_axis).normalize_or(DVec3::Y));
    let z = z_axis.reject_from_normalized(y).try_normalize().or_else(|| x_axis.cross(y).try_normalize());
    let z = z.unwrap_or_else(|| y.any_orthonormal_vector());
    let rotation = DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z)).normalize();
    if rotation.w < 0.0 { -rotation } else { rotation }
}
