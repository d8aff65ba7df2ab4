//! Shares one node budget a tick among all pending searches.
//!
//! This is stride scheduling (Waldspurger and Weihl): each search has a virtual time that advances with
//! the work it gets, more slowly at a higher priority, and the earliest goes next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use crate::query::{Path, PathRequest, Placer, Status};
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
/// It means something only to the scheduler that gave it out. Another can take it for one of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket {
    /// Counts requests, so it also settles ties in the order of asking.
    serial: u64,
    slot: usize,
}

/// Runs the path searches of all the bots in one world, within a budget.
///
/// The same calls give the same results on the same ticks. Memory is reused, so once it has seen its
/// busiest tick and its largest search it allocates nothing.
#[derive(Default)]
pub struct Scheduler {
    jobs: Pool<Job>,
    searches: Pool<Search>,
    /// Pending requests by the virtual time at which their next turn ends.
    turns: BinaryHeap<Reverse<(u64, Ticket)>>,
    /// The virtual time of the latest turn. New requests start from it.
    now: u64,
    serial: u64,
    /// Pilots snap with this, so that each need not own the memory.
    pub(super) placer: Placer,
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
        let ticket = Ticket { serial: self.serial, slot: self.jobs.take() };
        let job = &mut self.jobs.values[ticket.slot];
        job.serial = ticket.serial;
        job.priority = priority;
        job.status = Status::Searching;
        job.request = Some(request.clone());
        self.turns.push(Reverse((self.now + priority.time_of(Search::DEFAULT_STEP), ticket)));
        ticket
    }

    /// Spends up to `budget` nodes on the pending searches, a few dozen at a turn.
    ///
    /// Returns how many it spent.
    pub fn tick(&mut self, world: &World, budget: u32) -> u32 {
        let mut left = budget;
        while left > 0
            && let Some(Reverse((time, ticket))) = self.turns.pop()
        {
            self.now = time;
            let job = &mut self.jobs.values[ticket.slot];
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
            self.turns.retain(|&Reverse((_, other))| other != ticket);
            self.end_search(ticket.slot);
        }
        self.jobs.give_back(ticket.slot);
        true
    }

    /// The number of requests that have not ended.
    pub fn pending(&self) -> usize {
        self.turns.len()
    }

    fn job(&mut self, ticket: Ticket) -> Option<&mut Job> {
        self.jobs.values.get_mut(ticket.slot).filter(|job| job.serial == ticket.serial)
    }

    fn end_search(&mut self, slot: usize) {
        if let Some(index) = self.jobs.values[slot].search.take() {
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
