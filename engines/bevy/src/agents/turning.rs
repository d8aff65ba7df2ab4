//! The rotation of an agent that the plugin moves.

use bevy_math::{Quat, Vec3};

/// The turn about Y that takes one direction to another, as seen from above. `None` if either is vertical.
///
/// It uses the half-angle identities, since trigonometry for every agent would show in the tick.
#[inline]
pub(super) fn yaw_between(from: Vec3, to: Vec3) -> Option<Quat> {
    let cos = from.x * to.x + from.z * to.z;
    let sin = from.z * to.x - from.x * to.z;
    let length = (cos * cos + sin * sin).sqrt();
    if length < 1e-3 {
        return None;
    }
    // Each form loses its precision where the other has it.
    let (y, w) = if cos >= 0.0 { (sin, length + cos) } else { (length - cos, sin) };
    let scale = (y * y + w * w).sqrt().recip();
    Some(Quat::from_xyzw(0.0, y * scale, 0.0, w * scale))
}
