//! Turns a shape and a transform into what the runtime takes: a rigid shape and a pose.

use bevy_math::{Affine3A, Mat3A, Quat, Vec3};
use navbake_runtime::{PathfindingObstacle, Pose};

use super::components::NavShape;
use crate::error::Refusal;

/// A turn or a stretch by less than this is rounding.
const SLIGHT: f32 = 1e-4;

/// A transform in the map, as a pose and what is left of it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub pose: Pose,
    /// Its scale, mirroring and shear, which come before the pose.
    pub stretch: Mat3A,
}

impl Placement {
    pub fn of(transform: Affine3A) -> Result<Self, Refusal> {
        if !transform.is_finite() {
            return Err(Refusal::InvalidTransform);
        }
        let rotation = rotation_of(transform.matrix3);
        let pose = Pose::new(transform.translation.into(), rotation.into());
        Ok(Self { pose, stretch: Mat3A::from_quat(rotation.inverse()) * transform.matrix3 })
    }

    pub fn is_stretched_like(&self, other: &Self) -> bool {
        let size = self.stretch.abs().to_cols_array().into_iter().fold(0.0, f32::max);
        self.stretch.abs_diff_eq(other.stretch, SLIGHT * size)
    }

    /// So near that moving a shape from there is not worth it. That keeps a body at rest from costing anything.
    pub fn is_at(&self, pose: Pose, voxel_size: f32) -> bool {
        let [own, other] = [self.pose, pose].map(|pose| Quat::from_array(pose.rotation).normalize());
        Vec3::from(self.pose.position).distance(pose.position.into()) < 0.1 * voxel_size
            && (own.abs_diff_eq(other, SLIGHT) || own.abs_diff_eq(-other, SLIGHT))
    }

    pub fn put(&self, shape: PathfindingObstacle) -> PathfindingObstacle {
        shape.at(self.pose.position).rotated(self.pose.rotation)
    }
}

/// X is the axis that is taken to be mirrored, as in the bake. A transform that flattens has no rotation.
fn rotation_of(matrix: Mat3A) -> Quat {
    let x = (matrix.x_axis * matrix.determinant().signum()).try_normalize();
    let z = x.and_then(|x| x.cross(matrix.y_axis).try_normalize());
    x.zip(z)
        .map_or(Quat::IDENTITY, |(x, z)| Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z)).normalize())
}

/// Where the triangles of a [`NavShape::Mesh`] come from.
#[derive(bevy_ecs::system::SystemParam)]
pub(crate) struct Forms<'w, 's> {
    #[cfg(feature = "mesh")]
    meshes: crate::scene::Meshes<'w>,
    _lifetimes: std::marker::PhantomData<(&'w (), &'s ())>,
}

impl Forms<'_, '_> {
    /// `None` while a mesh has not loaded. A round shape errs on the side of the solid: a hole is made too small.
    pub(super) fn make(
        &self,
        shape: &NavShape,
        stretch: Mat3A,
        is_hole: bool,
    ) -> Result<Option<PathfindingObstacle>, Refusal> {
        let scale = Vec3::from([stretch.x_axis, stretch.y_axis, stretch.z_axis].map(|axis| axis.length()));
        let round = if is_hole { scale.min_element() } else { scale.max_element() };
        Ok(Some(match shape {
            NavShape::Cuboid(size) => cuboid(*size, stretch, scale)?,
            NavShape::Sphere(radius) => PathfindingObstacle::sphere(radius * round),
            NavShape::Capsule { radius, length } => {
                PathfindingObstacle::capsule(radius * round, length * scale.y)
            }
            #[cfg(feature = "mesh")]
            NavShape::Mesh(handle) => {
                let Some(mesh) = self.meshes.get(handle.id())? else { return Ok(None) };
                let geometry = crate::scene::Geometry::of(mesh)?;
                let vertices = geometry.vertices(Affine3A { matrix3: stretch, ..Affine3A::IDENTITY });
                PathfindingObstacle::mesh(&vertices, &geometry.triangles)?
            }
        }))
    }
}

/// One that is turned under an unevenly scaled parent is sheared, and needs a mesh.
fn cuboid(size: Vec3, stretch: Mat3A, scale: Vec3) -> Result<PathfindingObstacle, Refusal> {
    if stretch.abs().abs_diff_eq(Mat3A::from_diagonal(scale), SLIGHT * scale.max_element()) {
        return Ok(PathfindingObstacle::cuboid((size * scale).into()));
    }
    // The bits of a corner's number are its x, y and z.
    const FACES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners: [[f32; 3]; 8] = std::array::from_fn(|number| {
        let unit = Vec3::from([0, 1, 2].map(|bit| (number >> bit & 1) as f32 - 0.5));
        stretch.mul_vec3(unit * size).into()
    });
    let triangles = FACES.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Ok(PathfindingObstacle::mesh(&corners, triangles.as_flattened())?)
}
