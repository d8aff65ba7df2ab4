//! Splits triangles into *shells*: sets that share corners.

use navbake_core::sets::DisjointSets;
use rustc_hash::FxHashMap;

use crate::input::Triangle;

pub fn shells_of(triangles: &[Triangle]) -> Vec<Vec<Triangle>> {
    let mut sets = DisjointSets::new(triangles.len());
    let mut first_at = FxHashMap::default();
    for (index, triangle) in (0..).zip(triangles) {
        for corner in triangle {
            sets.join(index, *first_at.entry(corner.map(f32::to_bits)).or_insert(index));
        }
    }
    let (numbers, count) = sets.into_numbers();
    let mut shells = vec![Vec::new(); count];
    for (triangle, number) in triangles.iter().zip(numbers) {
        shells[number as usize].push(*triangle);
    }
    shells
}
