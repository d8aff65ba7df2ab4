//! Puts triangles in an order that depends on nothing but where they are.
//!
//! Exporters split a mesh by material and list children as they please, and neither may change a
//! baked map. The order follows a Morton curve, which also keeps neighbours close in memory.

use std::cmp::Ordering;

use glam::Vec3;
use rayon::prelude::*;

use super::{Problem, limits};
use crate::scene::{Triangle, bounds_of};

/// A sort key is a cell on the curve, then the triangle's index.
const INDEX_BITS: u32 = 28;
const BITS_PER_AXIS: u32 = (u64::BITS - INDEX_BITS) / 3;
const _: () = assert!(limits::TRIANGLES.most <= 1 << INDEX_BITS);

/// Up to this many triangles are sorted by their coordinates alone.
const FEW: usize = 256;
const TRIANGLES_PER_TASK: usize = 8192;

pub fn sort_triangles(mut triangles: Vec<Triangle>) -> Result<Vec<Triangle>, Problem> {
    if triangles.len() <= FEW {
        triangles.sort_unstable_by(compare_triangles);
        return Ok(triangles);
    }
    let triangle_of = |key: &u64| &triangles[(key & ((1 << INDEX_BITS) - 1)) as usize];
    let mut keys = sort_keys(&triangles)?;
    keys.par_sort_unstable();
    keys.par_chunk_by_mut(|a, b| a >> INDEX_BITS == b >> INDEX_BITS)
        .for_each(|cell| cell.sort_unstable_by(|a, b| compare_triangles(triangle_of(a), triangle_of(b))));
    let mut sorted = limits::reserve(triangles.len())?;
    sorted.par_extend(keys.par_iter().with_min_len(TRIANGLES_PER_TASK).map(triangle_of));
    Ok(sorted)
}

/// Orders lists of numbers as a dictionary orders words.
pub fn compare_numbers(a: &[f32], b: &[f32]) -> Ordering {
    let first_difference = a.iter().zip(b).map(|(a, b)| a.total_cmp(b)).find(|order| order.is_ne());
    first_difference.unwrap_or_else(|| a.len().cmp(&b.len()))
}

pub fn compare_meshes(a: &[Triangle], b: &[Triangle]) -> Ordering {
    compare_numbers(a.as_flattened().as_flattened(), b.as_flattened().as_flattened())
}

fn compare_triangles(a: &Triangle, b: &Triangle) -> Ordering {
    compare_numbers(a.as_flattened(), b.as_flattened())
}

fn sort_keys(triangles: &[Triangle]) -> Result<Vec<u64>, Problem> {
    let [min, max] = bounds_of(triangles).unwrap_or_default().map(Vec3::from);
    let last_cell = (1 << BITS_PER_AXIS) - 1;
    let cells_per_metre = last_cell as f32 / (max - min).max_element();
    let key_of = |(index, &[a, b, c]): (usize, &Triangle)| {
        let centre = (Vec3::from(a) + Vec3::from(b) + Vec3::from(c)) * (1.0 / 3.0);
        let cell = ((centre - min) * cells_per_metre).to_array();
        let [x, y, z] = cell.map(|along| spread_bits((along as u32).min(last_cell)));
        (x << 2 | y << 1 | z) << INDEX_BITS | index as u64
    };
    let mut keys = limits::reserve(triangles.len())?;
    keys.par_extend(triangles.par_iter().with_min_len(TRIANGLES_PER_TASK).enumerate().map(key_of));
    Ok(keys)
}

/// Moves bit `n` of a 16-bit number to bit `3n`.
fn spread_bits(number: u32) -> u64 {
    const STEPS: [(u32, u64); 4] =
        [(16, 0x0000_ff00_00ff), (8, 0x00f0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)];
    STEPS.iter().fold(number.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
