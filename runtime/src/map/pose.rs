//! A position with a rotation.

use glam::{DQuat, DVec3};

/// Where something stands and how it is turned. The default is the origin, with no rotation.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: [f32; 3],
    /// A quaternion `[x, y, z, w]`. It need not be of unit length.
    pub rotation: [f32; 4],
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
    }
}

/// A position, with no rotation.
impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Self { position, ..Self::default() }
    }
}

impl Pose {
    /// From a position in metres and a quaternion `[x, y, z, w]`.
    pub fn new(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position, rotation }
    }

    /// The position and the unit rotation. `None` if either is not finite, or the rotation is all zeros.
    pub(crate) fn parts(&self) -> Option<(DVec3, DQuat)> {
        let position = DVec3::from(self.position.map(f64::from));
        let rotation = DQuat::from_array(self.rotation.map(f64::from));
        let valid = position.is_finite() && rotation.is_finite() && rotation.length_squared() > 0.0;
        valid.then(|| (position, rotation.normalize()))
    }
}
