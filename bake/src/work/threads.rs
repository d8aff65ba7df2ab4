//! The few parallel operations that the bake needs, with rayon and without. Both give the same results.

pub use backend::*;

#[cfg(feature = "rayon")]
mod backend {
    use rayon::prelude::*;

    /// The number of threads at hand.
    #[cfg_attr(not(feature = "compress"), allow(dead_code))]
    pub fn count() -> usize {
        rayon::current_num_threads()
    }

    /// The results for the numbers below `count`, in order. Tasks that run in turn share a `Scratch`.
    pub fn map<Scratch: Default, R: Send>(
        count: usize,
        task: impl Fn(&mut Scratch, usize) -> R + Sync,
    ) -> Vec<R> {
        (0..count).into_par_iter().map_init(Scratch::default, &task).collect()
    }

    /// Adds each number below `count` to one of a few totals. How many there are differs from run to run.
    pub fn fold<Total: Default + Send>(count: usize, add: impl Fn(&mut Total, usize) + Sync) -> Vec<Total> {
        let totals = (0..count).into_par_iter().fold(Total::default, |mut total, index| {
            add(&mut total, index);
            total
        });
        totals.collect()
    }

    /// Appends the item for each number below `count`. No task makes fewer than `least` of them.
    pub fn extend<T: Send>(items: &mut Vec<T>, count: usize, least: usize, item: impl Fn(usize) -> T + Sync) {
        items.par_extend((0..count).into_par_iter().with_min_len(least).map(&item));
    }

    pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        rayon::join(a, b)
    }

    pub fn consume<T: Send>(items: Vec<T>, task: impl Fn(T) + Sync) {
        items.into_par_iter().for_each(&task);
    }

    /// Visits each run of neighbours that belong together.
    pub fn for_each_chunk<T: Send>(
        items: &mut [T],
        belong_together: impl Fn(&T, &T) -> bool + Sync,
        task: impl Fn(&mut [T]) + Sync,
    ) {
        items.par_chunk_by_mut(&belong_together).for_each(&task);
    }

    pub fn sort_unstable_by_key<T: Send, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key + Sync) {
        items.par_sort_unstable_by_key(key);
    }
}

#[cfg(not(feature = "rayon"))]
mod backend {
    #[cfg_attr(not(feature = "compress"), allow(dead_code))]
    pub fn count() -> usize {
        1
    }

    pub fn map<Scratch: Default, R>(count: usize, task: impl Fn(&mut Scratch, usize) -> R) -> Vec<R> {
        let mut scratch = Scratch::default();
        (0..count).map(|index| task(&mut scratch, index)).collect()
    }

    pub fn fold<Total: Default>(count: usize, add: impl Fn(&mut Total, usize)) -> Vec<Total> {
        let mut total = Total::default();
        for index in 0..count {
            add(&mut total, index);
        }
        vec![total]
    }

    pub fn extend<T>(items: &mut Vec<T>, count: usize, _least: usize, item: impl Fn(usize) -> T) {
        items.extend((0..count).map(item));
    }

    pub fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
        (a(), b())
    }

    pub fn consume<T>(items: Vec<T>, task: impl Fn(T)) {
        for item in items {
            task(item);
        }
    }

    pub fn for_each_chunk<T>(
        items: &mut [T],
        belong_together: impl Fn(&T, &T) -> bool,
        task: impl Fn(&mut [T]),
    ) {
        for chunk in items.chunk_by_mut(belong_together) {
            task(chunk);
        }
    }

    pub fn sort_unstable_by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
        items.sort_unstable_by_key(key);
    }
}
