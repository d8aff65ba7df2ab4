//! The triangles of a `Shape3D`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use godot::prelude::*;
use quickhull::ConvexTriangleMesh;

use super::Triangle;
use super::meshes::face_triangles;
use crate::engine::property;

/// A round shape has this many sides, and a quarter as many rings in each cap.
const SIDES: u32 = 24;

/// `None` for what has no end or no volume: a world boundary, or a separation ray.
pub fn shape_triangles(shape: &Resource) -> Option<Vec<Triangle>> {
    let length = |name| property::<f32>(shape, name);
    Some(match shape.get_class().to_string().as_str() {
        "BoxShape3D" => {
            let size: Vector3 = property(shape, "size")?;
            let cuboid = Aabb::new(-size / 2.0, size);
            hull(&(0..8).map(|index| cuboid.get_corner(index)).collect::<Vec<_>>())
        }
        "SphereShape3D" => capsule(length("radius")?, 0.0),
        "CapsuleShape3D" => capsule(length("radius")?, length("height")? / 2.0 - length("radius")?),
        "CylinderShape3D" => {
            let (radius, top) = (length("radius")?, length("height")? / 2.0);
            hull(&ring(radius, top).chain(ring(radius, -top)).collect::<Vec<_>>())
        }
        "ConvexPolygonShape3D" => hull(property::<PackedVector3Array>(shape, "points")?.as_slice()),
        "ConcavePolygonShape3D" => face_triangles(property::<PackedVector3Array>(shape, "data")?.as_slice()),
        "HeightMapShape3D" => {
            let heights: PackedFloat32Array = property(shape, "map_data")?;
            height_map(heights.as_slice(), property::<u32>(shape, "map_width")?.max(1) as usize)
        }
        _ => return None,
    })
}

/// The corners of a polygon that encloses a level circle.
fn ring(radius: f32, height: f32) -> impl Iterator<Item = Vector3> {
    let radius = radius / (PI / SIDES as f32).cos();
    (0..SIDES).map(move |side| {
        let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
        Vector3::new(radius * cos, height, radius * sin)
    })
}

/// `cap_height` is that of the upper cap's centre.
fn capsule(radius: f32, cap_height: f32) -> Vec<Triangle> {
    let mut points = vec![Vector3::UP * (cap_height + radius), Vector3::DOWN * (cap_height + radius)];
    for step in 0..SIDES / 4 {
        let (sin, cos) = (FRAC_PI_2 * step as f32 / (SIDES / 4) as f32).sin_cos();
        let height = cap_height + radius * sin;
        points.extend(ring(radius * cos, height).chain(ring(radius * cos, -height)));
    }
    hull(&points)
}

fn hull(points: &[Vector3]) -> Vec<Triangle> {
    if !points.iter().all(|point| point.is_finite()) {
        return Vec::new();
    }
    let cloud: Vec<_> = points.iter().map(|point| point.to_array().into()).collect();
    match ConvexTriangleMesh::try_from_points(&cloud, None) {
        Ok(hull) if !hull.indices().is_empty() => {
            let corner = |index: u32| hull.vertices()[index as usize].to_array();
            hull.indices().iter().map(|triangle| triangle.map(corner)).collect()
        }
        _ => flat_hull(points),
    }
}

/// In a plane, the triangles from one point to every pair of the others cover the hull.
fn flat_hull(points: &[Vector3]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (index, second) in points.iter().enumerate().skip(1) {
        for third in &points[index + 1..] {
            triangles.push([points[0], *second, *third].map(|corner| corner.to_array()));
        }
    }
    triangles
}

/// The samples are a unit apart and centred on the origin. One that is not a number is a hole.
fn height_map(heights: &[f32], width: usize) -> Vec<Triangle> {
    let depth = heights.len() / width;
    let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
    let corner = |x: usize, z: usize| [centred(x, width), heights[z * width + x], centred(z, depth)];
    let mut triangles = Vec::new();
    for z in 1..depth {
        for x in 1..width {
            triangles.push([corner(x - 1, z - 1), corner(x - 1, z), corner(x, z - 1)]);
            triangles.push([corner(x, z - 1), corner(x - 1, z), corner(x, z)]);
        }
    }
    triangles.retain(|triangle| triangle.iter().all(|corner| corner[1].is_finite()));
    triangles
}

/// The part of an endless plane that lies over or under a box. A wall gives the part beside it.
pub fn plane_triangles(normal: Vector3, point: Vector3, bounds: Aabb) -> Vec<Triangle> {
    let axis = match normal.abs().max_axis() {
        Some(Vector3Axis::X) => Vector3::RIGHT,
        Some(Vector3Axis::Z) => Vector3::BACK,
        _ => Vector3::UP,
    };
    let onto_plane = |corner: Vector3| corner + axis * (normal.dot(point - corner) / normal.dot(axis));
    flat_hull(&(0..8).map(|index| onto_plane(bounds.get_corner(index))).collect::<Vec<_>>())
}
