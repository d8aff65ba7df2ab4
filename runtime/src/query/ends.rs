//! Snaps the ends of a request, and tells whether they are connected.

use navbake_core::grid::Span;

use super::snap::surroundings;
use super::{Connectivity, Direction, PathRequest, Snap, Snapper, Spot, Status, default_snap};
use crate::space::OpenSpace;
use crate::world::{Revision, Subject, World};

/// What looking at one door, border or traversal costs, in the units of [`Snapper::work`].
const JOIN_WORK: u32 = 8;

/// Memory for placing ends, reused from request to request.
#[derive(Default)]
pub struct Placer {
    pub snapper: Snapper,
    /// Spread from the start of the last request, unless all its goals were in the start's component.
    pub connectivity: Connectivity,
    /// Those of its goals that can be reached.
    pub goals: Vec<Goal>,
}

/// A goal, snapped, and its index in the request.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    pub index: usize,
    pub spot: Spot,
}

/// Two free points that the agent gets between.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trip {
    pub start: Spot,
    pub goal: Spot,
}

pub struct Ends {
    pub start: Spot,
    /// The first goal that can be reached, or else the first that is free. An error if none is.
    pub goal: Result<Spot, Status>,
    pub connected: bool,
}

impl Placer {
    /// An error if there is no start.
    pub fn ends(&mut self, world: &World, request: &PathRequest) -> Result<Ends, Status> {
        let open = &world.geometry(request.agent).ok_or(Status::UnknownAgent)?.filtered(request.filter());
        let space = &open.filtered(open.filter.opening_nothing());
        let within = match request.snap {
            Some(metres) => space.layout.length_in_voxels(metres.max(0.0)),
            None => default_snap(space),
        };
        let from = Snap { space, solids: &world.solids(), position: request.from, within };
        let start = self.place(from, Status::StartBlocked)?;
        self.goals.clear();
        // The first goal that is of no use, unless a later one is at least free.
        let mut failed: Option<Result<Spot, Status>> = None;
        let mut is_spread = false;
        for (index, &position) in request.goals().iter().enumerate() {
            let to = Snap { position, ..from };
            let goal = self.place(to, Status::GoalBlocked);
            if self.snapper.is_paused() {
                break;
            }
            // Most trips need no listed door, no area and no traversal, so those are looked at only if need be.
            let mut reached =
                goal.ok().filter(|goal| Connectivity::share_a_component(world, open, [&start, goal]));
            if reached.is_none() {
                if !is_spread {
                    self.spread(world, open, &start);
                    is_spread = true;
                }
                reached = goal.ok().and_then(|goal| self.reached_instead(to, &goal));
            }
            // One end may move to the other's side. Both at once could move a whole path through a floor.
            if let (None, Ok(goal), [_]) = (reached, goal, request.goals())
                && let Some(start) = self.start_instead(from, &start, &goal)
            {
                self.goals.push(Goal { index, spot: goal });
                return Ok(Ends { start, goal: Ok(goal), connected: true });
            }
            if reached.is_none() && goal.is_ok() {
                reached = self.snapper.beside_furniture(to, |piece| self.connectivity.reaches(piece));
            }
            match reached {
                Some(spot) => self.goals.push(Goal { index, spot }),
                None if failed.is_none_or(|known| known.is_err() && goal.is_ok()) => failed = Some(goal),
                None => {}
            }
        }
        let goal =
            self.goals.first().map(|goal| Ok(goal.spot)).or(failed).unwrap_or(Err(Status::GoalBlocked));
        Ok(Ends { start, goal, connected: !self.goals.is_empty() })
    }

    /// Has the snapper forget what a change since `revision` may have made wrong. True if it had found any of that.
    pub fn catch_up(&mut self, world: &World, request: &PathRequest, revision: Revision) -> bool {
        if revision == world.history.now {
            return false;
        }
        let is_untouched = world.geometry(request.agent).is_some_and(|geometry| {
            let is_near = |solids: Span| {
                let mut ends = request.goals().iter().chain([&request.from]);
                let free = geometry.body().affected_by(solids);
                ends.any(|&end| surroundings(&geometry, end).overlaps(free))
            };
            ![Subject::Solids, Subject::Areas]
                .iter()
                .any(|&of| world.history.has_changed(of, revision, is_near))
        });
        self.snapper.forget(is_untouched)
    }

    /// Has [`Self::connectivity`] tell what a start reaches. `space` has the request's filter.
    pub fn spread(&mut self, world: &World, space: &OpenSpace, start: &Spot) {
        self.snapper.work =
            self.snapper.work.saturating_add(JOIN_WORK * self.connectivity.begin(world, space));
        self.connectivity.spread_from(space, start, Direction::Forwards);
    }

    /// See [`Connectivity::release`].
    pub fn release(&mut self) {
        self.connectivity.release();
    }

    fn place(&mut self, snap: Snap, if_blocked: Status) -> Result<Spot, Status> {
        let layout = snap.space.layout;
        if !layout.holds(layout.to_voxels(snap.position)) {
            return Err(Status::OutOfBounds);
        }
        self.snapper.nearest(snap).ok_or(if_blocked)
    }

    /// The goal if the start reaches it, or else a place that is about as near to what was asked for.
    fn reached_instead(&mut self, snap: Snap, goal: &Spot) -> Option<Spot> {
        if self.connectivity.reaches_spot(snap.space, goal) {
            return Some(*goal);
        }
        self.snapper.instead(snap, goal, |piece| self.connectivity.reaches(piece))
    }

    /// A place that is about as near as `start`, from which the goal is reached.
    fn start_instead(&mut self, snap: Snap, start: &Spot, goal: &Spot) -> Option<Spot> {
        self.connectivity.spread_from(snap.space, goal, Direction::Backwards);
        let found = self.snapper.instead(snap, start, |piece| self.connectivity.reaches(piece));
        self.connectivity.spread_from(snap.space, start, Direction::Forwards);
        found
    }
}
