//! Rolling hills from value noise.

use crate::random::unit_interval;
use crate::{Mesh, palette};

/// The wavelength and the height of each layer of hills, in metres.
const OCTAVES: [(f32, f32); 3] = [(310.0, 36.0), (97.0, 12.0), (29.0, 2.0)];
const CELLS_PER_TILE: u32 = 48;

/// The height of the ground of [`open_world`](crate::open_world), between 0 and 50 m.
///
/// It does not depend on the world's size. The terrain's triangles stay within 2 cm of it.
pub fn ground_height(seed: u64, x: f32, z: f32) -> f32 {
    let layer = |(octave, (wavelength, height)): (u64, (f32, f32))| {
        height * value_noise(mix(mix(seed) ^ octave), x / wavelength, z / wavelength)
    };
    (0..).zip(OCTAVES).map(layer).sum()
}

/// One square of ground in world space. Neighbours compute their shared edge alike, so no seam opens.
pub fn tile(seed: u64, [column, row]: [u32; 2], side: f32) -> Mesh {
    const POINTS: u32 = CELLS_PER_TILE + 1;
    let coordinate =
        |tile: u32, point: u32| (tile * CELLS_PER_TILE + point) as f32 / CELLS_PER_TILE as f32 * side;
    let position = |n: u32| {
        let (x, z) = (coordinate(column, n % POINTS), coordinate(row, n / POINTS));
        [x, ground_height(seed, x, z), z]
    };
    let corners = (0..CELLS_PER_TILE * CELLS_PER_TILE)
        .map(|cell| cell / CELLS_PER_TILE * POINTS + cell % CELLS_PER_TILE)
        .flat_map(|n| [[n, n + POINTS, n + 1], [n + 1, n + POINTS, n + POINTS + 1]]);
    Mesh::indexed((0..POINTS * POINTS).map(position).collect(), corners.collect()).coloured(palette::GRASS)
}

fn value_noise(seed: u64, x: f32, z: f32) -> f32 {
    let (column, row) = (x.floor(), z.floor());
    let at = |column: f32, row: f32| unit_interval(mix(mix(seed ^ column as i64 as u64) ^ row as i64 as u64));
    let along_row = |row| blend(at(column, row), at(column + 1.0, row), x - column);
    blend(along_row(row), along_row(row + 1.0), z - row)
}

fn blend(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t * t * (3.0 - 2.0 * t)
}

/// One step of the SplitMix64 generator.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
