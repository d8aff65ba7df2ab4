//! The triangles of a physics shape. Those of a round one enclose it, so a path that clears them clears the shape.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use super::hull::convex_hull;

/// How far, in metres, the corners of a round shape should stand out from it at most.
const TOLERANCE: f64 = 0.01;
/// With these, the corners stand out by a quarter of a percent of the radius.
const MOST_SIDES: usize = 64;

/// Centred on its node's origin, and upright along its Y axis. Pairs of radii are the bottom's and the top's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Box {
        size: DVec3,
    },
    /// `height` is between the centres of the caps, so a sphere has none.
    Capsule {
        height: f64,
        radii: [f64; 2],
    },
    Cylinder {
        height: f64,
        radii: [f64; 2],
    },
    /// Its size along X and Z, where it has an end.
    Plane {
        size: [Option<f64>; 2],
    },
}

impl Shape {
    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Plane { size } if size.contains(&None))
    }

    /// No fewer than [`Self::triangles`] gives.
    pub fn most_triangles(&self, to_world: DAffine3) -> u64 {
        match *self {
            Self::Box { .. } | Self::Plane { .. } => 12,
            Self::Capsule { radii, .. } => 2 * sides(radii, to_world).pow(2) as u64,
            Self::Cylinder { radii, .. } => 4 * sides(radii, to_world) as u64,
        }
    }

    /// In the node's space. An endless plane reaches as far as the box `level`, which is in the world.
    pub fn triangles(&self, to_world: DAffine3, level: [DVec3; 2]) -> Vec<[DVec3; 3]> {
        match *self {
            Self::Box { size } => convex_hull(&corners_of([-size / 2.0, size / 2.0])),
            Self::Capsule { height, radii } => {
                let sides = sides(radii, to_world);
                let caps = ends(height, radii).into_iter().flat_map(|(y, radius)| ball(y, radius, sides));
                convex_hull(&caps.collect::<Vec<_>>())
            }
            Self::Cylinder { height, radii } => {
                let sides = sides(radii, to_world);
                let rims = ends(height, radii).into_iter().flat_map(|(y, radius)| ring(y, radius, sides));
                convex_hull(&rims.collect::<Vec<_>>())
            }
            Self::Plane { size } => plane(size, to_world, level),
        }
    }
}

fn corners_of(corners: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|bits| {
        DVec3::new(corners[bits & 1].x, corners[bits >> 1 & 1].y, corners[bits >> 2].z)
    })
}

fn ends(height: f64, [bottom, top]: [f64; 2]) -> [(f64, f64); 2] {
    [(-height / 2.0, bottom), (height / 2.0, top)]
}

/// A multiple of four, so that the shape has its true size along each axis.
fn sides([bottom, top]: [f64; 2], to_world: DAffine3) -> usize {
    let scale = (0..3).map(|axis| to_world.matrix3.col(axis).length()).fold(0.0, f64::max);
    // The corners of a ball stand out by about a quarter of its radius times the square of this angle.
    let angle = (4.0 * TOLERANCE / (bottom.max(top) * scale)).sqrt();
    ((TAU / angle).ceil() as usize).clamp(12, MOST_SIDES).next_multiple_of(4)
}

/// The corners of a regular polygon whose sides touch a circle.
fn polygon(radius: f64, sides: usize) -> impl Iterator<Item = (f64, f64)> {
    let step = TAU / sides as f64;
    let to_corner = radius / libm::cos(step / 2.0);
    (0..sides).map(move |corner| {
        let (sin, cos) = libm::sincos((corner as f64 + 0.5) * step);
        (to_corner * cos, to_corner * sin)
    })
}

fn ring(y: f64, radius: f64, sides: usize) -> impl Iterator<Item = DVec3> {
    polygon(radius, sides).map(move |(x, z)| DVec3::new(x, y, z))
}

fn ball(y: f64, radius: f64, sides: usize) -> impl Iterator<Item = DVec3> {
    polygon(radius, sides).filter(|&(out, _)| out >= 0.0).flat_map(move |(out, up)| ring(y + up, out, sides))
}

fn plane([along_x, along_z]: [Option<f64>; 2], to_world: DAffine3, level: [DVec3; 2]) -> Vec<[DVec3; 3]> {
    let to_node = to_world.inverse();
    let level = corners_of(level).map(|corner| to_node.transform_point3(corner));
    let range = |size: Option<f64>, axis: usize| match size {
        Some(size) => [-size / 2.0, size / 2.0],
        None => [f64::min, f64::max]
            .map(|pick| level.iter().map(|corner| corner[axis]).fold(level[0][axis], pick)),
    };
    let ([left, right], [back, front]) = (range(along_x, 0), range(along_z, 2));
    let [a, b, c, d] =
        [(left, back), (left, front), (right, front), (right, back)].map(|(x, z)| DVec3::new(x, 0.0, z));
    vec![[a, b, c], [a, c, d]]
}
