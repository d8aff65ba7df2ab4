//! The voxels of one block, stored sparsely as 4 by 4 by 4 bricks of 8³ voxels.
//!
//! A *brick mask* is a `u64` in which bit x + 4 y + 16 z stands for the brick at (x, y, z). One mask lists
//! the full bricks, and another the mixed ones, which are partly set. Only mixed bricks are stored, in the
//! order of their bits, so a brick's index in the store is the number of mixed bits below its own.
//!
//! Within a brick, word z is a slice, byte y of that word is a row, and bit x of that byte is a voxel.
//!
//! Few bricks are alike, but their slices are: a level has about one different slice for each brick at most. So
//! a map keeps the slices in *palettes*, and a brick as eight 16-bit indices.

use glam::IVec3;
use navbake_formats::records::{Brick, Facet, PackedBrick};

use super::rows::{Rows, WHOLE_BLOCK, set_bits};
use super::span::Span;
use crate::cpu::vectorized;

const FULL: Brick = [u64::MAX; 8];
const BRICK_SHIFT: i32 = 3;
const BRICK_VOXELS: u32 = 1 << (3 * BRICK_SHIFT);

/// Multiplying the 4 bits of a line of bricks along x by this repeats them at every y and z.
const EVERY_LINE: u64 = 0x1111_1111_1111_1111;
/// Multiplying the 16 bits of a plane of bricks by this repeats them at every z.
const EVERY_PLANE: u64 = 0x0001_0001_0001_0001;

/// A view of one block's bricks.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bricks<'a> {
    /// The mask of the bricks that are partly set.
    pub mixed: u64,
    /// The mask of the bricks that are wholly set.
    pub full: u64,
    /// The mixed bricks, in order.
    pub stored: Stored<'a>,
    /// The same solid's facets in this block. Only a map with walkers has any.
    pub facets: &'a [Facet],
}

/// The mixed bricks of a block.
#[derive(Clone, Copy)]
pub enum Stored<'a> {
    Plain(&'a [Brick]),
    Packed { bricks: &'a [PackedBrick], palette: &'a [u64] },
}

impl<'a> Stored<'a> {
    /// An index past the palette, which only a damaged file has, reads as an empty slice.
    #[inline(always)]
    fn get(self, index: usize) -> Option<Brick> {
        match self {
            Self::Plain(bricks) => bricks.get(index).copied(),
            Self::Packed { bricks, palette } => {
                let mut brick = [0; 8];
                for (slice, &entry) in brick.iter_mut().zip(bricks.get(index)?) {
                    *slice = palette.get(usize::from(entry)).copied().unwrap_or(0);
                }
                Some(brick)
            }
        }
    }

    /// One word of [`Self::get`].
    #[inline(always)]
    fn slice(self, index: usize, z: usize) -> Option<u64> {
        match self {
            Self::Plain(bricks) => Some(bricks.get(index)?[z]),
            Self::Packed { bricks, palette } => palette.get(usize::from(bricks.get(index)?[z])).copied(),
        }
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Brick> + use<'a> {
        (0..).map_while(
            #[inline(always)]
            move |index| self.get(index),
        )
    }
}

impl Default for Stored<'_> {
    fn default() -> Self {
        Self::Plain(&[])
    }
}

impl PartialEq for Stored<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// Bricks that own their memory.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct OwnedBricks {
    mixed: u64,
    full: u64,
    stored: Vec<Brick>,
    pub facets: Vec<Facet>,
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

    /// `None` if the brick is empty.
    #[inline(always)]
    pub fn brick(self, index: usize) -> Option<Brick> {
        if self.mixed >> index & 1 == 0 {
            return (self.full >> index & 1 != 0).then_some(FULL);
        }
        self.stored.get(self.stored_before(index))
    }

    #[inline(always)]
    fn stored_before(self, index: usize) -> usize {
        (self.mixed & ((1 << index) - 1)).count_ones() as usize
    }

    /// Visits the bricks that are not empty and overlap `span`, each with its least voxel. Both are relative to the block.
    #[inline(always)]
    pub fn for_each_in(self, span: Span, mut visit: impl FnMut(IVec3, &Brick)) {
        for index in set_bits((self.mixed | self.full) & Self::mask_of(span)) {
            if let Some(brick) = self.brick(index) {
                visit(brick_corner(index), &brick);
            }
        }
    }

    /// The bits of the bricks that `span`, relative to the block, overlaps.
    #[inline(always)]
    pub fn mask_of(span: Span) -> u64 {
        let bricks = span.intersection(WHOLE_BLOCK).coarse(BRICK_SHIFT);
        // The span's range on one axis, as a run of bits with `stride` of them to a brick.
        let run = |axis: usize, stride: i32| {
            u64::MAX.unbounded_shl((bricks.min[axis] * stride) as u32)
                & !u64::MAX.unbounded_shl((bricks.max[axis] * stride) as u32)
        };
        let within_x = run(0, 1) * EVERY_LINE;
        let within_y = run(1, 4) * EVERY_PLANE;
        let within_z = run(2, 16);
        within_x & within_y & within_z
    }

    /// Only the low five bits of each coordinate count.
    #[inline]
    pub fn get(self, voxel: IVec3) -> bool {
        let brick = (voxel >> BRICK_SHIFT) & 3i32;
        let within = voxel & 7i32;
        let index = (brick.x + 4 * brick.y + 16 * brick.z) as usize;
        self.slice(index, within.z as usize) >> (within.x + 8 * within.y) & 1 != 0
    }

    /// A bit for each y at which a column is set. Only the low five bits of `x` and `z` count.
    #[inline]
    pub fn column(self, x: i32, z: i32) -> u32 {
        /// The first bit of each row of a slice.
        const FIRST_BITS: u64 = 0x0101_0101_0101_0101;
        /// Multiplying those bits by this gathers them in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let lowest = (x >> BRICK_SHIFT & 3) + 16 * (z >> BRICK_SHIFT & 3);
        let mut bits = 0;
        for y in 0..4 {
            let slice = self.slice(lowest as usize + 4 * y, z as usize & 7);
            bits |= ((slice >> (x & 7) & FIRST_BITS).wrapping_mul(GATHER) >> 56) << (8 * y);
        }
        bits as u32
    }

    /// One word of a brick.
    #[inline(always)]
    fn slice(self, index: usize, z: usize) -> u64 {
        if self.mixed >> index & 1 == 0 {
            return if self.full >> index & 1 == 0 { 0 } else { u64::MAX };
        }
        self.stored.slice(self.stored_before(index), z).unwrap_or(0)
    }

    /// The number of set voxels.
    pub fn count(self) -> u64 {
        let mut count = BRICK_VOXELS * self.full.count_ones();
        vectorized(
            #[inline(always)]
            || {
                for brick in self.stored.iter() {
                    count += brick.iter().map(|word| word.count_ones()).sum::<u32>();
                }
            },
        );
        count.into()
    }

    /// The box around the set voxels, relative to the block.
    pub fn span(self) -> Span {
        // Along each axis the block is four slabs, each a brick thick. ORing a slab's bricks into one keeps
        // which of its eight coordinates on that axis are used.
        let mut slabs = [[[0u64; 8]; 4]; 3];
        let mixed = set_bits(self.mixed).zip(self.stored.iter());
        let full = set_bits(self.full).map(|index| (index, FULL));
        for (index, brick) in mixed.chain(full) {
            for (axis, slabs) in slabs.iter_mut().enumerate() {
                let slab = &mut slabs[index >> (2 * axis) & 3];
                for (merged, word) in slab.iter_mut().zip(brick) {
                    *merged |= word;
                }
            }
        }
        // For each axis, a bit for each coordinate at which some voxel is set.
        let mut used = [0u32; 3];
        let [across_x, across_y, across_z] = slabs;
        let rows_of_any_slice = |brick: Brick| brick.iter().fold(0, |any, slice| any | slice).to_le_bytes();
        for slab in 0..4 {
            let used_x = rows_of_any_slice(across_x[slab]).iter().fold(0, |any, row| any | row);
            used[0] |= u32::from(used_x) << (8 * slab);
            let rows = rows_of_any_slice(across_y[slab]);
            for i in 0..8 {
                used[1] |= u32::from(rows[i] != 0) << (8 * slab + i);
                used[2] |= u32::from(across_z[slab][i] != 0) << (8 * slab + i);
            }
        }
        let min = used.map(|bits| bits.trailing_zeros() as i32);
        Span::new(min.into(), used.map(|bits| 32 - bits.leading_zeros() as i32).into())
    }

    #[inline(always)]
    pub fn add_to(self, rows: &mut Rows) {
        self.for_each_in(
            WHOLE_BLOCK,
            #[inline(always)]
            |corner, brick| {
                let start = (32 * corner.z + corner.y) as usize;
                add_brick(&mut rows.0.as_flattened_mut()[start..], 32, brick, corner.x);
            },
        );
    }

    #[inline(always)]
    pub fn to_rows(self) -> Rows {
        let mut rows = Rows::EMPTY;
        self.add_to(&mut rows);
        rows
    }

    pub fn to_owned(self) -> OwnedBricks {
        OwnedBricks {
            mixed: self.mixed,
            full: self.full,
            stored: self.stored.iter().collect(),
            facets: self.facets.to_vec(),
        }
    }
}

/// ORs a brick into `rows`, in which slices are `stride` rows apart. Its least voxel goes to bit `x` of row 0.
#[inline(always)]
pub fn add_brick(rows: &mut [u32], stride: usize, brick: &Brick, x: i32) {
    let rows = &mut rows[..7 * stride + 8];
    for (z, word) in brick.iter().enumerate() {
        let eight = &mut rows[z * stride..][..8];
        let bytes = word.to_le_bytes();
        for y in 0..8 {
            eight[y] |= u32::from(bytes[y]) << x;
        }
    }
}

/// A bit for each z from 0 to 8 at which a brick's slice differs from the one before. Around it, all are empty.
#[inline(always)]
pub fn changes_along_z(brick: &Brick) -> u32 {
    let mut changes = u32::from(brick[0] != 0) | u32::from(brick[7] != 0) << 8;
    for z in 1..8 {
        changes |= u32::from(brick[z] != brick[z - 1]) << z;
    }
    changes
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
        Bricks {
            mixed: self.mixed,
            full: self.full,
            stored: Stored::Plain(&self.stored),
            facets: &self.facets,
        }
    }
}

/// Classifies the bricks, then copies out the mixed ones.
///
/// A row runs through a *bar* of four bricks along x, with one byte in each. So the OR and the AND of a bar's
/// 64 rows tell, byte by byte, which of its bricks have any voxel set and which have all.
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
    OwnedBricks { mixed, full, stored, facets: Vec::new() }
}

/// The eight rows in slice `z` of a bar. Bars are numbered y + 4 z, in bricks.
#[inline(always)]
fn bar_slice(rows: &Rows, bar: usize, z: usize) -> &[u32; 8] {
    &rows.0[bar / 4 % 4 * 8 + z].as_chunks().0[bar % 4]
}
