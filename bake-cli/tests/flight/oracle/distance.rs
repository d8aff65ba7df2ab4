//! Distances from a segment. The distance to a convex shape is convex along it, so thirds find the least.

use glam::DVec3;

pub fn segment_to_triangle(from: DVec3, to: DVec3, triangle: [DVec3; 3]) -> f64 {
    least_along(from, to, |point| point_to_triangle(point, triangle))
}

pub fn segment_to_box(from: DVec3, to: DVec3, min: DVec3, max: DVec3) -> f64 {
    least_along(from, to, |point| point.distance(point.clamp(min, max)))
}

pub fn point_to_segment(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let along = to - from;
    let fraction = if from == to { 0.0 } else { (point - from).dot(along) / along.length_squared() };
    point.distance(from + along * fraction.clamp(0.0, 1.0))
}

/// The least distance to any of the triangles, or `limit` if that is less.
pub fn segment_to_triangles(from: DVec3, to: DVec3, triangles: &[[DVec3; 3]], limit: f64) -> f64 {
    let is_near = |&&[a, b, c]: &&[DVec3; 3]| {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        point_to_segment(min.midpoint(max), from, to) <= min.distance(max) / 2.0 + limit
    };
    let distances = triangles.iter().filter(is_near).map(|&near| segment_to_triangle(from, to, near));
    distances.fold(limit, f64::min)
}

fn point_to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    edges.iter().map(|&(from, to)| point_to_segment(point, from, to)).fold(f64::INFINITY, f64::min)
}

fn least_along(from: DVec3, to: DVec3, distance: impl Fn(DVec3) -> f64) -> f64 {
    let (mut low, mut high) = (from, to);
    for _ in 0..70 {
        let (near, far) = (low.lerp(high, 1.0 / 3.0), low.lerp(high, 2.0 / 3.0));
        (low, high) = if distance(near) < distance(far) { (low, far) } else { (near, high) };
    }
    distance(low)
}
