//! The public search: runs attempts a slice at a time, until one gives an answer that still holds.

use std::fmt;

use super::attempt::Attempt;
use crate::meter::{Meter, Work};
use crate::query::{Path, PathRequest, Recheck, Status};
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
    /// The state of the world that the attempt works on. `None` between attempts.
    snapshot: Option<Snapshot>,
    meter: Meter,
    attempt: Attempt,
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
        self.attempt.stop();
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
        while self.meter.has_budget() && self.status == Status::Searching {
            match &self.snapshot {
                Some(snapshot) if snapshot.map.is_same(world.map()) => {
                    if self.attempt.is_done() {
                        self.finish(world, &request);
                    } else {
                        self.attempt.advance(&snapshot.geometry(), &request, &mut self.meter);
                    }
                }
                _ => self.begin(world, &request),
            }
        }
        if self.status == Status::Searching {
            self.request = Some(request);
        }
        self.meter.used()
    }

    fn begin(&mut self, world: &World, request: &PathRequest) {
        self.attempt.begin(world, request, &mut self.meter);
        self.attempt.path.revision = world.history.now;
        if self.attempt.is_done() {
            self.snapshot = None;
            self.status = self.attempt.outcome;
        } else {
            self.snapshot = world.snapshot(request.agent);
        }
    }

    /// Ends the search if its answer holds in the world as it is now. If not, the next step starts over.
    fn finish(&mut self, world: &World, request: &PathRequest) {
        self.snapshot = None;
        let mut boxes = 0;
        if self.answer_holds(world, request, &mut boxes) {
            self.attempt.path.meets_swing = self.meets_swing(world, &mut boxes);
            self.attempt.path.revision = world.history.now;
            self.status = self.attempt.outcome;
        } else {
            // The limit is on one attempt, or a busy doorway would end in "out of budget".
            self.meter.expanded = 0;
        }
        self.meter.charge(Work::Sight(boxes));
    }

    fn answer_holds(&mut self, world: &World, request: &PathRequest, boxes: &mut u32) -> bool {
        if self.attempt.path.revision == world.history.now {
            return true;
        }
        if self.attempt.has_way_opened(world, request) {
            return false;
        }
        let path = &self.attempt.path;
        let Some(geometry) = world.geometry(request.agent) else { return false };
        let space = geometry.filtered(Filter::opening(Opens::NamedBy(&path.waypoints)));
        Recheck::since(world, path.revision).is_in_sight(&space, &path.waypoints, boxes)
    }

    /// Whether the path passes where the leaf of a door that it opens will stand.
    fn meets_swing(&self, world: &World, boxes: &mut u32) -> bool {
        let Path { waypoints, agent, .. } = &self.attempt.path;
        if self.attempt.avoids_swing || waypoints.iter().all(|waypoint| waypoint.door.is_none()) {
            return false;
        }
        let Some(geometry) = world.geometry(*agent) else { return false };
        let space = geometry.filtered(Filter { opens: Opens::NamedBy(waypoints), avoids_swing: true });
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
