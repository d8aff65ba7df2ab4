//! Finds the faces between boxes, plane by plane.
//!
//! Only the sides of boxes are visited, never single voxels, and faces merge across blocks.

use glam::IVec3;
use navbake_core::grid::Span;
use rayon::prelude::*;

use super::{Labelled, NOTHING};

/// A rectangle with a different label on each side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Face {
    /// The axis that it is square to. Its own axes, u and v, are the next two in turn.
    pub axis: u8,
    pub plane: i32,
    pub u: [i32; 2],
    pub v: [i32; 2],
    /// On the lesser and on the greater side.
    pub labels: [u32; 2],
}

impl Face {
    /// Anticlockwise, as seen from the greater side.
    pub fn corners(&self) -> [IVec3; 4] {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| {
            let mut corner = [self.plane, self.u[u], self.v[v]];
            corner.rotate_right(self.axis.into());
            corner.into()
        })
    }

    /// It has no thickness.
    pub fn span(&self) -> Span {
        let [min, _, max, _] = self.corners();
        Span::new(min, max)
    }

    pub fn area(&self) -> u64 {
        (self.u[1] - self.u[0]) as u64 * (self.v[1] - self.v[0]) as u64
    }
}

/// Every face, in order of axis, plane, v and u.
pub fn faces(boxes: &[Labelled]) -> Vec<Face> {
    let by_axis = (0..3).map(|axis| {
        let mut sides: Vec<Face> = boxes.iter().flat_map(|it| sides_of(it, axis)).collect();
        sides.par_sort_unstable_by_key(|side| (side.plane, side.v[0]));
        sides.par_chunk_by(|a, b| a.plane == b.plane).flat_map_iter(overlay).collect::<Vec<_>>()
    });
    by_axis.flatten().collect()
}

fn sides_of(&Labelled { span, label }: &Labelled, axis: usize) -> [Face; 2] {
    let [u, v] = [1, 2].map(|next| [span.min[(axis + next) % 3], span.max[(axis + next) % 3]]);
    [(span.min, [NOTHING, label]), (span.max, [label, NOTHING])].map(|(corner, labels)| Face {
        axis: axis as u8,
        plane: corner[axis],
        u,
        v,
        labels,
    })
}

/// Where a box's side starts or ends along u. Labels combine by XOR, so both ends are alike.
struct Edge {
    u: i32,
    last_row: i32,
    labels: [u32; 2],
}

/// Merges the sides in one plane into faces, with a sweep line along v.
///
/// The line stops only where a side starts or ends. At each stop the sides under it make *runs* along u.
/// A face grows for as long as each row has the very same run:
///
/// ```text
/// v ^  B B C C      A ends where its run widens
///   |  B B C C
///   |  A
///   +---------> u
/// ```
fn overlay(mut sides: &[Face]) -> Vec<Face> {
    let first = sides[0];
    let mut edges = Vec::<Edge>::new();
    let mut runs = Vec::new();
    let mut growing = Vec::new();
    let mut done = Vec::new();
    let mut next_row = Some(first.v[0]);
    while let Some(row) = next_row {
        let (starting, later) = sides.split_at(sides.partition_point(|side| side.v[0] == row));
        sides = later;
        edges.retain(|edge| edge.last_row > row);
        edges.extend(
            starting
                .iter()
                .flat_map(|side| side.u.map(|u| Edge { u, last_row: side.v[1], labels: side.labels })),
        );
        edges.sort_by_key(|edge| edge.u);
        find_runs(&edges, Face { v: [row, row], ..first }, &mut runs);
        for face in growing.drain(..) {
            let Face { u, v, labels, .. } = face;
            match runs.binary_search_by_key(&u[0], |run| run.u[0]) {
                Ok(index) if (runs[index].u, runs[index].labels) == (u, labels) => runs[index].v = v,
                _ => done.push(Face { v: [v[0], row], ..face }),
            }
        }
        std::mem::swap(&mut growing, &mut runs);
        next_row = edges.iter().map(|edge| edge.last_row).chain(sides.first().map(|side| side.v[0])).min();
    }
    done.sort_unstable_by_key(|face| (face.v[0], face.u[0]));
    done
}

/// The longest stretches of one row where the two labels differ.
fn find_runs(edges: &[Edge], row: Face, runs: &mut Vec<Face>) {
    let mut start = 0;
    let mut labels = [NOTHING; 2];
    for here in edges.chunk_by(|a, b| a.u == b.u) {
        let next = here.iter().fold(labels, |[a, b], edge| [a ^ edge.labels[0], b ^ edge.labels[1]]);
        if next != labels {
            if labels[0] != labels[1] {
                runs.push(Face { u: [start, here[0].u], labels, ..row });
            }
            start = here[0].u;
            labels = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn boxes_of_one_label_merge_into_six_faces() {
        let cubes = Span::new(IVec3::splat(-2), IVec3::splat(3)).points();
        let boxes: Vec<_> = cubes.map(|cube| Labelled { span: Span::unit(cube), label: 7 }).collect();
        assert_eq!(faces(&boxes).iter().map(Face::area).collect::<Vec<_>>(), [25; 6]);
    }

    #[test]
    fn faces_cover_each_change_of_label_once() {
        let (mut random, grid) = (fastrand::Rng::with_seed(1), Span::new(IVec3::ZERO, IVec3::splat(9)));
        let labels: BTreeMap<_, _> = grid.points().map(|cube| (cube.to_array(), random.u32(..3))).collect();
        let label = |cube: IVec3| labels.get(&cube.to_array()).copied().unwrap_or(NOTHING);
        let boxes = grid.points().map(|cube| Labelled { span: Span::unit(cube), label: label(cube) });
        let mut found = Vec::new();
        for face in faces(&boxes.filter(|it| it.label != NOTHING).collect::<Vec<_>>()) {
            let behind = Span::new(face.span().min, face.span().max + IVec3::AXES[usize::from(face.axis)]);
            found.extend(behind.points().map(|cube| (face.axis, cube.to_array(), face.labels)));
        }
        let sides = (0..3u8).flat_map(|axis| grid.grown(1).points().map(move |cube| (axis, cube)));
        let sides = sides.map(|(axis, cube)| {
            (axis, cube.to_array(), [label(cube - IVec3::AXES[usize::from(axis)]), label(cube)])
        });
        let mut expected: Vec<_> = sides.filter(|side| side.2[0] != side.2[1]).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }
}
