//! Axis-aligned boxes, from which walls and floors are cut.

use std::array;

/// A position or an offset in metres.
pub type Point = [f32; 3];

pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub const fn new(min: Point, max: Point) -> Self {
        Self { min, max }
    }

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let nothing = Self::new([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        // `f32::min` may return either zero when given both, which would change the bytes written.
        points.into_iter().fold(nothing, |Self { min, max }, point| Self {
            min: array::from_fn(|axis| if point[axis] < min[axis] { point[axis] } else { min[axis] }),
            max: array::from_fn(|axis| if point[axis] > max[axis] { point[axis] } else { max[axis] }),
        })
    }

    pub fn size(self) -> Point {
        array::from_fn(|axis| self.max[axis] - self.min[axis])
    }

    pub fn centre(self) -> Point {
        array::from_fn(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    /// The horizontal axes of a wall or an opening: along it, then through it.
    pub fn wall_axes(self) -> (usize, usize) {
        let size = self.size();
        if size[X] >= size[Z] { (X, Z) } else { (Z, X) }
    }

    /// The same box with another extent on one axis.
    pub fn spanning(mut self, axis: usize, from: f32, to: f32) -> Self {
        (self.min[axis], self.max[axis]) = (from, to);
        self
    }

    pub fn grown(self, axis: usize, margin: f32) -> Self {
        self.spanning(axis, self.min[axis] - margin, self.max[axis] + margin)
    }

    pub fn shifted(self, offset: Point) -> Self {
        let shift = |corner: Point| array::from_fn(|axis| corner[axis] + offset[axis]);
        Self::new(shift(self.min), shift(self.max))
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        (0..3).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    /// What is left after cutting out a hole.
    pub fn without(mut self, hole: Self) -> Vec<Self> {
        if !self.overlaps(hole) {
            return vec![self];
        }
        let mut pieces = Vec::new();
        for axis in [X, Z, Y] {
            if self.min[axis] < hole.min[axis] {
                pieces.push(self.spanning(axis, self.min[axis], hole.min[axis]));
                self.min[axis] = hole.min[axis];
            }
            if hole.max[axis] < self.max[axis] {
                pieces.push(self.spanning(axis, hole.max[axis], self.max[axis]));
                self.max[axis] = hole.max[axis];
            }
        }
        pieces
    }
}
