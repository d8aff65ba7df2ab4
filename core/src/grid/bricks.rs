//! The voxels of one block, stored sparsely as 8³ bricks.

use glam::IVec3;
use navbake_formats::records::Brick;

use super::rows::{Rows, set_bits};
use super::span::Span;
use crate::cpu::vectorized;

const FULL: Brick = [u64::MAX; 8];

/// A view of one block's bricks. Brick x + 4 y + 16 z has the bit of that number in each mask.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bricks<'a> {
    pub mixed: u64,
    pub full: u64,
    /// The mixed bricks, in order.
    pub stored: &'a [Brick],
}

/// Bricks that own their memory.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct OwnedBricks {
    mixed: u64,
    full: u64,
    stored: Vec<Brick>,
}

/// The least voxel of a brick, relative to its block.
#[inline(always)]
pub fn brick_corner(index: usize) -> IVec3 {
    (IVec3::new(index as i32, index as i32 >> 2, index as i32 >> 4) & 3) * 8
}

impl<'a> Bricks<'a> {
    pub fn is_empty(self) -> bool {
        self.mixed | self.full == 0
    }

    #[inline(always)]
    pub fn brick(self, index: usize) -> Option<&'a Brick> {
        let bit = 1u64 << index;
        if self.mixed & bit == 0 {
            return (self.full & bit != 0).then_some(&FULL);
        }
        self.stored.get((self.mixed & (bit - 1)).count_ones() as usize)
    }

    /// The bricks that are not empty and have their bit in `wanted`, each with its least voxel.
    #[inline(always)]
    pub fn among(self, wanted: u64) -> impl Iterator<Item = (IVec3, &'a Brick)> + use<'a> {
        set_bits((self.mixed | self.full) & wanted).filter_map(
            #[inline(always)]
            move |index| Some((brick_corner(index), self.brick(index)?)),
        )
    }

    /// The bits of the bricks that `span`, relative to the block, overlaps.
    #[inline(always)]
    pub fn mask_of(span: Span) -> u64 {
        let bricks = span.intersection(super::rows::WHOLE_BLOCK).coarse(3);
        let run = |axis: usize, stride: i32| {
            u64::MAX.unbounded_shl((bricks.min[axis] * stride) as u32)
                & !u64::MAX.unbounded_shl((bricks.max[axis] * stride) as u32)
        };
        (run(0, 1) * 0x1111_1111_1111_1111) & (run(1, 4) * 0x0001_0001_0001_0001) & run(2, 16)
    }

    /// Only the low five bits of each coordinate count.
    #[inline]
    pub fn get(self, voxel: IVec3) -> bool {
        let (brick, within) = ((voxel >> 3i32) & 3i32, voxel & 7i32);
        let brick = self.brick((brick.x + 4 * brick.y + 16 * brick.z) as usize);
        brick.is_some_and(|brick| brick[within.z as usize] >> (within.x + 8 * within.y) & 1 != 0)
    }

    pub fn count(self) -> u64 {
        let words = self.stored.as_flattened();
        let stored: u32 = vectorized(
            #[inline(always)]
            || words.iter().map(|word| word.count_ones()).sum(),
        );
        u64::from(stored + 512 * self.full.count_ones())
    }

    /// The box around the set voxels, relative to the block.
    pub fn span(self) -> Span {
        // The bricks of each layer along each axis, laid over each other.
        let mut layers = [[[0u64; 8]; 4]; 3];
        let mixed = set_bits(self.mixed).zip(self.stored);
        for (index, brick) in mixed.chain(set_bits(self.full).map(|index| (index, &FULL))) {
            for (axis, layers) in layers.iter_mut().enumerate() {
                layers[index >> (2 * axis) & 3].iter_mut().zip(brick).for_each(|(all, word)| *all |= word);
            }
        }
        let mut used = [0u32; 3];
        let [across_x, across_y, across_z] = layers;
        for layer in 0..4 {
            let square = |brick: Brick| brick.iter().fold(0, |all, slice| all | slice).to_le_bytes();
            let (rows, columns) =
                (square(across_y[layer]), square(across_x[layer]).iter().fold(0, |all, row| all | row));
            used[0] |= u32::from(columns) << (8 * layer);
            for i in 0..8 {
                used[1] |= u32::from(rows[i] != 0) << (8 * layer + i);
                used[2] |= u32::from(across_z[layer][i] != 0) << (8 * layer + i);
            }
        }
        let min = used.map(|bits| bits.trailing_zeros() as i32);
        Span::new(min.into(), used.map(|bits| 32 - bits.leading_zeros() as i32).into())
    }

    #[inline(always)]
    pub fn add_to(self, rows: &mut Rows) {
        for (corner, brick) in self.among(u64::MAX) {
            let start = (32 * corner.z + corner.y) as usize;
            add_brick(&mut rows.0.as_flattened_mut()[start..], 32, brick, corner.x);
        }
    }

    #[inline(always)]
    pub fn to_rows(self) -> Rows {
        let mut rows = Rows::EMPTY;
        self.add_to(&mut rows);
        rows
    }

    pub fn to_owned(self) -> OwnedBricks {
        OwnedBricks { mixed: self.mixed, full: self.full, stored: self.stored.to_vec() }
    }
}

/// ORs a brick into rows that have `stride` to a slice, from the first of them and from bit `x`.
#[inline(always)]
pub fn add_brick(rows: &mut [u32], stride: usize, brick: &Brick, x: i32) {
    let rows = &mut rows[..7 * stride + 8];
    for (z, word) in brick.iter().enumerate() {
        let (eight, bytes) = (&mut rows[z * stride..][..8], word.to_le_bytes());
        for y in 0..8 {
            eight[y] |= u32::from(bytes[y]) << x;
        }
    }
}

impl OwnedBricks {
    pub fn pack(rows: &Rows) -> Self {
        vectorized(
            #[inline(always)]
            || pack(rows),
        )
    }

    #[inline]
    pub fn view(&self) -> Bricks<'_> {
        Bricks { mixed: self.mixed, full: self.full, stored: &self.stored }
    }
}

#[inline(always)]
fn pack(rows: &Rows) -> OwnedBricks {
    let (mut mixed, mut full) = (0u64, 0u64);
    for bar in 0..16 {
        let (mut any, mut all) = ([0; 8], [u32::MAX; 8]);
        for z in 0..8 {
            let eight = bar_slice(rows, bar, z);
            for y in 0..8 {
                any[y] |= eight[y];
                all[y] &= eight[y];
            }
        }
        let any = any.iter().fold(0, |a, b| a | b).to_le_bytes();
        let all = all.iter().fold(u32::MAX, |a, b| a & b).to_le_bytes();
        for x in 0..4 {
            full |= u64::from(all[x] == u8::MAX) << (4 * bar + x);
            mixed |= u64::from(any[x] != 0 && all[x] != u8::MAX) << (4 * bar + x);
        }
    }
    let mut stored = Vec::with_capacity(mixed.count_ones() as usize);
    for index in set_bits(mixed) {
        let mut brick = [0; 8];
        for (z, word) in brick.iter_mut().enumerate() {
            let eight = bar_slice(rows, index / 4, z);
            *word = u64::from_le_bytes(std::array::from_fn(|y| (eight[y] >> (index % 4 * 8)) as u8));
        }
        stored.push(brick);
    }
    OwnedBricks { mixed, full, stored }
}

/// One z slice of a bar of four bricks along x.
#[inline(always)]
fn bar_slice(rows: &Rows, bar: usize, z: usize) -> &[u32; 8] {
    &rows.0[bar / 4 % 4 * 8 + z].as_chunks().0[bar % 4]
}
