//! Whether a triangle or a segment meets a box, by cutting away all that lies outside it.

use glam::DVec3;

/// `corners` is a convex polygon, a segment or a point. Touching counts.
pub fn meets_box(corners: &[DVec3], min: DVec3, max: DVec3) -> bool {
    let mut rest = corners.to_vec();
    for axis in 0..3 {
        rest = cut(&rest, |point| point[axis] - min[axis]);
        rest = cut(&rest, |point| max[axis] - point[axis]);
    }
    !rest.is_empty()
}

/// The part of a polygon where `depth` is not negative.
fn cut(polygon: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (depth(a), depth(b));
        if here >= 0.0 {
            kept.push(a);
        }
        if (here < 0.0) != (there < 0.0) {
            kept.push(a + (b - a) * (here / (here - there)));
        }
    }
    kept
}
