//! Turning at a limited rate.

use glam::Vec3;

use crate::crowd::avoidance::right_of;

/// One unit vector, turned towards another by at most `angle` radians.
#[inline]
pub fn turned(facing: Vec3, heading: Vec3, angle: f32) -> Vec3 {
    // The tangent of half the angle, by its series, gives a sine and a cosine with no trigonometry.
    let tangent = angle / 2.0 * (1.0 + angle * angle / 12.0);
    let scale = (1.0 + tangent * tangent).recip();
    let cosine = 2.0 * scale - 1.0;
    if facing.dot(heading) >= cosine || angle >= std::f32::consts::PI {
        return heading;
    }
    let aside = heading.reject_from_normalized(facing);
    let aside = if aside.length_squared() > f32::EPSILON { aside.normalize() } else { right_of(facing) };
    (facing * cosine + aside * (2.0 * tangent * scale)).normalize_or(heading)
}
