//! Snaps the two ends of a request, and tells whether they are connected.

use super::{Connectivity, PathRequest, Snap, Snapper, Spot, Status, default_snap};
use crate::world::World;

/// What joining the two sides of one door costs, in the units of [`Snapper::work`].
const DOOR_WORK: u32 = 8;

/// Memory for placing ends, reused from request to request.
#[derive(Default)]
pub struct Placer {
    pub snapper: Snapper,
    /// For the agent and the doors of the last request.
    pub connectivity: Connectivity,
}

/// Two free points that the agent gets between.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trip {
    pub start: Spot,
    pub goal: Spot,
}

pub struct Ends {
    pub start: Spot,
    /// An error if the goal is blocked or out of bounds.
    pub goal: Result<Spot, Status>,
    pub connected: bool,
}

impl Placer {
    /// An error if there is no start.
    pub fn ends(&mut self, world: &World, request: &PathRequest) -> Result<Ends, Status> {
        let space = &world.space(request.agent).ok_or(Status::UnknownAgent)?;
        let within = match request.snap {
            Some(metres) => space.layout.length_in_voxels(metres.max(0.0)),
            None => default_snap(space),
        };
        let from = Snap { space, solids: &world.solids(), position: request.from, within };
        let to = Snap { position: request.to, ..from };
        let start = self.place(from, Status::StartBlocked)?;
        let goal = self.place(to, Status::GoalBlocked);

        self.connectivity.begin(world, request.agent, request.filter());
        let are_connected = |known: &Connectivity| {
            goal.is_ok_and(|goal| known.of_spot(space, &start) == known.of_spot(space, &goal))
        };
        // Most trips need none of the listed doors, so those are looked at only now.
        if !are_connected(&self.connectivity) {
            self.snapper.work += DOOR_WORK * self.connectivity.join_doors(space, request.filter());
        }
        let connected = are_connected(&self.connectivity);
        if !connected && let Ok(goal) = goal {
            // One end may move to the other's side. Both at once could move a whole path through a floor.
            if let Some(goal) = self.on_side_of(to, &goal, &start) {
                return Ok(Ends { start, goal: Ok(goal), connected: true });
            }
            if let Some(start) = self.on_side_of(from, &start, &goal) {
                return Ok(Ends { start, goal: Ok(goal), connected: true });
            }
            let wanted = self.connectivity.of_spot(space, &start);
            if let Some(goal) =
                self.snapper.beside_furniture(to, |piece| Some(self.connectivity.of(piece)) == wanted)
            {
                return Ok(Ends { start, goal: Ok(goal), connected: true });
            }
        }
        Ok(Ends { start, goal, connected })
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

    /// A place for an end that is about as near as `nearest`, and that `other` reaches.
    fn on_side_of(&mut self, snap: Snap, nearest: &Spot, other: &Spot) -> Option<Spot> {
        let wanted = self.connectivity.of_spot(snap.space, other);
        self.snapper.instead(snap, nearest, |piece| Some(self.connectivity.of(piece)) == wanted)
    }
}
