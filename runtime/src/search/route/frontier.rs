//! The nodes that wait to be expanded, least estimate first.
//!
//! Most nodes that a guided search reaches are never expanded, so they are not sorted. Those of one
//! expansion form a batch, and only each batch's best is in the heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

/// A longer batch is split, so that finding its next best stays cheap.
const LONGEST_BATCH: usize = 32;

/// For a search that keeps its nodes in one heap: an estimate's bits, which sort as it does, above a node's number.
#[inline(always)]
pub fn key_of(estimate: f32, node: u32) -> Reverse<u64> {
    Reverse(u64::from(estimate.abs().to_bits()) << 32 | u64::from(node))
}

#[derive(Default)]
pub struct Frontier {
    /// An estimate's bits, which sort as it does, above a node's number, which settles ties.
    keys: Vec<u64>,
    /// Where the keys start that are in no batch yet.
    loose: usize,
    batches: BinaryHeap<Reverse<Batch>>,
}

/// The least key of a batch, above its run of `keys`. One number compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch(u128);

impl Batch {
    #[inline(always)]
    fn new(least: u64, [start, end]: [usize; 2]) -> Self {
        Self(u128::from(least) << 64 | (start as u128) << 32 | end as u128)
    }

    #[inline(always)]
    fn unpack(self) -> (u64, [usize; 2]) {
        ((self.0 >> 64) as u64, [(self.0 >> 32) as u32 as usize, self.0 as u32 as usize])
    }
}

impl Frontier {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.batches.clear();
        self.loose = 0;
    }

    /// `estimate` must not be negative.
    #[inline(always)]
    pub fn push(&mut self, estimate: f32, node: u32) {
        self.keys.push(u64::from(estimate.to_bits()) << 32 | u64::from(node));
    }

    /// Closes the batch of the last expansion, then takes the best node of the best batch, with its estimate.
    #[inline]
    pub fn pop(&mut self) -> Option<(f32, u32)> {
        while self.loose < self.keys.len() {
            let run = [self.loose, self.keys.len().min(self.loose + LONGEST_BATCH)];
            self.loose = run[1];
            let least = least_to_front(&mut self.keys[run[0]..run[1]]);
            self.batches.push(Reverse(Batch::new(least, run)));
        }
        let mut best = self.batches.peek_mut()?;
        let (key, [start, end]) = best.0.unpack();
        match &mut self.keys[start + 1..end] {
            [] => _ = PeekMut::pop(best),
            rest => *best = Reverse(Batch::new(least_to_front(rest), [start + 1, end])),
        }
        Some((f32::from_bits((key >> 32) as u32), key as u32))
    }
}

#[inline(always)]
fn least_to_front(keys: &mut [u64]) -> u64 {
    let (mut at, mut least) = (0, u64::MAX);
    for (index, &key) in keys.iter().enumerate() {
        at = std::hint::select_unpredictable(key < least, index, at);
        least = least.min(key);
    }
    keys.swap(0, at);
    least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_pops_as_one_heap_does() {
        let (mut random, mut frontier) = (fastrand::Rng::with_seed(1), Frontier::default());
        let (mut heap, mut node) = (BinaryHeap::new(), 0);
        for round in 0..3000 {
            for _ in 0..if round < 50 { random.usize(0..3 * LONGEST_BATCH) } else { 0 } {
                let estimate = random.u8(..);
                frontier.push(estimate.into(), node);
                heap.push(Reverse((estimate, node)));
                node += 1;
            }
            assert_eq!(frontier.pop(), heap.pop().map(|Reverse((estimate, node))| (estimate.into(), node)));
        }
        assert!(heap.is_empty());
    }
}
