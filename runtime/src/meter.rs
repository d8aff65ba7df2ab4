//! The one meter that every stage of a search draws on.
//!
//! A budget is given in nodes. Other work is charged by what it costs beside expanding one, so that a
//! slice takes about the same time whichever stage it falls in.

/// A kind of work, with how much of it was done.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    /// Whole nodes, for a step whose cost does not vary.
    Nodes(u32),
    /// Boxes or contacts that were looked at in passing, sixteen at a time or in a tight loop.
    Scans(u32),
    /// Ways on that an itinerary weighed.
    Offers(u32),
    /// Portals that a line was fitted to.
    Portals(u32),
    /// Boxes and voxels that snapping looked at.
    Snapping(u32),
    /// Boxes that a sight test crossed.
    Sight(u32),
}

impl Work {
    /// Rounded up. The rates are from profiles of the benchmark.
    #[inline]
    fn in_nodes(self) -> u32 {
        match self {
            Self::Nodes(count) => count,
            Self::Scans(count) => count.div_ceil(32),
            Self::Offers(count) => count.div_ceil(4),
            Self::Portals(count) => count.div_ceil(16),
            Self::Snapping(count) => count.div_ceil(SNAPPING_PER_NODE),
            Self::Sight(count) => count.div_ceil(4),
        }
    }
}

const SNAPPING_PER_NODE: u32 = 8;
/// Snapping pays for some of its work again each time that it goes on, so it does at least this much at a time.
const LEAST_SNAPPING: u32 = 256;

/// The most boxes that a sight test crosses before it asks the meter again.
pub const SIGHT_STRETCH: u32 = 16;

/// A stage does one small step after another while the meter has budget, and charges each afterwards.
#[derive(Default)]
pub struct Meter {
    budget: u64,
    spent: u64,
    /// The graph nodes expanded so far, which is what a request's node limit counts.
    pub expanded: u32,
}

impl Meter {
    /// Opens a slice. What the last one overspent is paid from it first.
    pub fn refill(&mut self, budget: u32) {
        self.spent = self.spent.saturating_sub(self.budget);
        self.budget = budget.into();
    }

    #[inline]
    pub fn has_budget(&self) -> bool {
        self.spent < self.budget
    }

    #[inline]
    pub fn charge(&mut self, work: Work) {
        self.spent += u64::from(work.in_nodes());
    }

    /// The [`Work::Snapping`] that this slice has room for.
    pub fn snapping_allowance(&self) -> u32 {
        let left = self.budget.saturating_sub(self.spent) as u32;
        left.saturating_mul(SNAPPING_PER_NODE).max(LEAST_SNAPPING)
    }

    /// What this slice has overspent.
    pub fn debt(&self) -> u64 {
        self.spent.saturating_sub(self.budget)
    }

    /// How much of this slice's budget is gone.
    pub fn used(&self) -> u32 {
        self.spent.min(self.budget) as u32
    }
}
