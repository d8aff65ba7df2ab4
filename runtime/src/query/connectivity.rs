//! Which pieces one query's agent gets between.
//!
//! A world keeps components for the doors as they stand, and for an agent that opens them all. For an agent
//! that may open only some, the first of those are joined here, across each of its doors.

use std::sync::Arc;

use navbake_core::cells::PieceId;
use navbake_core::sets::SparseSets;
use rustc_hash::FxHashSet;

use super::Spot;
use crate::map::AgentId;
use crate::space::{Components, Filter, OpenPiece, OpenSpace, Opens};
use crate::world::World;

/// Reusable from query to query.
#[derive(Default)]
pub struct Connectivity {
    components: Option<Arc<Components>>,
    /// The components that the agent's own doors join.
    joined: SparseSets,
    seen: FxHashSet<PieceId>,
    stack: Vec<PieceId>,
}

impl Connectivity {
    /// Starts from the world's components. The doors of [`Opens::Only`] count after [`Self::join_doors`].
    pub fn begin(&mut self, world: &World, agent: AgentId, filter: Filter) {
        self.components = Some(world.components(agent, matches!(filter.opens, Opens::All)).clone());
        self.joined.clear();
    }

    /// Lets go of the world's components, which it would otherwise have to copy to change.
    pub fn release(&mut self) {
        self.components = None;
    }

    /// Equal for pieces that the agent gets between.
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        self.joined.root(self.components.as_ref().map_or(0, |components| components.of(piece)))
    }

    pub fn of_spot(&self, space: &OpenSpace, spot: &Spot) -> Option<u32> {
        space.open_piece(spot.piece).map(|piece| self.of(&piece))
    }

    /// Joins the components on the sides of each door that the filter lists, and returns how many it lists.
    ///
    /// `closed` has the doors as they stand.
    pub fn join_doors(&mut self, closed: &OpenSpace, filter: Filter) -> u32 {
        let Opens::Only(doors) = filter.opens else { return 0 };
        let open = closed.filtered(filter);
        let mut count = 0;
        self.seen.clear();
        for (index, _) in doors.iter().filter_map(|&door| closed.map.obstacle_record(door)) {
            count += 1;
            closed.for_each_piece_of_door(index, |cell, piece| {
                let is_freed = open.is_open(&cell, piece) && !closed.is_open(&cell, piece);
                if is_freed && self.seen.insert(cell.piece_id(piece)) {
                    self.join_around(closed, &open, cell.piece_id(piece));
                }
            });
        }
        count
    }

    /// Floods the pieces that only open doors free, and joins all the components that they touch.
    fn join_around(&mut self, closed: &OpenSpace, open: &OpenSpace, seed: PieceId) {
        let mut first = None;
        self.stack.push(seed);
        while let Some(piece) = self.stack.pop().and_then(|id| open.open_piece(id)) {
            for (_, next) in open.neighbours(&piece) {
                if closed.is_open(&next.cell, next.id.index) {
                    let component = self.of(&next);
                    self.joined.join(*first.get_or_insert(component), component);
                } else if self.seen.insert(next.id) {
                    self.stack.push(next.id);
                }
            }
        }
    }
}
