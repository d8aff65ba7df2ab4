//! Shares out independent tasks. This crate starts no threads, so a caller that has some lends them.

use std::convert::Infallible;

use bytemuck::Pod;

/// The cells of one task: few enough to share out evenly, enough to keep allocations rare.
pub(super) const BATCH: usize = 64;

/// Runs tasks in any order, perhaps several at once.
pub trait Workers {
    /// Why work can end early.
    type Stop;

    /// The results of the tasks numbered below `count`, in order. Tasks that run in turn share a `Scratch`.
    fn run<Scratch: Default, R: Send>(
        &self,
        count: usize,
        task: impl Fn(&mut Scratch, usize) -> R + Sync,
    ) -> Result<Vec<R>, Self::Stop>;

    /// Hands each item to `task`. This is for short work, which is never stopped.
    fn consume<T: Send>(&self, items: Vec<T>, task: impl Fn(T) + Sync);
}

/// Does all the work on the calling thread.
pub struct OneThread;

impl Workers for OneThread {
    type Stop = Infallible;

    fn run<Scratch: Default, R: Send>(
        &self,
        count: usize,
        task: impl Fn(&mut Scratch, usize) -> R + Sync,
    ) -> Result<Vec<R>, Infallible> {
        let mut scratch = Scratch::default();
        Ok((0..count).map(|index| task(&mut scratch, index)).collect())
    }

    fn consume<T: Send>(&self, items: Vec<T>, task: impl Fn(T) + Sync) {
        for item in items {
            task(item);
        }
    }
}

/// Joins many short tables into one. Most of the time goes on touching the new pages, which threads can share.
pub(super) fn concatenate<T: Pod + Send, Part: AsRef<[T]> + Send>(
    workers: &impl Workers,
    parts: Vec<Part>,
) -> Vec<T> {
    let mut all = bytemuck::zeroed_vec(parts.iter().map(|part| part.as_ref().len()).sum());
    let mut rest = &mut all[..];
    let mut copies = Vec::with_capacity(parts.len());
    for part in parts {
        let (target, after) = rest.split_at_mut(part.as_ref().len());
        copies.push((part, target));
        rest = after;
    }
    workers.consume(copies, |(part, target)| target.copy_from_slice(part.as_ref()));
    all
}
