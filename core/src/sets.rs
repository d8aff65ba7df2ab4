//! Union-find, for numbers that are dense and for numbers that are not.

use rustc_hash::FxHashMap;

/// Disjoint sets of the numbers below a count. The least member stands for its set.
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Returns the root of the joined set.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
        a.min(b)
    }

    /// Joins the set of `member` to that of `other`, whose root stays the root even if it is not the least.
    pub fn join_under(&mut self, member: u32, other: u32) {
        let (child, root) = (self.root(member), self.root(other));
        self.parents[child as usize] = root;
    }

    pub fn is_root(&self, member: u32) -> bool {
        self.parents[member as usize] == member
    }

    /// Each member's set, numbered from 0 in the order of their roots, and the number of sets.
    ///
    /// This relies on each root being the least of its set, so it cannot follow [`Self::join_under`].
    pub fn into_numbers(self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (self.parents, 0);
        // A parent is never greater than its child, so it has its number already.
        for member in 0..numbers.len() {
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { count } else { numbers[parent] };
            count += u32::from(parent == member);
        }
        (numbers, count as usize)
    }
}

/// Disjoint sets of any numbers. A number that was never joined takes no memory.
///
/// Queries on many threads share these, so a lookup cannot shorten paths as [`DisjointSets`] does. Joining
/// by rank keeps them short instead.
#[derive(Clone, Default)]
pub struct SparseSets {
    members: FxHashMap<u32, Member>,
}

#[derive(Clone, Copy)]
struct Member {
    /// A root is its own parent.
    parent: u32,
    /// The height of the tree under a root.
    rank: u8,
}

impl SparseSets {
    /// Takes every set apart, and keeps the memory.
    pub fn clear(&mut self) {
        self.members.clear();
    }

    #[inline]
    pub fn root(&self, number: u32) -> u32 {
        self.top(number).parent
    }

    /// Makes room for this many more numbers.
    pub fn reserve(&mut self, count: usize) {
        self.members.reserve(count);
    }

    /// Returns the root of the joined set.
    pub fn join(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.top(a), self.top(b));
        if a.parent == b.parent {
            return a.parent;
        }
        let (root, child) = if a.rank >= b.rank { (a, b) } else { (b, a) };
        self.members.insert(child.parent, Member { parent: root.parent, rank: 0 });
        if root.rank == child.rank {
            self.members.insert(root.parent, Member { rank: root.rank + 1, ..root });
        }
        root.parent
    }

    /// The root of a number's set, with its rank.
    #[inline]
    fn top(&self, mut number: u32) -> Member {
        while let Some(&member) = self.members.get(&number) {
            if member.parent == number {
                return member;
            }
            number = member.parent;
        }
        Member { parent: number, rank: 0 }
    }

    /// Every number that shares its set with another, in rising order.
    #[allow(clippy::disallowed_methods, reason = "sorted")]
    pub fn joined(&self) -> impl Iterator<Item = u32> {
        let mut numbers = Vec::from_iter(self.members.keys().copied());
        numbers.sort_unstable();
        numbers.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_agree_with_relabelling_every_member() {
        const COUNT: u32 = 60;
        let mut random = fastrand::Rng::with_seed(1);
        let (mut dense, mut sparse) = (DisjointSets::new(COUNT as usize), SparseSets::default());
        let mut labels = Vec::from_iter(0..COUNT);
        for _ in 0..COUNT {
            let (a, b) = (random.u32(..COUNT), random.u32(..COUNT));
            dense.join(a, b);
            sparse.join(a << 20, b << 20);
            let (old, new) = (labels[a as usize], labels[b as usize]);
            labels = labels.iter().map(|&label| if label == old { new } else { label }).collect();
            for (a, b) in (0..COUNT).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let together = labels[a as usize] == labels[b as usize];
                assert_eq!(dense.root(a) == dense.root(b), together);
                assert_eq!(sparse.root(a << 20) == sparse.root(b << 20), together);
            }
        }
    }
}
