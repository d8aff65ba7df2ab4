//! Shares one node budget a tick among all pending searches.
//!
//! This is stride scheduling (Waldspurger and Weihl): each search has a virtual time that advances with
//! the work it gets, more slowly at a higher priority, and the earliest goes next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::map::Mark;
use crate::query::{Path, PathRequest, Status};
use crate::search::Search;
use crate::world::World;

/// The nodes that one search gets before the next has its turn.
const TURN: u32 = 75;

/// How large a share of the budget a request gets. Each priority gets four times the one below, and its
/// first turn sooner, so none is starved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// For bots that nobody is watching.
    Low,
    /// The default.
    #[default]
    Normal,
    /// For bots that must answer at once.
    High,
}

impl Priority {
    /// The virtual time that this many nodes take.
    fn time_of(self, nodes: u32) -> u64 {
        let stride = match self {
            Self::Low => 16,
            Self::Normal => 4,
            Self::High => 1,
        };
        stride * u64::from(nodes)
    }
}

/// The handle of a request. It goes stale once its result is collected or it is cancelled.
///
/// To any scheduler but the one that gave it out, it is stale too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket {
    /// Counts requests, so it also settles ties in the order of asking.
    serial: u64,
    slot: usize,
    mark: Mark,
}

/// A ticket that cancels its request if it is dropped.
#[derive(Debug)]
pub struct Claim {
    ticket: Ticket,
    /// Those of its scheduler, until it has been settled.
    dropped: Option<Dropped>,
}

/// The tickets of the claims that were dropped since a scheduler last looked.
#[derive(Debug, Clone, Default)]
struct Dropped(Arc<Mutex<Vec<Ticket>>>);

impl Dropped {
    fn tickets(&self) -> MutexGuard<'_, Vec<Ticket>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim {
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// Leaves it to the caller to end the request.
    pub fn into_ticket(mut self) -> Ticket {
        self.dropped = None;
        self.ticket
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(dropped) = &self.dropped {
            dropped.tickets().push(self.ticket);
        }
    }
}

/// Runs the path searches of all the bots in one world, within a budget.
///
/// The same calls give the same results on the same ticks. Memory is reused, so once it has seen its
/// busiest tick and its largest search it allocates nothing.
#[derive(Default)]
pub struct Scheduler {
    jobs: Pool<Job>,
    searches: Pool<Search>,
    /// Pending requests by the virtual time at which their next turn ends. Cancelled ones stay for a while.
    turns: BinaryHeap<Reverse<(u64, Ticket)>>,
    /// The virtual time of the latest turn. New requests start from it.
    now: u64,
    serial: u64,
    /// The requests that have neither ended nor been cancelled.
    pending: usize,
    dropped: Dropped,
    /// What searches that are over had done beyond their budgets. The next ticks pay for it.
    debt: u64,
    mark: Mark,
}

#[derive(Default)]
struct Job {
    /// 0 while the slot is free.
    serial: u64,
    priority: Priority,
    /// Until its first turn, a request holds no search memory.
    request: Option<PathRequest>,
    search: Option<usize>,
    status: Status,
    path: Path,
}

/// Values that keep their memory when they are given back.
#[derive(Default)]
struct Pool<T> {
    values: Vec<T>,
    /// The lowest goes out first, so that the same few stay warm.
    free: BinaryHeap<Reverse<usize>>,
}

impl<T: Default> Pool<T> {
    fn take(&mut self) -> usize {
        if let Some(Reverse(index)) = self.free.pop() {
            return index;
        }
        self.values.push(T::default());
        // So that giving back never allocates.
        self.free.reserve(self.values.len());
        self.values.len() - 1
    }

    fn give_back(&mut self, index: usize) {
        self.free.push(Reverse(index));
    }
}

impl Scheduler {
    /// A scheduler with nothing pending.
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues a search. Collect its result with [`Self::poll`], or drop it with [`Self::cancel`].
    #[must_use = "a request holds memory until it is polled or cancelled"]
    pub fn request(&mut self, request: &PathRequest, priority: Priority) -> Ticket {
        self.serial += 1;
        self.pending += 1;
        let ticket = Ticket { serial: self.serial, slot: self.jobs.take(), mark: self.mark };
        let job = &mut self.jobs.values[ticket.slot];
        job.serial = ticket.serial;
        job.priority = priority;
        job.status = Status::Searching;
        job.request = Some(request.clone());
        self.turns.push(Reverse((self.now + priority.time_of(Search::DEFAULT_STEP), ticket)));
        ticket
    }

    /// Like [`Self::request`], for an owner that may be dropped at any time.
    pub(super) fn claim(&mut self, request: &PathRequest, priority: Priority) -> Claim {
        Claim { ticket: self.request(request, priority), dropped: Some(self.dropped.clone()) }
    }

    /// Spends up to `budget` nodes on the pending searches, a few dozen at a turn.
    ///
    /// Returns how many it spent. A turn can run a little over, and that counts against the next tick.
    pub fn tick(&mut self, world: &World, budget: u32) -> u32 {
        let dropped = self.dropped.clone();
        for ticket in dropped.tickets().drain(..) {
            self.cancel(ticket);
        }
        let mut left = budget;
        while self.pay_debt(&mut left)
            && let Some(Reverse((time, ticket))) = self.turns.pop()
        {
            let job = &mut self.jobs.values[ticket.slot];
            if job.serial != ticket.serial {
                continue;
            }
            self.now = time;
            let index = *job.search.get_or_insert_with(|| self.searches.take());
            let search = &mut self.searches.values[index];
            if let Some(request) = job.request.take() {
                search.start(&request);
            }
            let spent = search.spend(world, left.min(TURN));
            left -= spent;
            job.status = search.status();
            if job.status == Status::Searching {
                self.turns.push(Reverse((time + job.priority.time_of(spent), ticket)));
            } else {
                job.path.clone_from(search.path());
                self.end_search(ticket.slot);
            }
        }
        budget - left
    }

    /// How a request stands. Once it has ended, this writes its path into `path` and the ticket goes stale.
    ///
    /// A stale ticket gives [`Status::Idle`].
    pub fn poll(&mut self, ticket: Ticket, path: &mut Path) -> Status {
        let Some(job) = self.job(ticket) else { return Status::Idle };
        let status = job.status;
        if status != Status::Searching {
            path.clone_from(&job.path);
            self.cancel(ticket);
        }
        status
    }

    /// Drops a request, ended or not. False if the ticket was stale.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        let Some(job) = self.job(ticket) else { return false };
        job.serial = 0;
        job.request = None;
        if job.status == Status::Searching {
            self.end_search(ticket.slot);
            // Taking each out at once would cost as much as the whole queue.
            if self.turns.len() > 2 * self.pending {
                self.turns.retain(|&Reverse((_, other))| self.jobs.values[other.slot].serial == other.serial);
            }
        }
        self.jobs.give_back(ticket.slot);
        true
    }

    /// The number of requests that have not ended.
    pub fn pending(&self) -> usize {
        let is_pending = |ticket: &&Ticket| {
            let job = &self.jobs.values[ticket.slot];
            job.serial == ticket.serial && job.status == Status::Searching
        };
        self.pending - self.dropped.tickets().iter().filter(is_pending).count()
    }

    /// True if something is left.
    fn pay_debt(&mut self, left: &mut u32) -> bool {
        let paid = self.debt.min((*left).into());
        self.debt -= paid;
        *left -= paid as u32;
        *left > 0
    }

    fn job(&mut self, ticket: Ticket) -> Option<&mut Job> {
        let job = self.jobs.values.get_mut(ticket.slot)?;
        (job.serial == ticket.serial && self.mark.admits(ticket.mark)).then_some(job)
    }

    fn end_search(&mut self, slot: usize) {
        self.pending -= 1;
        if let Some(index) = self.jobs.values[slot].search.take() {
            self.debt += self.searches.values[index].debt();
            self.searches.values[index].cancel();
            self.searches.give_back(index);
        }
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler").field("pending", &self.pending()).finish_non_exhaustive()
    }
}
