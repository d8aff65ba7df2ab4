//! Where a world last changed, so that a path is checked again only there.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use navbake_core::grid::Span;

/// Names one state of one world. No two states share a revision, except in a world and its clone.
///
/// The default is that of no state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// How many changes are kept. Whatever is older than all of them is checked in full.
const REMEMBERED: usize = 64;

#[derive(Clone)]
pub struct History {
    pub now: Revision,
    /// Each revision that was left, and the solids that changed then. Newest first.
    changes: VecDeque<(Revision, Span)>,
}

impl History {
    pub fn new() -> Self {
        Self { now: Revision::new(), changes: VecDeque::new() }
    }

    pub fn record(&mut self, changed: Span) {
        self.changes.truncate(REMEMBERED - 1);
        self.changes.push_front((self.now, changed));
        self.now = Revision::new();
    }

    /// The boxes around what changed after `revision`. `None` if that is forgotten or of another world.
    pub fn since(&self, revision: Revision) -> Option<impl Iterator<Item = Span> + Clone> {
        let count =
            if revision == self.now { 0 } else { self.changes.iter().position(|(r, _)| *r == revision)? + 1 };
        Some(self.changes.iter().take(count).map(|&(_, span)| span))
    }
}
