//! Where a world last changed, so that a path is checked again only there.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use navbake_core::grid::{Span, SpanTree};

/// Names one state of one world, with a number for each [`Subject`]. No two states share a revision, except in a
/// world and its clone.
///
/// The default is that of no state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Revision([u64; 3]);

fn new_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What changed. Each is remembered apart, so a fire that moves every frame crowds out no closed door.
#[derive(Debug, Clone, Copy)]
pub enum Subject {
    Solids,
    Areas,
    /// The boxes are those of their ends.
    Traversals,
}

/// How many changes of each subject are kept. Whatever is older than all of them is checked in full.
const REMEMBERED: usize = 64;
/// Older ones are forgotten sooner once they have this many boxes together.
const REMEMBERED_BOXES: usize = 4096;

#[derive(Clone)]
pub struct History {
    pub now: Revision,
    /// For each subject: each number that was left, and the voxels that changed then. Newest first.
    changes: [VecDeque<(u64, Arc<SpanTree>)>; 3],
}

impl History {
    pub fn new() -> Self {
        Self { now: Revision([new_number(); 3]), changes: Default::default() }
    }

    /// Notes one change, or one batch, by boxes that cover it. Without a voxel it is none.
    pub fn record(&mut self, subject: Subject, changed: impl IntoIterator<Item = Span>) {
        let changed = SpanTree::new(changed);
        if changed.is_empty() {
            return;
        }
        let (changes, now) = (&mut self.changes[subject as usize], &mut self.now.0[subject as usize]);
        let mut boxes = 0;
        let kept = changes.iter().take(REMEMBERED - 1).take_while(|(_, older)| {
            boxes += older.len();
            boxes <= REMEMBERED_BOXES
        });
        changes.truncate(kept.count());
        changes.push_front((*now, Arc::new(changed)));
        *now = new_number();
    }

    /// The boxes around the solids that changed after `revision`. `None` if that is forgotten or of another world.
    pub fn since(&self, revision: Revision) -> Option<impl Iterator<Item = Span> + Clone> {
        Some(self.after(Subject::Solids, revision)?.flat_map(SpanTree::spans))
    }

    /// Whether a subject may have changed after `revision` in a box that `is_near`, which must also hold for any box
    /// around such a one. This passes over most of a large batch.
    #[inline]
    pub fn has_changed(
        &self,
        subject: Subject,
        revision: Revision,
        mut is_near: impl FnMut(Span) -> bool,
    ) -> bool {
        let changes = self.after(subject, revision);
        changes.is_none_or(|mut changes| changes.any(|boxes| boxes.near(&mut is_near).next().is_some()))
    }

    #[inline]
    fn after(&self, subject: Subject, revision: Revision) -> Option<impl Iterator<Item = &SpanTree> + Clone> {
        let (changes, number) = (&self.changes[subject as usize], revision.0[subject as usize]);
        let is_current = number == self.now.0[subject as usize];
        let count = if is_current { 0 } else { changes.iter().position(|&(left, _)| left == number)? + 1 };
        Some(changes.iter().take(count).map(|(_, boxes)| &**boxes))
    }
}
