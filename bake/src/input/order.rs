//! Puts triangles in an order that depends on nothing but where they are.
//!
//! Exporters split a mesh by material and list children as they please, and neither may change a baked map.
//! The order follows a Morton curve through the triangles' centres, which also keeps neighbours close in
//! memory. Triangles at the same point of the curve are ordered by their coordinates.

use std::cmp::Ordering;
use std::collections::TryReserveError;

use glam::Vec3;

use super::geometry::{Corners, Triangle, bounds_of};
use crate::work::{Cancelled, Tasks, threads};

/// A sort key is a Morton code, then the triangle's index in this many bits.
const INDEX_BITS: u32 = 28;
const BITS_PER_AXIS: u32 = (u64::BITS - INDEX_BITS) / 3;
const LAST_STEP: u32 = (1 << BITS_PER_AXIS) - 1;
pub const MAX_TRIANGLES: usize = 1 << INDEX_BITS;

/// Up to this many triangles are sorted by their coordinates alone.
const FEW: usize = 256;
pub const TRIANGLES_PER_TASK: usize = 8192;

/// A sorted copy of at most 2²⁸ triangles. Under a memory cap this is an error, not an abort.
pub fn sort_triangles(triangles: &[Triangle]) -> Result<Vec<Triangle>, TryReserveError> {
    if triangles.len() <= FEW {
        let mut sorted = triangles.to_vec();
        sorted.sort_unstable_by(compare_coordinates);
        return Ok(sorted);
    }
    let curve = Curve::through(bounds_of(triangles).unwrap_or_default());
    let mut keys =
        filled(triangles.len(), |index| curve.code(&triangles[index]) << INDEX_BITS | index as u64)?;
    threads::sort_unstable_by_key(&mut keys, |&key| key);
    let triangle_of = |key: &u64| &triangles[(key & ((1 << INDEX_BITS) - 1)) as usize];
    let is_tie = |a: &u64, b: &u64| a >> INDEX_BITS == b >> INDEX_BITS;
    threads::for_each_chunk(&mut keys, is_tie, |tied| {
        tied.sort_unstable_by(|a, b| compare_coordinates(triangle_of(a), triangle_of(b)));
    });
    filled(triangles.len(), |index| *triangle_of(&keys[index]))
}

/// Whether sorting would change nothing. `corners` are those of the box around the triangles.
pub fn is_sorted(triangles: &[Triangle], corners: Corners, tasks: &Tasks) -> Result<bool, Cancelled> {
    if triangles.len() <= FEW {
        return Ok(triangles.is_sorted_by(|a, b| compare_coordinates(a, b).is_le()));
    }
    let curve = Curve::through(corners);
    let firsts: Vec<usize> = (0..triangles.len()).step_by(TRIANGLES_PER_TASK).collect();
    let verdicts = tasks.map(&firsts, |&first| {
        // Each run ends with the first triangle of the next.
        let run = triangles[first..].iter().take(TRIANGLES_PER_TASK + 1);
        run.map(|triangle| (curve.code(triangle), triangle))
            .is_sorted_by(|a, b| a.0.cmp(&b.0).then_with(|| compare_coordinates(a.1, b.1)).is_le())
    })?;
    Ok(!verdicts.contains(&false))
}

fn compare_coordinates(a: &Triangle, b: &Triangle) -> Ordering {
    let pairs = a.as_flattened().iter().zip(b.as_flattened());
    pairs.map(|(a, b)| a.total_cmp(b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// The item for each index below `count`.
fn filled<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    threads::extend(&mut items, count, TRIANGLES_PER_TASK, item);
    Ok(items)
}

/// A Morton curve through a cube.
struct Curve {
    min: Vec3,
    steps_per_metre: f32,
}

impl Curve {
    fn through(corners: Corners) -> Self {
        let [min, max] = corners.map(Vec3::from);
        Self { min, steps_per_metre: LAST_STEP as f32 / (max - min).max_element() }
    }

    /// How far along the curve a triangle's centre lies.
    #[inline]
    fn code(&self, &[a, b, c]: &Triangle) -> u64 {
        let centre = (Vec3::from(a) + Vec3::from(b) + Vec3::from(c)) * (1.0 / 3.0);
        let steps = ((centre - self.min) * self.steps_per_metre).to_array();
        let [x, y, z] = steps.map(|along| spread_bits((along as u32).min(LAST_STEP)));
        x << 2 | y << 1 | z
    }
}

/// Moves bit `n` of a 16-bit number to bit `3n`.
#[inline]
fn spread_bits(number: u32) -> u64 {
    const SHIFTS_AND_MASKS: [(u32, u64); 4] =
        [(16, 0x0000_ff00_00ff), (8, 0x00f0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)];
    SHIFTS_AND_MASKS.iter().fold(number.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
