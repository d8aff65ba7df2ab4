//! The solid voxels in and around one block.
//!
//! The window's columns are numbered row by row, and a row is a whole number of 64-bit words. So a set of
//! columns is one long string of bits, in which a neighbour is a fixed number of bits away.

use glam::IVec3;

use super::Gait;
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, Span, WHOLE_BLOCK};

/// The four ways to a neighbour: +x, +z, -x and -z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Way(usize);

impl Way {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
    /// The two that increase a coordinate, by axis.
    pub const FORWARD: [Self; 2] = [Self(0), Self(1)];

    pub fn index(self) -> usize {
        self.0
    }

    /// 0 for x and 1 for z.
    pub fn axis(self) -> usize {
        self.0 % 2
    }

    pub fn is_forward(self) -> bool {
        self.0 < 2
    }

    pub fn sign(self) -> i32 {
        if self.is_forward() { 1 } else { -1 }
    }

    /// After this many quarter turns.
    pub fn turned(self, quarters: usize) -> Self {
        Self((self.0 + quarters) % 4)
    }
}

#[derive(Default)]
pub struct Window {
    /// Its voxels, relative to the block.
    pub span: Span,
    /// The lowest and the highest top that is looked for.
    pub tops: [i32; 2],
    /// The words in a row of columns.
    pub row_words: usize,
    /// The x of a row's first bit. It is that of a brick, and at or before the window's own edge.
    first_x: i32,
    /// For each word of a row, the columns that are in the window.
    inside: Vec<u64>,
    /// For each word, see [`Self::known`].
    known: Vec<u64>,
    /// For each word of columns, `heights` words: its solid voxels from `first_y` up.
    solid: Vec<u64>,
    first_y: i32,
    heights: usize,
}

impl Window {
    /// Empties it, and fits it around the tops of a block.
    pub fn reset(&mut self, gait: &Gait, tops: [i32; 2]) {
        let [bottom, top] = gait.heights_read(tops);
        let around = WHOLE_BLOCK.grown(gait.margin);
        self.span = Span::new(around.min.with_y(bottom), around.max.with_y(top));
        self.tops = [tops[0] - gait.rise, tops[1] + gait.rise];
        self.first_x = self.span.min.x & !7;
        self.row_words = ((self.span.max.x - self.first_x) as usize).div_ceil(64);
        self.first_y = bottom & !7;
        self.heights = ((top - self.first_y) as usize).next_multiple_of(8);
        let (first_x, words) = (self.first_x, 0..self.row_words as i32);
        let columns_in = |span: Span, word: i32| {
            let before = |x: i32| !u64::MAX.unbounded_shl((x - first_x - 64 * word).max(0) as u32);
            before(span.max.x) & !before(span.min.x)
        };
        self.inside.clear();
        self.inside.extend(words.clone().map(|word| columns_in(around, word)));
        let known = around.grown(-1 - gait.bank);
        self.known.clear();
        for z in around.min.z..around.max.z {
            let is_known = (known.min.z..known.max.z).contains(&z);
            self.known.extend(words.clone().map(|word| if is_known { columns_in(known, word) } else { 0 }));
        }
        self.clear();
    }

    pub fn clear(&mut self) {
        self.solid.clear();
        self.solid.resize(self.words() * self.heights, 0);
    }

    /// Each solid comes with the offset of its block.
    pub fn add<'a>(&mut self, solids: impl Iterator<Item = (IVec3, Bricks<'a>)>) {
        vectorized(
            #[inline(always)]
            || {
                for (offset, bricks) in solids {
                    let origin = offset * BLOCK;
                    if !self.span.overlaps(WHOLE_BLOCK.moved(origin)) {
                        continue;
                    }
                    bricks.for_each_in(
                        self.span.moved(-origin),
                        #[inline(always)]
                        |corner, brick| self.add_brick(origin + corner, brick),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn add_brick(&mut self, corner: IVec3, brick: &[u64; 8]) {
        let (bit, y) = ((corner.x - self.first_x) as usize, (corner.y - self.first_y) as usize);
        let inside = self.inside[bit / 64];
        for z in corner.z.max(self.span.min.z)..(corner.z + 8).min(self.span.max.z) {
            let word = (z - self.span.min.z) as usize * self.row_words + bit / 64;
            let bytes = brick[(z - corner.z) as usize].to_le_bytes();
            let eight = &mut self.solid[word * self.heights + y..][..8];
            for y in 0..8 {
                eight[y] |= u64::from(bytes[y]) << (bit % 64) & inside;
            }
        }
    }

    /// The words in a set of its columns.
    #[inline]
    pub fn words(&self) -> usize {
        self.span.size().z as usize * self.row_words
    }

    /// The number of a column that is given relative to the block.
    #[inline(always)]
    pub fn column(&self, x: i32, z: i32) -> usize {
        (z - self.span.min.z) as usize * 64 * self.row_words + (x - self.first_x) as usize
    }

    /// The inverse of [`Self::column`].
    #[inline]
    pub fn coordinates(&self, column: usize) -> [i32; 2] {
        let row = if self.row_words == 1 { column / 64 } else { column / (64 * self.row_words) };
        [(column - row * 64 * self.row_words) as i32 + self.first_x, row as i32 + self.span.min.z]
    }

    /// What a column's number grows by along an axis.
    #[inline(always)]
    pub fn stride(&self, axis: usize) -> usize {
        [1, 64 * self.row_words][axis]
    }

    /// A column's neighbour, which must be in the window.
    #[inline(always)]
    pub fn next_to(&self, column: usize, way: Way) -> usize {
        column.wrapping_add_signed(self.stride(way.axis()) as isize * way.sign() as isize)
    }

    /// The columns that lie one way from `column`, nearest first: `most` of them, or up to the window's edge.
    #[inline]
    pub fn line(&self, column: usize, way: Way, most: i32) -> impl Iterator<Item = usize> + use<> {
        let (at, axis) = (self.coordinates(column)[way.axis()], 2 * way.axis());
        let room = if way.is_forward() { self.span.max[axis] - 1 - at } else { at - self.span.min[axis] };
        let stride = self.stride(way.axis()) as isize * way.sign() as isize;
        (1..room.min(most) as isize + 1).map(move |count| column.wrapping_add_signed(count * stride))
    }

    /// The columns of a word that are too far from the window's edge for a gap to lead out of it. Nearer to that
    /// edge, what looks like a drop may be none.
    #[inline]
    pub fn known(&self, word: usize) -> u64 {
        self.known[word]
    }

    /// The columns of a word whose neighbour one way is in the window too.
    #[inline]
    pub fn with_neighbour(&self, word: usize, way: Way) -> u64 {
        let part = if self.row_words == 1 { 0 } else { word % self.row_words };
        let inside = |part: usize| self.inside.get(part).copied().unwrap_or(0);
        match way.index() {
            0 => inside(part) >> 1 | inside(part + 1) << 63,
            2 => inside(part) << 1 | inside(part.wrapping_sub(1)) >> 63,
            1 if word + self.row_words < self.words() => u64::MAX,
            3 if word >= self.row_words => u64::MAX,
            _ => 0,
        }
    }

    /// The solid voxels of a word of columns, from `low` up to `high`, as far as the window goes.
    #[inline(always)]
    pub fn stack(&self, word: usize, low: i32, high: i32) -> &[u64] {
        let low = low.clamp(self.span.min.y, self.span.max.y);
        let high = high.clamp(low, self.span.max.y);
        &self.solid[word * self.heights..][(low - self.first_y) as usize..(high - self.first_y) as usize]
    }

    /// Whether a column has a solid voxel from `low` up to `high`.
    #[inline]
    pub fn is_solid(&self, column: usize, low: i32, high: i32) -> bool {
        self.stack(column / 64, low, high).iter().fold(0, |any, row| any | row) >> (column % 64) & 1 != 0
    }
}
