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

use glam::IVec3;

use crate::cpu::vectorized;
use crate::grid::{Rows, Span, bit_run, spread_over};

/// Empties `rows`, passing on boxes that cover exactly the voxels that were set.
#[inline(never)]
pub fn cut(rows: &mut Rows, boxes: &mut Vec<Span>) {
    vectorized(
        #[inline(always)]
        || {
            // Hiding the side stops the loop from being unrolled into five copies of `take_box`.
            let mut side = std::hint::black_box(16);
            while side > 0 {
                cut_from_seeds(rows, side, boxes);
                side /= 2;
            }
        },
    );
}

/// Grows a box from each aligned cube of this side that is still whole.
#[inline(always)]
fn cut_from_seeds(rows: &mut Rows, side: usize, boxes: &mut Vec<Span>) {
    let (mut z, mut from_y) = (0, 0);
    while z < 32 {
        let seed = match side {
            16 => first_seed::<16>(rows, z, from_y),
            8 => first_seed::<8>(rows, z, from_y),
            4 => first_seed::<4>(rows, z, from_y),
            2 => first_seed::<2>(rows, z, from_y),
            _ => first_seed::<1>(rows, z, from_y),
        };
        match seed {
            Some((x, y)) => {
                boxes.push(take_box(rows, [x, y, z], side));
                // Taking a box makes no new seeds, so the rows before this one still have none.
                from_y = y;
            }
            None => {
                z += side;
                from_y = 0;
            }
        }
    }
}

/// The x and y of the first seed that starts in slice `z`, at `from_y` or later.
///
/// Runs of set bits are found by doubling: after `bits &= bits >> 1` a bit is set where a run of two starts,
/// after a further `bits &= bits >> 2` where a run of four does, and so on.
#[inline(always)]
fn first_seed<const SIDE: usize>(rows: &Rows, z: usize, from_y: usize) -> Option<(usize, usize)> {
    let mut runs = common_rows(&rows.0[z..z + SIDE]);
    if runs.iter().fold(0, |any, run| any | run) == 0 {
        return None;
    }
    // A bit at each multiple of the side: 0x0101_0101 for 8.
    let aligned = u32::MAX / bit_run(0, SIDE as u32);
    // Keep the aligned runs along x, and note the rows that have one.
    let mut usable = 0u32;
    for (y, run) in runs.iter_mut().enumerate() {
        for doubling in 0..SIDE.ilog2() {
            *run &= *run >> (1 << doubling);
        }
        *run &= aligned;
        usable |= u32::from(*run != 0) << y;
    }
    // A seed needs an aligned run of such rows along y, which all have their run at the same x.
    for doubling in 0..SIDE.ilog2() {
        usable &= usable >> (1 << doubling);
    }
    usable &= aligned & u32::MAX << from_y;
    while usable != 0 {
        let y = usable.trailing_zeros() as usize;
        let seeds = runs[y..y + SIDE].iter().fold(u32::MAX, |all, run| all & run);
        if seeds != 0 {
            return Some((seeds.trailing_zeros() as usize, y));
        }
        usable &= usable - 1;
    }
    None
}

/// Grows the seed as far as it goes along x, then z, then y, and clears the result.
#[inline(always)]
fn take_box(rows: &mut Rows, [x, y, z]: [usize; 3], side: usize) -> Span {
    let seed_rows = bit_run(y as u32, (y + side) as u32);

    // Along x: the run that all rows of the seed have. Filling the other rows leaves them out of the AND.
    let all = common_rows(&rows.0[z..z + side]);
    let others = spread_over(!seed_rows, u32::MAX);
    let common = all.iter().zip(&others).fold(u32::MAX, |common, (row, other)| common & (row | other));
    let (x0, x1) = run_around(common, x);
    let mask = bit_run(x0, x1);

    // Along z: the slices in which the seed's rows have that run. `whole` keeps each y that has it in all.
    let mut whole = u32::MAX;
    let mut extends = |slice: &[u32; 32]| {
        let rows = whole_rows(slice, mask);
        let extends = rows & seed_rows == seed_rows;
        whole &= if extends { rows } else { u32::MAX };
        extends
    };
    let (mut z0, mut z1) = (z, z);
    while z1 < 32 && extends(&rows.0[z1]) {
        z1 += 1;
    }
    while z0 > 0 && extends(&rows.0[z0 - 1]) {
        z0 -= 1;
    }

    // Along y: those of them that adjoin the seed.
    let (y0, y1) = run_around(whole, y);

    let taken = spread_over(bit_run(y0, y1), mask);
    for slice in &mut rows.0[z0..z1] {
        for y in 0..32 {
            slice[y] &= !taken[y];
        }
    }
    Span::new(IVec3::new(x0 as i32, y0 as i32, z0 as i32), IVec3::new(x1 as i32, y1 as i32, z1 as i32))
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

/// A bit for each row of the slice that has all of `mask`.
#[inline(always)]
fn whole_rows(slice: &[u32; 32], mask: u32) -> u32 {
    let mut whole = 0;
    for (y, row) in slice.iter().enumerate() {
        whole |= if row & mask == mask { 1 << y } else { 0 };
    }
    whole
}

/// The start and end of the run of set bits that includes `bit`.
#[inline(always)]
fn run_around(bits: u32, bit: usize) -> (u32, u32) {
    // Both counts include the bit itself.
    let downwards = (bits << (31 - bit)).leading_ones();
    let upwards = (bits >> bit).trailing_ones();
    (bit as u32 + 1 - downwards, bit as u32 + upwards)
}
