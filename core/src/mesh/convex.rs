//! Cuts outlines into convex polygons.
//!
//! A polygon is convex once it has no reflex corner, and an outline around a hole always has some. So each
//! reflex corner is given a diagonal to a corner that it sees, until none is left. Short diagonals come
//! first, and above all those that leave less than a half turn on both of their sides.

use glam::IVec2;

use super::outline::{Beyond, Vertex, turn};

/// What the squared length of a diagonal is multiplied by if another must follow it at the same corner, and
/// if it settles the corner at its far end too.
const IF_NOT_ENOUGH: f32 = 6.0;
const IF_SETTLES_BOTH: f32 = 0.4;

/// A corner of a face, and the edge from there to the next.
#[derive(Clone, Copy)]
struct Corner {
    vertex: Vertex,
    previous: usize,
    next: usize,
    /// For a diagonal, the same edge in the face on its other side.
    twin: Option<usize>,
}

pub struct Edge {
    pub from: Vertex,
    pub to: Vertex,
    /// For a diagonal, the number of the face on its other side.
    pub across: Option<u32>,
}

pub struct Partition {
    corners: Vec<Corner>,
    /// The first corner of each face, and the face of each corner.
    firsts: Vec<usize>,
    faces: Vec<Option<u32>>,
}

impl Partition {
    pub fn of(outlines: &[Vec<Vertex>]) -> Self {
        let mut corners = Vec::new();
        for outline in outlines {
            let (first, count) = (corners.len(), outline.len());
            for (index, &vertex) in outline.iter().enumerate() {
                let [previous, next] = [index + count - 1, index + 1].map(|index| first + index % count);
                corners.push(Corner { vertex, previous, next, twin: None });
            }
        }
        let mut partition = Self { corners, firsts: Vec::new(), faces: Vec::new() };
        let (mut corner, mut candidates) = (0, Vec::new());
        while corner < partition.corners.len() {
            let diagonal =
                partition.is_reflex(corner).then(|| partition.best_diagonal(corner, &mut candidates));
            match diagonal.flatten() {
                Some(other) => partition.connect(corner, other),
                None => corner += 1,
            }
        }
        partition.number_faces();
        partition
    }

    /// The edges of each face, with the face on their left.
    pub fn faces(&self) -> impl Iterator<Item = impl Iterator<Item = Edge>> {
        self.firsts.iter().map(|&first| {
            self.around(first).map(|corner| {
                let Corner { vertex, next, twin, .. } = self.corners[corner];
                Edge {
                    from: vertex,
                    to: self.corners[next].vertex,
                    across: twin.and_then(|twin| self.faces[twin]),
                }
            })
        })
    }

    fn around(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |&corner| {
            Some(self.corners[corner].next).filter(|&next| next != first)
        })
    }

    fn number_faces(&mut self) {
        let mut faces = vec![None; self.corners.len()];
        for first in 0..self.corners.len() {
            // A reflex corner always sees another. Were one left even so, its face must not be walked across.
            debug_assert!(!self.is_reflex(first));
            if faces[first].is_none() && !self.around(first).any(|corner| self.is_reflex(corner)) {
                for corner in self.around(first) {
                    faces[corner] = Some(self.firsts.len() as u32);
                }
                self.firsts.push(first);
            }
        }
        self.faces = faces;
    }

    /// The corner before it, itself and the one after.
    #[inline]
    fn wedge(&self, corner: usize) -> [IVec2; 3] {
        let Corner { vertex, previous, next, .. } = &self.corners[corner];
        [self.corners[*previous].vertex.at, vertex.at, self.corners[*next].vertex.at]
    }

    fn is_reflex(&self, corner: usize) -> bool {
        let [before, at, after] = self.wedge(corner);
        turn(before, at, after) < 0
    }

    /// `candidates` is only memory.
    fn best_diagonal(&self, corner: usize, candidates: &mut Vec<(f32, usize)>) -> Option<usize> {
        let [before, at, after] = self.wedge(corner);
        candidates.clear();
        for (other, theirs) in self.corners.iter().enumerate() {
            let target = theirs.vertex.at;
            let sides = [turn(before, at, target), turn(at, after, target)];
            if sides[0] <= 0 && sides[1] <= 0 {
                continue;
            }
            let [their_before, _, their_after] = self.wedge(other);
            let their_sides = [turn(their_before, target, at), turn(target, their_after, at)];
            let is_reflex = turn(their_before, target, their_after) < 0;
            let faces_us = if is_reflex {
                their_sides[0] > 0 || their_sides[1] > 0
            } else {
                their_sides[0] > 0 && their_sides[1] > 0
            };
            if faces_us {
                let mut cost = (target - at).as_vec2().length_squared();
                if sides[0] < 0 || sides[1] < 0 {
                    cost *= IF_NOT_ENOUGH;
                }
                if is_reflex && their_sides[0] >= 0 && their_sides[1] >= 0 {
                    cost *= IF_SETTLES_BOTH;
                }
                candidates.push((cost, other));
            }
        }
        // The first is mostly in sight, so sorting them all would not pay.
        while let Some(best) = (0..candidates.len()).min_by_key(|&index| candidates[index].0.to_bits()) {
            let (_, other) = candidates.swap_remove(best);
            let Some([from, to]) = self.edge_across(at, self.corners[other].vertex.at) else {
                return Some(other);
            };
            // That edge hides many of the rest too.
            candidates.retain(|&(_, other)| !crosses([at, self.corners[other].vertex.at], [from, to]));
        }
        None
    }

    /// An edge that a diagonal would cross or touch, other than at its own ends.
    fn edge_across(&self, from: IVec2, to: IVec2) -> Option<[IVec2; 2]> {
        let (min, max) = (from.min(to), from.max(to));
        let mut edges =
            self.corners.iter().map(|corner| [corner.vertex.at, self.corners[corner.next].vertex.at]);
        edges.find(|&[a, b]| (a.max(b).cmpge(min) & a.min(b).cmple(max)).all() && crosses([from, to], [a, b]))
    }

    /// Splits a face, or joins two of its outlines. Both corners get a second copy.
    fn connect(&mut self, a: usize, b: usize) {
        let (copy_a, copy_b) = (self.corners.len(), self.corners.len() + 1);
        let [old_a, old_b] = [self.corners[a], self.corners[b]];
        // Each corner now starts one side of the diagonal, and its copy takes over the edge that it had.
        for (old, copy, other) in [(old_a, copy_a, b), (old_b, copy_b, a)] {
            self.corners.push(Corner { previous: other, ..old });
            self.corners[old.next].previous = copy;
        }
        for (old, copy) in [(old_a, copy_a), (old_b, copy_b)] {
            if let Some(twin) = old.twin {
                self.corners[twin].twin = Some(copy);
            }
        }
        for (corner, next, twin) in [(a, copy_b, b), (b, copy_a, a)] {
            let corner = &mut self.corners[corner];
            corner.next = next;
            corner.twin = Some(twin);
            corner.vertex.beyond = Beyond::Wall;
        }
    }
}

/// Whether an edge passes through a diagonal, or starts on it between its ends.
#[inline]
fn crosses([from, to]: [IVec2; 2], [a, b]: [IVec2; 2]) -> bool {
    let (side_a, side_b) = (turn(from, to, a), turn(from, to, b));
    if side_a == 0 {
        return (a - from).as_dvec2().dot((to - a).as_dvec2()) > 0.0;
    }
    side_a.signum() * side_b.signum() < 0 && turn(a, b, from).signum() * turn(a, b, to).signum() < 0
}
