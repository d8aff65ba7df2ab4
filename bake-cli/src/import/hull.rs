//! Convex hulls, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! The points are snapped to a fine lattice, on which it is exact to ask which side of a face a point is on. So the many
//! coplanar points of a level need no tolerance, and the hull is always closed.

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

/// The lattice's steps along the longest side. The cross product of two edges then fits 64 bits.
const STEPS: f64 = (1 << 30) as f64;

struct Face {
    corners: [usize; 3],
    /// The points above this face that no other has claimed.
    outside: Vec<usize>,
    is_on_hull: bool,
}

struct Hull {
    points: Vec<I64Vec3>,
    faces: Vec<Face>,
    /// The face that has each directed edge.
    edges: FxHashMap<[usize; 2], usize>,
}

/// Triangles that face outward. Points in one plane give a sheet, and points on one line give nothing.
pub fn convex_hull(points: &[DVec3]) -> Vec<[DVec3; 3]> {
    let mut hull = Hull { points: snapped(points), faces: Vec::new(), edges: FxHashMap::default() };
    let Some([a, b, c, d]) = hull.first_tetrahedron() else { return Vec::new() };
    hull.add_faces(&[[a, c, b], [a, b, d], [b, c, d], [c, a, d]], (0..points.len()).collect());
    // New faces are appended, and only they are given points.
    let mut next = 0;
    while let Some(face) = hull.faces.get(next) {
        let farthest = face.outside.iter().copied().max_by_key(|&point| hull.height(face.corners, point));
        if let Some(apex) = farthest {
            hull.grow_to(apex, next);
        }
        next += 1;
    }
    let faces = hull.faces.iter().filter(|face| face.is_on_hull);
    let real = faces.filter(|face| face.corners.iter().all(|&corner| corner < points.len()));
    real.map(|face| face.corners.map(|corner| points[corner])).collect()
}

fn snapped(points: &[DVec3]) -> Vec<I64Vec3> {
    let least = points.iter().copied().fold(DVec3::INFINITY, DVec3::min);
    let side = points.iter().map(|&point| (point - least).max_element()).fold(f64::MIN_POSITIVE, f64::max);
    points.iter().map(|&point| ((point - least) / side * STEPS).round().as_i64vec3()).collect()
}

fn wide_dot(a: I64Vec3, b: I64Vec3) -> i128 {
    (0..3).map(|axis| i128::from(a[axis]) * i128::from(b[axis])).sum()
}

impl Hull {
    fn normal(&self, corners: [usize; 3]) -> I64Vec3 {
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        (b - a).cross(c - a)
    }

    /// Above zero if the point is in front of the face.
    fn height(&self, corners: [usize; 3], point: usize) -> i128 {
        wide_dot(self.normal(corners), self.points[point] - self.points[corners[0]])
    }

    /// The last corner is in front of the first three.
    fn first_tetrahedron(&mut self) -> Option<[usize; 4]> {
        let all = 0..self.points.len();
        let a = all.clone().min_by_key(|&point| self.points[point].to_array())?;
        let b = all.clone().max_by_key(|&point| self.points[point].distance_squared(self.points[a]))?;
        let c = all.clone().max_by_key(|&point| self.normal([a, b, point]).abs().max_element())?;
        let normal = self.normal([a, b, c]);
        if normal == I64Vec3::ZERO {
            return None;
        }
        let mut d = all.max_by_key(|&point| self.height([a, b, c], point).abs())?;
        if self.height([a, b, c], d) == 0 {
            // A sheet is the base of a pyramid, whose made-up tip is taken away in the end.
            d = self.points.len();
            self.points.push(self.points[a] + normal.signum());
        }
        Some(if self.height([a, b, c], d) > 0 { [a, b, c, d] } else { [a, c, b, d] })
    }

    fn add_faces(&mut self, faces: &[[usize; 3]], mut unclaimed: Vec<usize>) {
        for &corners in faces {
            let outside = unclaimed.extract_if(.., |point| self.height(corners, *point) > 0).collect();
            self.edges.extend(edges_of(corners).map(|edge| (edge, self.faces.len())));
            self.faces.push(Face { corners, outside, is_on_hull: true });
        }
    }

    /// Replaces the faces that `apex` sees, of which `first` is one, with a cone from their rim.
    fn grow_to(&mut self, apex: usize, first: usize) {
        let (mut cone, mut unclaimed, mut seen) = (Vec::new(), Vec::new(), vec![first]);
        self.faces[first].is_on_hull = false;
        while let Some(face) = seen.pop() {
            unclaimed.extend(std::mem::take(&mut self.faces[face].outside));
            for [from, to] in edges_of(self.faces[face].corners) {
                let neighbour = self.edges[&[to, from]];
                if !self.faces[neighbour].is_on_hull {
                    continue;
                }
                if self.height(self.faces[neighbour].corners, apex) > 0 {
                    self.faces[neighbour].is_on_hull = false;
                    seen.push(neighbour);
                } else {
                    cone.push([from, to, apex]);
                }
            }
        }
        self.add_faces(&cone, unclaimed);
    }
}

fn edges_of([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
