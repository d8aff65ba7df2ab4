//! A sort that takes little code.
//!
//! The standard sorts add 4 to 10 KB to a game for each type that they sort, and the runtime's lists are
//! short. This is Shell's method, with gaps that shrink by about 2.25 as Tokuda's do.

/// Sorts in place, without allocating. Items with equal keys can change places.
#[inline(never)]
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let mut gap = items.len();
    while gap > 1 {
        // Odd, so that one gap is seldom a multiple of the next.
        gap = if gap < 12 { 1 } else { (gap / 9 * 4) | 1 };
        for mut index in gap..items.len() {
            while index >= gap && key(&items[index]) < key(&items[index - gap]) {
                items.swap(index, index - gap);
                index -= gap;
            }
        }
    }
}

pub fn sort<T: Ord + Copy>(items: &mut [T]) {
    sort_by_key(items, |&item| item);
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let mut items: Vec<_> = (0..length).map(|_| random.u32(..100)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            sort(&mut items);
            assert_eq!(items, expected);
        }
    }

    #[test]
    fn no_usual_order_makes_it_quadratic() {
        const LENGTH: u32 = 1 << 17;
        let orders: [fn(u32) -> u32; 5] =
            [|n| !n, |n| n % 2, |n| n % 64, u32::reverse_bits, |n| n.min(LENGTH - n)];
        for order in orders {
            let (mut items, keys) = (Vec::from_iter((0..LENGTH).map(order)), Cell::new(0));
            sort_by_key(&mut items, |&item| {
                keys.set(keys.get() + 1);
                item
            });
            let comparisons = keys.get() / 2;
            assert!(items.is_sorted() && comparisons < 3 * LENGTH * LENGTH.ilog2(), "{comparisons}");
        }
    }
}
