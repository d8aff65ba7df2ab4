//! Cuts a block's voxels into boxes greedily, large ones first.
//!
//! A *seed* is a cube of set voxels whose corner is a multiple of its side. Each seed is grown along x, then
//! z, then y as far as the voxels are set, and the box is cleared. Seeds of side 16 go first, then 8, 4, 2
//! and 1. Starting from any voxel would let a sliver along a rough wall slice up the open space beside it.
//!
//! ```text
//!   . # # # # .        . A A A A .
//!   # # # # # #   ->   b A A A A c      A  grown from a seed of side 2
//!   . . # . . .        . . d . . .      b, c, d  from seeds of side 1
//! ```

use bytemuck::cast;
use glam::IVec3;
use wide::{i8x16, i16x8, u32x8};

use crate::cpu::vectorized;
use crate::grid::{Rows, Span, bit_run, set_bits, spread_over};

/// Empties `rows`, passing on boxes that cover exactly the voxels that were set.
#[inline(never)]
pub fn cut(rows: &mut Rows, boxes: &mut Vec<Span>) {
    vectorized(
        #[inline(always)]
        || {
            cut_from_seeds::<16>(rows, boxes);
            cut_from_seeds::<8>(rows, boxes);
            cut_from_seeds::<4>(rows, boxes);
            cut_from_seeds::<2>(rows, boxes);
            cut_from_seeds::<1>(rows, boxes);
        },
    );
}

/// Grows a box from each aligned cube of this side that is still whole.
#[inline(always)]
fn cut_from_seeds<const SIDE: usize>(rows: &mut Rows, boxes: &mut Vec<Span>) {
    if SIDE < 8 && rows.is_empty() {
        return;
    }
    for z in (0..32).step_by(SIDE) {
        // Taking a box makes no new seeds, so a y that can have none now needs no later look.
        let in_use = !rows_where(&common_rows(&rows.0[z..z + SIDE]), u32::MAX, 0);
        for y in set_bits(aligned_runs::<SIDE>(in_use).into()) {
            loop {
                let common = common_row::<SIDE>(&rows.0[z..z + SIDE], y);
                let seeds = aligned_runs::<SIDE>(common);
                if seeds == 0 {
                    break;
                }
                let xs = run_around(common, seeds.trailing_zeros() as usize);
                boxes.push(take_box::<SIDE>(rows, xs, y, z));
            }
        }
    }
}

/// The multiples of `SIDE` at which a run of that many set bits starts.
///
/// Runs are found by doubling: after `bits &= bits >> 1` a bit is set where a run of two starts, after a further
/// `bits &= bits >> 2` where a run of four does, and so on.
#[inline(always)]
fn aligned_runs<const SIDE: usize>(mut bits: u32) -> u32 {
    for doubling in 0..SIDE.ilog2() {
        bits &= bits >> (1 << doubling);
    }
    // A bit at each multiple of the side: 0x0101_0101 for 8.
    bits & (u32::MAX / bit_run(0, SIDE as u32))
}

/// Grows a seed that has been grown along x as far as it goes along z, then y, and clears the result.
#[inline(always)]
fn take_box<const SIDE: usize>(rows: &mut Rows, (x0, x1): (u32, u32), y: usize, z: usize) -> Span {
    let mask = bit_run(x0, x1);

    // Along z: the slices in which the seed's rows have that run.
    let (mut z0, mut z1) = (z, z + SIDE);
    while z1 < 32 && common_row::<SIDE>(&rows.0[z1..=z1], y) & mask == mask {
        z1 += 1;
    }
    while z0 > 0 && common_row::<SIDE>(&rows.0[z0 - 1..z0], y) & mask == mask {
        z0 -= 1;
    }

    // Along y: the rows that have it in all of those, and adjoin the seed.
    let (y0, y1) = run_around(rows_where(&common_rows(&rows.0[z0..z1]), mask, mask), y);

    let taken = spread_over(y0, y1, mask);
    for slice in &mut rows.0[z0..z1] {
        for y in 0..32 {
            slice[y] &= !taken[y];
        }
    }
    Span::new(IVec3::new(x0 as i32, y0 as i32, z0 as i32), IVec3::new(x1 as i32, y1 as i32, z1 as i32))
}

/// The AND of `SIDE` rows of some slices. `y` is a multiple of that.
#[inline(always)]
fn common_row<const SIDE: usize>(slices: &[[u32; 32]], y: usize) -> u32 {
    let mut common = [u32::MAX; SIDE];
    for slice in slices {
        for (common, row) in common.iter_mut().zip(&slice.as_chunks::<SIDE>().0[y % 32 / SIDE]) {
            *common &= row;
        }
    }
    common.iter().fold(u32::MAX, |all, row| all & row)
}

/// The AND of some slices.
#[inline(always)]
fn common_rows(slices: &[[u32; 32]]) -> [u32; 32] {
    let mut common = [u32::MAX; 32];
    for slice in slices {
        for y in 0..32 {
            common[y] &= slice[y];
        }
    }
    common
}

/// A bit for each row of the slice that is `wanted` within `mask`.
#[inline(always)]
fn rows_where(slice: &[u32; 32], mask: u32, wanted: u32) -> u32 {
    let mut found = [i16x8::ZERO; 4];
    for (found, &eight) in found.iter_mut().zip(slice.as_chunks::<8>().0) {
        let is_wanted = (u32x8::from(eight) & u32x8::splat(mask)).simd_eq(u32x8::splat(wanted));
        *found = i16x8::from_i32x8_saturate(cast(is_wanted));
    }
    let low = i8x16::from_i16x16_saturate(cast([found[0], found[1]]));
    let high = i8x16::from_i16x16_saturate(cast([found[2], found[3]]));
    low.to_bitmask() | high.to_bitmask() << 16
}

/// The start and end of the run of set bits that includes `bit`.
#[inline(always)]
fn run_around(bits: u32, bit: usize) -> (u32, u32) {
    // Both counts include the bit itself.
    let downwards = (bits << (31 - bit)).leading_ones();
    let upwards = (bits >> bit).trailing_ones();
    (bit as u32 + 1 - downwards, bit as u32 + upwards)
}
