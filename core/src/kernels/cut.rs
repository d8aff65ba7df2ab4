//! Cuts a block's voxels into boxes, large ones first.

use glam::IVec3;

use crate::cpu::vectorized;
use crate::grid::{Rows, Span, bit_run, spread_over};

/// Empties `rows`, passing on boxes that cover exactly the voxels that were set.
#[inline(never)]
pub fn cut(rows: &mut Rows, boxes: &mut Vec<Span>) {
    vectorized(
        #[inline(always)]
        || {
            // Unrolled, this would add five copies of `take_box` to a game, and no speed.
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
                from_y = y;
            }
            None => (z, from_y) = (z + side, 0),
        }
    }
}

#[inline(always)]
fn first_seed<const SIDE: usize>(rows: &Rows, z: usize, from_y: usize) -> Option<(usize, usize)> {
    let mut runs = [u32::MAX; 32];
    for slice in &rows.0[z..z + SIDE] {
        for y in 0..32 {
            runs[y] &= slice[y];
        }
    }
    if runs.iter().fold(0, |any, run| any | run) == 0 {
        return None;
    }
    let aligned = u32::MAX / bit_run(0, SIDE as u32);
    let mut usable = 0u32;
    for (y, run) in runs.iter_mut().enumerate() {
        for doubling in 0..SIDE.ilog2() {
            *run &= *run >> (1 << doubling);
        }
        *run &= aligned;
        usable |= u32::from(*run != 0) << y;
    }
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
    let mut all = [u32::MAX; 32];
    for slice in &rows.0[z..z + side] {
        for y in 0..32 {
            all[y] &= slice[y];
        }
    }
    let others = spread_over(!seed_rows, u32::MAX);
    let common = all.iter().zip(&others).fold(u32::MAX, |common, (row, other)| common & (row | other));
    let (x0, x1) = run_around(common, x);
    let mask = bit_run(x0, x1);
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
    let (y0, y1) = run_around(whole, y);
    let taken = spread_over(bit_run(y0, y1), mask);
    for slice in &mut rows.0[z0..z1] {
        for y in 0..32 {
            slice[y] &= !taken[y];
        }
    }
    Span::new(IVec3::new(x0 as i32, y0 as i32, z0 as i32), IVec3::new(x1 as i32, y1 as i32, z1 as i32))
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
    (bit as u32 + 1 - (bits << (31 - bit)).leading_ones(), bit as u32 + (bits >> bit).trailing_ones())
}
