//! What tells the handles of one owner from another's that have the same numbers.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{self, AtomicU32};

/// The part of a handle that says where it came from.
///
/// All marks are equal, so a handle compares, sorts, hashes and prints by its number alone, the same in every run.
/// Only [`Self::admits`] tells two apart.
#[derive(Clone, Copy)]
pub struct Mark(NonZeroU32);

impl Mark {
    /// That of a baked thing, and of a handle that came from a number or a save.
    pub const UNKNOWN: Self = Self(NonZeroU32::MAX);

    pub fn new(bits: u32) -> Self {
        NonZeroU32::new(bits).map_or(Self::UNKNOWN, Self)
    }

    /// False if both are known, and differ.
    pub fn admits(self, other: Self) -> bool {
        self.0 == other.0 || [self.0, other.0].contains(&Self::UNKNOWN.0)
    }
}

/// A hash of some numbers that is the same on every platform.
pub fn digest(numbers: impl IntoIterator<Item = f32>) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, number: f32| (hash.rotate_left(29) ^ u64::from(number.to_bits())).wrapping_mul(ODD);
    (numbers.into_iter().fold(1, mix) >> 32) as u32
}

/// Another one with each call.
impl Default for Mark {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self::new(NEXT.fetch_add(1, atomic::Ordering::Relaxed))
    }
}

impl PartialEq for Mark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Mark {}

impl PartialOrd for Mark {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Mark {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Mark {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}
