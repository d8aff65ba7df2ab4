//! Handles, and the lists that they point into.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::map::Mark;
use crate::state_hash::{Hashed, StateHasher};

/// The handle of a bot. It goes stale once the bot is removed.
///
/// To any crowd but the one that gave it out, it is stale too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BotId(pub(crate) Key);

/// The handle of a field that a crowd holds. It goes stale once the field is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub(crate) Key);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub index: u32,
    /// Counts the values that the slot has held.
    generation: u32,
    mark: Mark,
}

/// Values that keep their index for as long as they live.
pub struct Slots<T> {
    pub values: Vec<Option<T>>,
    generations: Vec<u32>,
    /// The lowest is used first.
    free: BinaryHeap<Reverse<u32>>,
    mark: Mark,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { values: Vec::new(), generations: Vec::new(), free: BinaryHeap::new(), mark: Mark::default() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> Key {
        let Some(Reverse(index)) = self.free.pop() else {
            self.values.push(Some(value));
            self.generations.push(1);
            return self.key(self.values.len() - 1);
        };
        self.values[index as usize] = Some(value);
        self.key(index as usize)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        let index = self.index(key)?;
        let value = self.values[index].take()?;
        self.generations[index] = key.generation.wrapping_add(1);
        self.free.push(Reverse(key.index));
        Some(value)
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        self.values[self.index(key)?].as_ref()
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let index = self.index(key)?;
        self.values[index].as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.values.iter().enumerate().filter_map(|(index, value)| Some((self.key(index), value.as_ref()?)))
    }

    /// The index that the next value will get.
    pub fn next_index(&self) -> u32 {
        self.free.peek().map_or(self.values.len() as u32, |index| index.0)
    }

    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    fn key(&self, index: usize) -> Key {
        Key { index: index as u32, generation: self.generations[index], mark: self.mark }
    }

    fn index(&self, key: Key) -> Option<usize> {
        let index = key.index as usize;
        (self.mark.admits(key.mark) && self.generations.get(index) == Some(&key.generation)).then_some(index)
    }
}

impl Hashed for Key {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self.index).add(&self.generation);
    }
}

/// Empty slots count too, as they decide the handles to come.
impl<T: Hashed> Hashed for Slots<T> {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self.generations[..]).add(&self.values[..]);
    }
}
