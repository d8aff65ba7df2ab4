//! The inside of closed meshes, by the parity of the faces that a ray along x has crossed.

use std::ops::Range;

use glam::{DVec2, DVec3, IVec3};
use navbake_formats::records::Triangle;
use rustc_hash::FxHashMap;

use super::rasterize::Corners;
use crate::grid::{BLOCK, BLOCK_SHIFT, Rows, bit_run};
use crate::sets::DisjointSets;

/// Sorts triangles into shells, joined by equal corners, and returns the runs of those that are closed.
///
/// Each shell is filled alone, so parts of one mesh may overlap and may face either way.
pub fn closed_shells(triangles: &mut [Triangle]) -> Vec<Range<usize>> {
    // Weld equal corners, by giving them one number.
    let mut numbers = FxHashMap::default();
    let mut number = |corner: [f32; 3]| {
        let next = numbers.len() as u32;
        // Adding zero makes -0 equal to 0.
        *numbers.entry(corner.map(|x| (x + 0.0).to_bits())).or_insert(next)
    };
    let corners: Vec<[u32; 3]> = triangles.iter().map(|triangle| triangle.map(&mut number)).collect();
    let mut shells = DisjointSets::new(numbers.len());
    let mut edges = Vec::with_capacity(3 * corners.len());
    for &[a, b, c] in &corners {
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            shells.join(from, to);
            edges.push((from.min(to), from.max(to)));
        }
    }
    // A shell is open if an odd number of triangles use one of its edges.
    edges.sort_unstable();
    let mut open = vec![false; numbers.len()];
    for uses in edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1) {
        open[shells.root(uses[0].0) as usize] = true;
    }
    let mut sorted: Vec<_> = corners.iter().map(|corners| shells.root(corners[0])).zip(0u32..).collect();
    sorted.sort_unstable();
    let given = triangles.to_vec();
    for (triangle, &(_, index)) in triangles.iter_mut().zip(&sorted) {
        *triangle = given[index as usize];
    }
    let mut closed = Vec::new();
    let mut start = 0;
    for shell in sorted.chunk_by(|a, b| a.0 == b.0) {
        let (root, _) = shell[0];
        if !open[root as usize] {
            closed.push(start..start + shell.len());
        }
        start += shell.len();
    }
    closed
}

/// Rays run a little off the centres of voxels, where no modelled edge is likely to lie.
const RAY_OFFSET: DVec2 = DVec2::new(0.500_137_291_7, 0.500_291_173_3);

/// Adds the voxels of `block` whose centres lie inside a closed shell: behind an odd number of its faces.
pub fn add_interior(shell: &[Corners], block: IVec3, rows: &mut Rows) {
    let origin = (block << BLOCK_SHIFT).as_dvec3();
    let mut inside = Rows::EMPTY;
    for triangle in shell {
        flip_behind(triangle.map(|corner| corner - origin), &mut inside);
    }
    *rows |= &inside;
}

/// Flips the voxels that lie beyond the triangle along x.
fn flip_behind([a, b, c]: Corners, rows: &mut Rows) {
    let flat = |corner: DVec3| DVec2::new(corner.y, corner.z) - RAY_OFFSET;
    let [p, q, r] = [a, b, c].map(flat);
    let last = DVec2::splat(f64::from(BLOCK - 1));
    let (min, max) = (p.min(q).min(r).max(DVec2::ZERO), p.max(q).max(r).min(last));
    if min.cmpgt(max).any() || a.x.min(b.x).min(c.x) > f64::from(BLOCK) {
        return;
    }
    for z in min.y as usize..=max.y as usize {
        for y in min.x as usize..=max.x as usize {
            let ray = DVec2::new(y as f64, z as f64);
            // Two triangles that share an edge get exactly opposite values for it, so no ray slips through.
            let [u, v, w] = [(q, r), (r, p), (p, q)].map(|(from, to)| (from - ray).perp_dot(to - ray));
            if (u > 0.0 && v > 0.0 && w > 0.0) || (u < 0.0 && v < 0.0 && w < 0.0) {
                // Those values are barycentric weights, which give the x at which the ray hits.
                let x = (u * a.x + v * b.x + w * c.x) / (u + v + w);
                rows.0[z][y] ^= bit_run(((x + 0.5) as u32).min(32), 32);
            }
        }
    }
}
