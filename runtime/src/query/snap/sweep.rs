//! Lets snapping stop at a budget and go on later.
//!
//! Placing the ends of a request takes a few *sweeps*, each for the nearest point of some kind, and what one finds
//! decides which comes next. So it is not that logic which pauses. It is run again from the top: the sweeps that
//! have ended give their answers at once, and the one that was under way goes on.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::task::{Poll, ready};

use navbake_core::cells::CellView;
use navbake_core::grid::Span;

use super::{Snapper, Spot};
use crate::space::OpenSpace;

/// A sweep looks in spheres of growing radius. In each it gathers candidates, and then tries them.
#[derive(Default, Clone, Copy)]
pub struct Sweep {
    /// That of the last sphere, once one was in vain.
    pub searched: Option<f64>,
    /// How many cells of this sphere have been gathered from, and whether that is all of them.
    cells: usize,
    is_gathered: bool,
    /// The best spot in this sphere so far, and its distance.
    pub best: Option<(Spot, f64)>,
}

impl Sweep {
    pub fn after(radius: f64) -> Self {
        Self { searched: Some(radius), ..Self::default() }
    }
}

/// The least `rank` is tried first. It must not be negative.
pub struct Candidate {
    pub rank: f64,
    pub spot: Spot,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |Self { rank, spot }: &Self| (rank.to_bits(), spot.piece, spot.box_index);
        key(other).cmp(&key(self))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// What a sweep's answer depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Depends {
    OnSurroundings,
    /// Any door of the level can change that.
    OnReach,
}

#[derive(Default)]
pub struct Log {
    /// Those of the sweeps that have ended, in order, and how many were asked for in this run.
    answers: Vec<(Depends, Option<Spot>)>,
    asked: usize,
    under_way: Option<(Depends, Sweep)>,
    /// During a run that may pause, the work that its sweeps may still do.
    allowance: Option<u32>,
    is_paused: bool,
}

impl Snapper {
    /// Until [`Self::end_run`], sweeps are logged, and pause after about this much work.
    pub fn begin_run(&mut self, allowance: u32) {
        self.log.asked = 0;
        self.log.allowance = Some(allowance);
    }

    /// True if a sweep has paused. What the run came to is then void.
    pub fn end_run(&mut self) -> bool {
        self.log.allowance = None;
        std::mem::take(&mut self.log.is_paused)
    }

    pub fn is_paused(&self) -> bool {
        self.log.is_paused
    }

    /// Forgets all that earlier runs have found, or only what depends on reach. True if there was any.
    pub fn forget(&mut self, keeps_surroundings: bool) -> bool {
        let Log { answers, under_way, .. } = &mut self.log;
        let is_kept = |depends| keeps_surroundings && depends == Depends::OnSurroundings;
        let (all, kept) =
            (answers.len(), answers.iter().take_while(|(depends, _)| is_kept(*depends)).count());
        answers.truncate(kept);
        under_way.take_if(|(depends, _)| kept < all || !is_kept(*depends)).is_some() || kept < all
    }

    /// Runs a sweep, unless an earlier run has. `None` also if it pauses.
    pub(super) fn sweep(
        &mut self,
        depends: Depends,
        go_on: impl FnOnce(&mut Self, &mut Sweep) -> Poll<Option<Spot>>,
    ) -> Option<Spot> {
        let log = &mut self.log;
        let is_logged = log.allowance.is_some();
        if log.is_paused {
            return None;
        }
        match log.answers.get(log.asked).filter(|_| is_logged) {
            Some(&(logged, answer)) if logged == depends => {
                log.asked += 1;
                return answer;
            }
            // A door has changed, so that this run takes another course.
            Some(_) => {
                log.answers.truncate(log.asked);
                log.under_way = None;
            }
            None => {}
        }
        let resumed = log.under_way.take().filter(|(logged, _)| is_logged && *logged == depends);
        let mut sweep = resumed.map_or_else(Sweep::default, |(_, sweep)| sweep);
        let Poll::Ready(answer) = go_on(self, &mut sweep) else {
            (self.log.under_way, self.log.is_paused) = (Some((depends, sweep)), true);
            return None;
        };
        if is_logged {
            self.log.answers.push((depends, answer));
            self.log.asked += 1;
        }
        answer
    }

    pub(super) fn charge(&mut self, work: u32) {
        self.work = self.work.saturating_add(work);
        if let Some(allowance) = &mut self.log.allowance {
            *allowance = allowance.saturating_sub(work);
        }
    }

    /// Pending if the run has done its share.
    fn may_go_on(&self) -> Poll<()> {
        if self.log.allowance == Some(0) { Poll::Pending } else { Poll::Ready(()) }
    }

    pub(super) fn next_candidate(&mut self) -> Poll<Option<Candidate>> {
        ready!(self.may_go_on());
        self.charge(2);
        Poll::Ready(self.candidates.pop())
    }

    /// Has `offer` add the candidates of each cell that the sweep has not been through.
    pub(super) fn gather<'w>(
        &mut self,
        sweep: &mut Sweep,
        space: &OpenSpace<'w>,
        voxels: Span,
        mut offer: impl FnMut(CellView<'w>, &mut BinaryHeap<Candidate>),
    ) -> Poll<()> {
        if sweep.is_gathered {
            return Poll::Ready(());
        }
        if sweep.cells == 0 {
            self.candidates.clear();
        }
        for cell in space.cells_in(voxels).skip(sweep.cells) {
            ready!(self.may_go_on());
            let before = self.candidates.len();
            offer(cell, &mut self.candidates);
            self.charge(1 + (cell.box_capacity() / 8 + self.candidates.len() - before) as u32);
            sweep.cells += 1;
        }
        sweep.is_gathered = true;
        Poll::Ready(())
    }
}
