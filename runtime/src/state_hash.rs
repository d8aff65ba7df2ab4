//! Hashes state to the same number on every platform.
//!
//! `std::hash::Hash` cannot do that: it feeds lengths and variants as a `usize`, and takes no floats.

use bytemuck::Pod;
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Default)]
pub struct StateHasher(Xxh3Default);

/// What can be part of a state hash.
pub trait Hashed {
    fn feed(&self, hasher: &mut StateHasher);
}

impl StateHasher {
    pub fn add(&mut self, value: &(impl Hashed + ?Sized)) -> &mut Self {
        value.feed(self);
        self
    }

    /// Adds records of the file formats, whose bytes are the same everywhere.
    pub fn add_records<T: Pod>(&mut self, records: &[T]) -> &mut Self {
        self.add(&(records.len() as u64));
        self.0.update(bytemuck::cast_slice(records));
        self
    }

    pub fn finish(&self) -> u64 {
        self.0.digest()
    }
}

impl Hashed for u64 {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.0.update(&self.to_le_bytes());
    }
}

impl Hashed for u32 {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.0.update(&self.to_le_bytes());
    }
}

impl Hashed for bool {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&u32::from(*self));
    }
}

/// Equal numbers hash alike. Processors differ in which zero `min` and `max` pick, and in the bits of a NaN.
impl Hashed for f32 {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&if self.is_nan() { u32::MAX } else { (self + 0.0).to_bits() });
    }
}

impl<T: Hashed> Hashed for Option<T> {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(self.as_slice());
    }
}

impl<T: Hashed> Hashed for [T] {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&(self.len() as u64));
        for item in self {
            hasher.add(item);
        }
    }
}

impl Hashed for [f32; 3] {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self[0]).add(&self[1]).add(&self[2]);
    }
}
