//! Sets of a window's floors, with a bit for each.

use std::ops::{BitAnd, BitOr, Sub};

use crate::grid::set_bits;

/// One top of one column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Floor {
    pub sheet: usize,
    pub column: usize,
}

/// The columns of each sheet, one sheet after another.
#[derive(Clone, Default, PartialEq)]
pub struct Floors {
    bits: Vec<u64>,
    /// In each sheet.
    words: usize,
}

impl Floors {
    pub fn new(sheets: usize, words: usize) -> Self {
        Self { bits: vec![0; sheets * words], words }
    }

    /// An empty set of the same window.
    pub fn none(&self) -> Self {
        Self { bits: vec![0; self.bits.len()], words: self.words }
    }

    pub fn add_sheet(&mut self) {
        self.bits.resize(self.bits.len() + self.words, 0);
    }

    /// Those of all sheets.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.bits
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.bits
    }

    pub fn is_empty(&self) -> bool {
        self.bits.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn sheet(&self, sheet: usize) -> &[u64] {
        &self.bits[sheet * self.words..][..self.words]
    }

    #[inline(always)]
    pub fn sheet_mut(&mut self, sheet: usize) -> &mut [u64] {
        &mut self.bits[sheet * self.words..][..self.words]
    }

    #[inline]
    pub fn contains(&self, floor: Floor) -> bool {
        self.bits[floor.sheet * self.words + floor.column / 64] >> (floor.column % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, floor: Floor) {
        self.bits[floor.sheet * self.words + floor.column / 64] |= 1 << (floor.column % 64);
    }

    #[inline]
    pub fn remove(&mut self, floor: Floor) {
        self.bits[floor.sheet * self.words + floor.column / 64] &= !(1 << (floor.column % 64));
    }

    /// The bits of 32 columns of a sheet, from `first` on.
    #[inline]
    pub fn run_of_32(&self, sheet: usize, first: usize) -> u32 {
        let words = &self.sheet(sheet)[first / 64..];
        let both = u128::from(words[0]) | u128::from(words.get(1).copied().unwrap_or(0)) << 64;
        (both >> (first % 64)) as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = Floor> {
        self.bits.chunks(self.words.max(1)).enumerate().flat_map(|(sheet, words)| {
            let used = words.iter().enumerate().filter(|(_, bits)| **bits != 0);
            used.flat_map(move |(word, &bits)| {
                set_bits(bits).map(move |bit| Floor { sheet, column: 64 * word + bit })
            })
        })
    }

    /// The columns that have a floor in any sheet.
    pub fn flattened(&self) -> Vec<u64> {
        let mut columns = vec![0; self.words];
        for sheet in self.bits.chunks(self.words.max(1)) {
            for (column, bits) in columns.iter_mut().zip(sheet) {
                *column |= bits;
            }
        }
        columns
    }

    /// Keeps the floors in some columns, which are given a word at a time.
    pub fn within(mut self, columns: impl Fn(usize) -> u64) -> Self {
        for sheet in self.bits.chunks_mut(self.words.max(1)) {
            for (word, bits) in sheet.iter_mut().enumerate() {
                if *bits != 0 {
                    *bits &= columns(word);
                }
            }
        }
        self
    }

    #[inline(always)]
    fn combine(mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for (bits, other) in self.bits.iter_mut().zip(&other.bits) {
            *bits = operation(*bits, *other);
        }
        self
    }
}

impl BitAnd<&Self> for Floors {
    type Output = Self;

    fn bitand(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr<&Self> for Floors {
    type Output = Self;

    fn bitor(self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub<&Self> for Floors {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

/// A word of a set of columns, with each bit taken from the column `offset` further on.
#[inline(always)]
pub fn shifted(columns: &[u64], word: usize, offset: isize) -> u64 {
    let at = |word: isize| columns.get(word as usize).copied().unwrap_or(0);
    let (first, bits) = (word as isize + (offset >> 6), (offset & 63) as u32);
    at(first) >> bits | at(first + 1).unbounded_shl(64 - bits)
}

/// A word with a bit for each of its 64 columns that passes a test. The halves make the loop vectorize.
#[inline(always)]
pub fn word_where(test: impl Fn(usize) -> bool) -> u64 {
    let [mut low, mut high] = [0u32; 2];
    for bit in 0..32 {
        low |= if test(bit) { 1 << bit } else { 0 };
    }
    for bit in 0..32 {
        high |= if test(32 + bit) { 1 << bit } else { 0 };
    }
    u64::from(high) << 32 | u64::from(low)
}
