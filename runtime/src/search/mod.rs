//! Finds paths, in one call or a few nodes at a time.

mod boxes;
mod closest;
mod doorways;
mod frontier;
mod graphs;
mod machine;
mod nearest_sectors;
mod offers;
mod shortcut;
mod tighten;
mod tree;
mod turns;

use std::fmt;

use self::machine::{BOXES_PER_NODE, Machine};
use crate::query::{Path, PathRequest, Status, is_route_clear};
use crate::space::{Filter, Opens, Snapshot};
use crate::world::World;

/// One path search and its memory. Keep it and reuse it: once warm, it allocates nothing.
///
/// A search works on the world as it was at its first step, so changes elsewhere never slow it. Before it
/// ends it checks its path against what changed, and starts over only if that path is now blocked.
#[derive(Default)]
pub struct Search {
    request: Option<PathRequest>,
    status: Status,
    /// `None` until the first step.
    snapshot: Option<Snapshot>,
    /// Work done beyond the last budget, which the next one pays for.
    debt: u32,
    machine: Machine,
}

impl Search {
    /// The usual budget for [`Self::advance`], in nodes: a game can afford it each frame for a few searches.
    /// It is 75 in every release.
    pub const DEFAULT_STEP: u32 = 75;

    /// An idle search.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches to the end, in one call.
    pub fn run(&mut self, world: &World, request: &PathRequest) -> Status {
        self.start(request);
        while self.advance(world, u32::MAX) == Status::Searching {}
        self.status
    }

    /// Drops any earlier search and sets up a new one. The work is done by [`Self::advance`].
    pub fn start(&mut self, request: &PathRequest) {
        self.cancel();
        (self.request, self.status) = (Some(request.clone()), Status::Searching);
    }

    /// Does about `budget` nodes' worth of work. Snapping, sight tests and smoothing count too.
    ///
    /// It never expands more nodes than that. However a search is sliced, it gives the same path.
    pub fn advance(&mut self, world: &World, budget: u32) -> Status {
        self.spend(world, budget);
        self.status
    }

    /// Stops the search and forgets its path. Its memory is kept for the next.
    pub fn cancel(&mut self) {
        self.machine.stop();
        (self.request, self.status, self.snapshot) = (None, Status::Idle, None);
        (self.debt, self.machine.expanded) = (0, 0);
    }

    /// How the search stands.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The path, once the search has ended with one. Until then, and otherwise, it is empty.
    pub fn path(&self) -> &Path {
        static EMPTY: std::sync::LazyLock<Path> = std::sync::LazyLock::new(Path::default);
        if self.status == Status::Searching { &EMPTY } else { &self.machine.path }
    }

    /// The nodes expanded so far, on all graphs. Sight tests are not counted.
    pub fn expanded(&self) -> u32 {
        self.machine.expanded
    }

    /// Like [`Self::advance`], but returns how much of the budget was used.
    pub(crate) fn spend(&mut self, world: &World, budget: u32) -> u32 {
        let Some(request) = self.request.take() else { return 0 };
        let mut spent = u64::from(self.debt);
        while spent < budget.into() && self.status == Status::Searching {
            spent += match self.snapshot.take().filter(|snapshot| snapshot.map.is_same(world.map())) {
                None => self.begin(world, &request),
                Some(_) if self.machine.is_done() => self.finish(world, &request),
                Some(snapshot) => {
                    let work = self.work(&snapshot, &request, u64::from(budget) - spent);
                    self.snapshot = Some(snapshot);
                    work
                }
            };
        }
        self.request = Some(request).filter(|_| self.status == Status::Searching);
        self.debt = u32::try_from(spent.saturating_sub(budget.into())).unwrap_or(u32::MAX);
        spent.min(budget.into()) as u32
    }

    fn begin(&mut self, world: &World, request: &PathRequest) -> u64 {
        let cost = self.machine.begin(world, request);
        self.machine.path.revision = world.history.now;
        if self.machine.is_done() {
            self.status = self.machine.outcome;
        } else {
            self.snapshot = world.snapshot(request.agent);
        }
        cost.into()
    }

    fn work(&mut self, snapshot: &Snapshot, request: &PathRequest, budget: u64) -> u64 {
        let (mut space, mut spent) = (snapshot.geometry().filtered(request.doors.filter()), 0);
        while spent < budget && !self.machine.is_done() {
            space.filter.avoids_swing = self.machine.avoids_swing;
            spent += u64::from(self.machine.step(&space, request));
        }
        spent
    }

    /// Ends the search if its answer holds in the world as it is now. If not, the next step starts over.
    fn finish(&mut self, world: &World, request: &PathRequest) -> u64 {
        let is_outdated =
            self.machine.path.revision != world.history.now && self.machine.has_way_opened(world, request);
        let (path, mut boxes) = (&mut self.machine.path, 0);
        let space = world
            .space(request.agent)
            .filter(|_| !is_outdated)
            .map(|space| space.filtered(Filter::opening(Opens::NamedBy(&path.waypoints))));
        let changes = world.history.since(path.revision);
        if let Some(mut space) =
            space.filter(|space| is_route_clear(&space, &path.waypoints, changes, &mut boxes))
        {
            space.filter.avoids_swing = true;
            path.meets_swing = !self.machine.avoids_swing
                && path.waypoints.iter().any(|waypoint| waypoint.door.is_some())
                && !is_route_clear(&space, &path.waypoints, None::<std::iter::Empty<_>>, &mut boxes);
            (path.revision, self.status) = (world.history.now, self.machine.outcome);
        } else {
            // The limit is on one attempt, or a busy doorway would end in "out of budget".
            self.machine.expanded = 0;
        }
        (boxes / BOXES_PER_NODE).into()
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("status", &self.status)
            .field("expanded", &self.expanded())
            .finish_non_exhaustive()
    }
}
