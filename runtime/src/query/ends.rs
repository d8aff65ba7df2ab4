//! Whether two places are connected, without a search.

use std::sync::Arc;

use navbake_core::cells::PieceId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::snap::{Snap, Snapper, Spot};
use super::{PathRequest, Status, default_snap};
use crate::space::{Components, Filter, OpenPiece, OpenSpace, Opens};
use crate::world::{PathfindingObstacle, World, WorldError};

/// Snaps the two ends of a request and tells whether they are connected. Reusable.
#[derive(Default)]
pub struct Reach {
    pub snapper: Snapper,
    components: Option<Arc<Components>>,
    /// The components that named doors join, each pointing to a lesser one.
    joined: FxHashMap<u32, u32>,
    seen: FxHashSet<PieceId>,
    stack: Vec<PieceId>,
}

pub struct Ends {
    pub start: Spot,
    /// An error if the goal is blocked or out of bounds.
    pub goal: Result<Spot, Status>,
    pub connected: bool,
}

impl Reach {
    pub fn ends(&mut self, world: &World, request: &PathRequest) -> Result<Ends, Status> {
        let (space, solids) = (&world.space(request.agent).ok_or(Status::UnknownAgent)?, &world.solids());
        let within =
            request.snap.map_or(default_snap(space), |metres| space.layout.length_in_voxels(metres.max(0.0)));
        let snap = |position| Snap { space, solids, position, within };
        let mut place = |position, blocked| match space.layout.holds(space.layout.to_voxels(position)) {
            true => self.snapper.nearest(snap(position)).ok_or(blocked),
            false => Err(Status::OutOfBounds),
        };
        let (start, goal) =
            (place(request.from, Status::StartBlocked)?, place(request.to, Status::GoalBlocked));
        let opens = request.doors.filter().opens;
        self.components = Some(world.components(request.agent, matches!(opens, Opens::All)).clone());
        self.joined.clear();
        let are_connected =
            |reach: &Self| goal.is_ok_and(|goal| reach.of_spot(space, &start) == reach.of_spot(space, &goal));
        if !are_connected(self) {
            self.join_doors(space, opens);
        }
        let (Ok(nearest), false) = (goal, are_connected(self)) else {
            return Ok(Ends { start, goal, connected: goal.is_ok() });
        };
        // One end may move to the other's side. Both at once could move a whole path through a floor.
        let mut snapper = std::mem::take(&mut self.snapper);
        let mut towards = |position, own: &Spot, other: &Spot| {
            let wanted = self.of_spot(space, other);
            snapper.instead(snap(position), own, |piece| Some(self.of(piece)) == wanted)
        };
        let pair = towards(request.to, &nearest, &start).map(|goal| (start, goal));
        let pair = pair.or_else(|| towards(request.from, &start, &nearest).map(|start| (start, nearest)));
        self.snapper = snapper;
        Ok(pair.map_or(Ends { start, goal, connected: false }, |(start, goal)| Ends {
            start,
            goal: Ok(goal),
            connected: true,
        }))
    }

    /// Lets go of the world's components, which it would otherwise have to copy to change.
    pub fn release(&mut self) {
        self.components = None;
    }

    /// Equal for pieces that the agent of the last request gets between.
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        self.root(self.components.as_ref().map_or(0, |components| components.of(piece)))
    }

    pub fn of_spot(&self, space: &OpenSpace, spot: &Spot) -> Option<u32> {
        space.open_piece(spot.piece).map(|piece| self.of(&piece))
    }

    fn root(&self, mut component: u32) -> u32 {
        while let Some(&lesser) = self.joined.get(&component) {
            component = lesser;
        }
        component
    }

    /// Joins the components on the sides of each named door.
    pub fn join_doors(&mut self, closed: &OpenSpace, opens: Opens) {
        let Opens::Only(doors) = opens else { return };
        let open = closed.filtered(Filter::opening(opens));
        self.seen.clear();
        for (index, _) in doors.iter().filter_map(|&door| closed.map.obstacle_record(door)) {
            self.snapper.work += 8;
            closed.for_each_piece_of_door(index, |cell, piece| {
                if open.is_open(&cell, piece)
                    && !closed.is_open(&cell, piece)
                    && self.seen.insert(cell.piece_id(piece))
                {
                    self.stack.push(cell.piece_id(piece));
                    self.join_around(closed, &open);
                }
            });
        }
    }

    /// Floods the pieces that only open doors free, from those on the stack, and joins all that they touch.
    fn join_around(&mut self, closed: &OpenSpace, open: &OpenSpace) {
        let mut first = None;
        while let Some(piece) = self.stack.pop().and_then(|id| open.open_piece(id)) {
            for (_, next) in open.neighbours(&piece) {
                if closed.is_open(&next.cell, next.id.index) {
                    let theirs = self.of(&next);
                    let ours = self.root(*first.get_or_insert(theirs));
                    if ours != theirs {
                        self.joined.insert(ours.max(theirs), ours.min(theirs));
                    }
                } else if self.seen.insert(next.id) {
                    self.stack.push(next.id);
                }
            }
        }
    }
}

impl World {
    /// Whether a search with no node limit would find a path. It takes no search to tell.
    ///
    /// The ends are snapped, and the request's doors count, as for a path.
    pub fn is_reachable(&self, request: &PathRequest) -> bool {
        Reach::default().ends(self, request).is_ok_and(|ends| ends.connected)
    }

    /// Whether adding `obstacle` would leave no path for a request that has one now. The world does not change.
    ///
    /// This costs about as much as adding it, and a copy of the world's lists of changes.
    pub fn would_cut(
        &self,
        obstacle: &PathfindingObstacle,
        request: &PathRequest,
    ) -> Result<bool, WorldError> {
        let mut trial = self.clone();
        trial.add(obstacle.clone())?;
        Ok(self.is_reachable(request) && !trial.is_reachable(request))
    }
}
