//! Coloured triangle meshes and the shapes they are made of.

use glam::Vec3;

use crate::angle::sin_cos;
use crate::bounds::{Bounds, Point};
use crate::palette::{self, Colour};

/// Three corners, anticlockwise seen from outside.
pub type Triangle = [Point; 3];

/// Triangles in a node's own space. Nodes given the same `Arc<Mesh>` share it in the file.
///
/// Collecting an iterator of meshes joins them.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub(crate) primitives: Vec<Primitive>,
}

/// The triangles of one colour. Never empty.
#[derive(Debug, Clone)]
pub(crate) struct Primitive {
    pub colour: Colour,
    pub positions: Vec<Point>,
    pub corners: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh of separate triangles.
    pub fn from_triangles(triangles: &[Triangle]) -> Self {
        let corners = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
        Self::indexed(triangles.as_flattened().to_vec(), corners)
    }

    /// A mesh whose triangles are indices into `positions`.
    ///
    /// # Panics
    /// If an index is out of range.
    pub fn indexed(positions: Vec<Point>, corners: Vec<[u32; 3]>) -> Self {
        let in_range = |&index: &u32| (index as usize) < positions.len();
        assert!(corners.as_flattened().iter().all(in_range), "a corner's index is out of range");
        if corners.is_empty() {
            return Self::default();
        }
        Self { primitives: vec![Primitive { colour: palette::STONE, positions, corners }] }
    }

    /// A flat convex polygon, with no thickness.
    pub fn polygon(outline: &[Point]) -> Self {
        Self::indexed(outline.to_vec(), (2..outline.len() as u32).map(|n| [0, n - 1, n]).collect())
    }

    /// A closed axis-aligned box of 12 triangles.
    pub fn cuboid(min: Point, max: Point) -> Self {
        let ([x0, y0, z0], [x1, y1, z1]) = (min, max);
        let ring = |y| [[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]];
        Self::loft([ring(y0), ring(y1)].concat(), 4)
    }

    /// The closed solid swept by moving a convex outline of three or more corners along `sweep`.
    pub fn prism(outline: &[Point], sweep: Point) -> Self {
        let sweep = Vec3::from(sweep);
        let mut base: Vec<Vec3> = outline.iter().copied().map(Vec3::from).collect();
        if (base[1] - base[0]).cross(base[2] - base[0]).dot(sweep) < 0.0 {
            base.reverse();
        }
        let top = base.iter().map(|&corner| corner + sweep);
        Self::loft(base.iter().copied().chain(top).map(Point::from).collect(), outline.len() as u32)
    }

    /// A closed solid around the Y axis, from a profile of `[radius, height]` pairs, lowest first.
    pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Self {
        let ring = |&[radius, y]: &[f32; 2]| {
            (0..sides).map(move |side| {
                let (sin, cos) = sin_cos(360.0 * side as f32 / sides as f32);
                [radius * sin, y, radius * cos]
            })
        };
        Self::loft(profile.iter().flat_map(ring).collect(), sides)
    }

    /// Joins consecutive rings of `sides` points and caps both ends.
    fn loft(rings: Vec<Point>, sides: u32) -> Self {
        let last_ring = rings.len() as u32 - sides;
        let mut corners = Vec::new();
        for here in 0..last_ring {
            let next = here - here % sides + (here + 1) % sides;
            corners.extend([[here, next, next + sides], [here, next + sides, here + sides]]);
        }
        for n in 2..sides {
            corners.extend([[0, n, n - 1], [last_ring, last_ring + n - 1, last_ring + n]]);
        }
        Self::indexed(rings, corners)
    }

    /// The whole mesh in one colour.
    #[must_use]
    pub fn coloured(self, colour: Colour) -> Self {
        let primitives = self.primitives.into_iter().map(|part| Primitive { colour, ..part }).collect();
        Self::default().and(Self { primitives })
    }

    /// Both meshes as one. Each keeps its colours.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        for added in other.primitives {
            match self.primitives.iter_mut().find(|primitive| primitive.colour == added.colour) {
                Some(primitive) => primitive.append(added),
                None => self.primitives.push(added),
            }
        }
        self
    }

    /// Every triangle, in the mesh's own space.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.primitives.iter().flat_map(|primitive| {
            primitive.corners.iter().map(|corners| corners.map(|index| primitive.positions[index as usize]))
        })
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.corners.len()).sum()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles().flatten())
    }
}

impl Bounds {
    pub fn mesh(self) -> Mesh {
        Mesh::cuboid(self.min, self.max)
    }

    /// What is left after cutting out the holes, as closed boxes.
    pub fn pierced(self, holes: &[Self]) -> Mesh {
        let mut pieces = vec![self];
        for &hole in holes {
            pieces = pieces.into_iter().flat_map(|piece| piece.without(hole)).collect();
        }
        pieces.into_iter().map(Self::mesh).collect()
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<I: IntoIterator<Item = Mesh>>(meshes: I) -> Self {
        meshes.into_iter().fold(Self::default(), Self::and)
    }
}

impl Primitive {
    fn append(&mut self, other: Self) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.corners.extend(other.corners.iter().map(|corners| corners.map(|index| first + index)));
    }
}
