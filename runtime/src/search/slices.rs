//! The public search: runs attempts a slice at a time, until one gives an answer that still holds.

use std::fmt;

use super::attempt::Attempt;
use crate::meter::{Meter, Work};
use crate::query::{Path, PathRequest, Recheck, Status};
use crate::space::{Filter, Opens, Snapshot, Waypoint};
use crate::world::World;

/// A search that changes have made start over this often settles for what is left of its last path.
const MOST_RESTARTS: u32 = 8;

/// One path search and its memory. Keep it and reuse it: once warm, it allocates nothing.
///
/// A search works on the world as it was at its first step, so changes elsewhere never slow it. Before it
/// ends it checks its path against what changed, and starts over only if that path is now blocked. After
/// eight such restarts it ends as [`Status::OutOfBudget`], with the part of the path that is clear.
#[derive(Default)]
pub struct Search {
    request: Option<PathRequest>,
    status: Status,
    /// The state of the world that a paused attempt works on. One that ends within a slice takes none.
    snapshot: Option<Snapshot>,
    meter: Meter,
    attempt: Attempt,
    restarts: u32,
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
        self.request = Some(request.clone());
        self.status = Status::Searching;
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
        self.attempt.reset();
        self.restarts = 0;
        self.request = None;
        self.status = Status::Idle;
        self.snapshot = None;
        self.meter = Meter::default();
    }

    /// How the search stands.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The path, once the search has ended with one. Until then, and otherwise, it is empty.
    pub fn path(&self) -> &Path {
        static EMPTY: std::sync::LazyLock<Path> = std::sync::LazyLock::new(Path::default);
        if self.status == Status::Searching { &EMPTY } else { &self.attempt.path }
    }

    /// The nodes expanded so far, on all graphs. Sight tests are not counted.
    pub fn expanded(&self) -> u32 {
        self.meter.expanded
    }

    /// Like [`Self::advance`], but returns how much of the budget was used.
    pub(crate) fn spend(&mut self, world: &World, budget: u32) -> u32 {
        let Some(request) = self.request.take() else { return 0 };
        self.meter.refill(budget);
        let mut snapshot = self.snapshot.take().filter(|snapshot| snapshot.map.is_same(world.map()));
        let mut is_under_way = snapshot.is_some();
        while self.meter.has_budget() && self.status == Status::Searching {
            if !is_under_way {
                is_under_way = self.begin(world, &request);
            } else if self.attempt.is_done() {
                if self.finish(world, &request).is_some() {
                    snapshot = None;
                    is_under_way = false;
                }
            } else if let Some(geometry) =
                snapshot.as_ref().map(Snapshot::geometry).or_else(|| world.geometry(request.agent))
            {
                self.attempt.advance(&geometry, &request, &mut self.meter);
            }
        }
        if self.status == Status::Searching {
            if is_under_way {
                self.snapshot = snapshot.or_else(|| world.snapshot(request.agent));
            }
            self.request = Some(request);
        }
        self.meter.used()
    }

    /// What it has done beyond the budgets that it was given. Its next step would pay for that.
    pub(crate) fn debt(&self) -> u64 {
        self.meter.debt()
    }

    /// False if the meter ran out first.
    fn begin(&mut self, world: &World, request: &PathRequest) -> bool {
        let has_begun = self.attempt.begin(world, request, &mut self.meter);
        self.attempt.path.revision = world.history.now;
        if has_begun && self.attempt.is_done() {
            self.status = self.attempt.outcome;
        }
        has_begun
    }

    /// Ends the search if its answer holds in the world as it is now. If not, the next step starts over. `None` if the
    /// meter ran out first.
    fn finish(&mut self, world: &World, request: &PathRequest) -> Option<()> {
        let mut boxes = 0;
        let holds = self.attempt.path.revision == world.history.now
            || (!self.attempt.has_way_opened(world, request, &mut self.meter)?
                && self.is_clear(world, &self.attempt.path.waypoints, &mut boxes));
        if holds || self.restarts == MOST_RESTARTS {
            if !holds {
                self.settle(world, &mut boxes);
            }
            self.attempt.path.meets_swing = self.meets_swing(world, &mut boxes);
            self.attempt.path.revision = world.history.now;
            self.status = self.attempt.outcome;
        } else {
            self.restarts += 1;
            // The limit is on one attempt, or a busy doorway would end in "out of budget".
            self.meter.expanded = 0;
        }
        self.meter.charge(Work::Sight(boxes));
        Some(())
    }

    /// Whether some waypoints of the path can still be followed.
    fn is_clear(&self, world: &World, waypoints: &[Waypoint], boxes: &mut u32) -> bool {
        let path = &self.attempt.path;
        let Some(geometry) = world.geometry(path.agent) else { return false };
        Recheck::since(world, path.revision).is_in_sight(&geometry.filtered(path.filter()), waypoints, boxes)
    }

    /// Cuts the path off before its first segment that is blocked.
    fn settle(&mut self, world: &World, boxes: &mut u32) {
        let waypoints = &self.attempt.path.waypoints;
        let clear = waypoints.windows(2).take_while(|segment| self.is_clear(world, segment, boxes)).count();
        let path = &mut self.attempt.path;
        path.waypoints.truncate(if clear == 0 { 0 } else { clear + 1 });
        if let Some(last) = path.waypoints.last_mut() {
            last.traversal = None;
        }
        path.partial = clear > 0;
        path.cost = world.path_cost(path);
        self.attempt.outcome = Status::OutOfBudget;
    }

    /// Whether the path passes where the leaf of a door that it opens will stand.
    fn meets_swing(&self, world: &World, boxes: &mut u32) -> bool {
        let Path { waypoints, agent, .. } = &self.attempt.path;
        if self.attempt.avoids_swing || waypoints.iter().all(|waypoint| waypoint.door.is_none()) {
            return false;
        }
        let Some(geometry) = world.geometry(*agent) else { return false };
        let space =
            geometry.filtered(Filter { avoids_swing: true, ..Filter::opening(Opens::NamedBy(waypoints)) });
        !Recheck::everything(world).is_in_sight(&space, waypoints, boxes)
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
