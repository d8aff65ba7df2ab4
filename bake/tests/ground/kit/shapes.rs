//! Parts, in a scene's own space.

use glam::{DQuat, DVec3};

use crate::oracle::{Part, Role};

/// A convex solid between two polygons whose corners match.
pub fn prism(bottom: &[DVec3], top: &[DVec3]) -> Part {
    let mut triangles = Vec::new();
    for this in 0..bottom.len() {
        let next = (this + 1) % bottom.len();
        triangles.push([bottom[this], bottom[next], top[next]]);
        triangles.push([bottom[this], top[next], top[this]]);
        if this > 0 && next > 0 {
            triangles.push([bottom[0], bottom[next], bottom[this]]);
            triangles.push([top[0], top[this], top[next]]);
        }
    }
    let centre = bottom.iter().chain(top).sum::<DVec3>() / (2 * bottom.len()) as f64;
    for [a, b, c] in &mut triangles {
        if (*b - *a).cross(*c - *a).dot(*a - centre) < 0.0 {
            std::mem::swap(b, c);
        }
    }
    Part { role: Role::Static, triangles }
}

pub fn turned_box(centre: DVec3, size: DVec3, rotation: DQuat) -> Part {
    let face = |y| {
        let corners = [[-0.5, y, -0.5], [-0.5, y, 0.5], [0.5, y, 0.5], [0.5, y, -0.5]];
        corners.map(|corner| centre + rotation * (DVec3::from(corner) * size))
    };
    prism(&face(-0.5), &face(0.5))
}

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Part {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    turned_box(min.midpoint(max), max - min, DQuat::IDENTITY)
}

/// A floor 0.2 m thick.
pub fn slab(x: [f64; 2], top: f64, z: [f64; 2]) -> Part {
    cuboid([x[0], top - 0.2, z[0]], [x[1], top, z[1]])
}

/// A mesh of `count` squares along x and z that faces up. `corner` places each vertex.
pub fn sheet(count: [usize; 2], mut corner: impl FnMut(usize, usize) -> DVec3) -> Part {
    let rows: Vec<Vec<_>> = (0..=count[0]).map(|x| (0..=count[1]).map(|z| corner(x, z)).collect()).collect();
    let mut triangles = Vec::new();
    for x in 0..count[0] {
        for z in 0..count[1] {
            triangles.push([rows[x][z], rows[x][z + 1], rows[x + 1][z + 1]]);
            triangles.push([rows[x][z], rows[x + 1][z + 1], rows[x + 1][z]]);
        }
    }
    Part { role: Role::Static, triangles }
}

/// Two triangles that rise along x.
pub fn quad(x: [f64; 2], y: [f64; 2], z: [f64; 2]) -> Part {
    sheet([1, 1], |along, across| DVec3::new(x[along], y[along], z[across]))
}

pub fn tagged(role: Role, part: Part) -> Part {
    Part { role, ..part }
}
