//! Carries out checked changes: solids first, then each agent's free space and components.

use std::cell::RefCell;
use std::sync::Arc;

use glam::IVec3;
use navbake_core::cells::PieceId;
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::kernels::{CellBuilder, Cover};

use super::rebuild::Replacement;
use super::{PathfindingObstacle, Placed, World};
use crate::map::{AgentId, ObstacleId, ObstacleKind};
use crate::space::{EXPORTED, Filter, GONE, Geometry, OpenSpace, Opens, Removal};

/// A change that cannot fail.
pub enum Step {
    /// Takes the place of whatever has this handle.
    Place {
        id: ObstacleId,
        obstacle: PathfindingObstacle,
        carved: bool,
        weight: u64,
    },
    Remove(ObstacleId),
    Door {
        index: usize,
        state: u8,
    },
}

/// Whom each of an agent's two sets of components is for.
const OPENERS: [Opens; 2] = [Opens::None, Opens::All];

thread_local! {
    /// Tens of kilobytes that no world needs to own.
    static BUILDER: RefCell<CellBuilder> = RefCell::default();
}

impl World {
    pub(super) fn take_steps(&mut self, steps: Vec<Step>) {
        let (mut dirty, mut changed) = (Vec::new(), Span::EMPTY);
        for step in steps {
            match step {
                Step::Door { index, state } => changed = changed.union(self.swing(index, state)),
                Step::Remove(id) => changed = changed.union(self.lift(id, &mut dirty)),
                Step::Place { id, obstacle, carved, weight } => {
                    self.lift(id, &mut dirty);
                    self.set_down(id, obstacle, carved, weight, &mut dirty);
                }
            }
        }
        for agent in (0..self.agents.len()).filter(|_| !dirty.is_empty()) {
            self.rebuild(AgentId(agent as u8), &dirty);
        }
        changed = dirty.into_iter().fold(changed, Span::union);
        if !changed.is_empty() {
            self.history.record(changed);
        }
    }

    /// Takes away whatever has this handle. Returns what a door's leaf changed, which needs no rebuild.
    fn lift(&mut self, id: ObstacleId, dirty: &mut Vec<Span>) -> Span {
        if let Some(placed) = self.placed.remove(&id) {
            self.weight -= placed.weight;
            for &(block, span) in &placed.blocks {
                self.solids.set(&self.map, block, id, placed.carved, None);
                dirty.push(span);
            }
        } else if let Some((index, kind)) = self.standing(id) {
            if kind != ObstacleKind::Prop {
                return self.swing(index, GONE);
            }
            self.set_state(index, GONE);
            dirty.push(Span::from_corners(self.map.tables().scene.obstacles[index].corners[0]));
        }
        Span::EMPTY
    }

    fn set_down(
        &mut self,
        id: ObstacleId,
        obstacle: PathfindingObstacle,
        carved: bool,
        weight: u64,
        dirty: &mut Vec<Span>,
    ) {
        let (extent, cover) =
            (self.map.layout().extent, if carved { Cover::Enclosed } else { Cover::Touched });
        let voxels = obstacle.with_solid(&self.map, |solid| solid.voxels(extent, cover)).unwrap_or_default();
        let mut blocks = Vec::with_capacity(voxels.len());
        for (block, bricks) in voxels {
            blocks.push((block, bricks.view().span().moved(block << BLOCK_SHIFT)));
            self.solids.set(&self.map, block, id, carved, Some(bricks));
        }
        dirty.extend(blocks.iter().map(|&(_, span)| span));
        self.weight += weight;
        self.placed.insert(id, Arc::new(Placed { obstacle, carved, weight, blocks }));
    }

    fn set_state(&mut self, index: usize, state: u8) {
        let states = Arc::make_mut(&mut self.states);
        states.resize(states.len().max(index + 1), EXPORTED);
        states[index] = state;
    }

    /// Changes the state of a door. Its pieces exist already, so only the components need work.
    fn swing(&mut self, index: usize, state: u8) -> Span {
        if self.state(index) == state {
            return Span::EMPTY;
        }
        let open_pieces = |space: OpenSpace| {
            let mut open = Vec::new();
            space.for_each_piece_of_door(index, |cell, piece| {
                open.extend(space.open_piece_in(cell, piece).map(|p| p.id))
            });
            open.sort_unstable();
            open.dedup();
            open
        };
        let without = |all: &[PieceId], others: &[PieceId]| -> Vec<PieceId> {
            all.iter().copied().filter(|id| others.binary_search(id).is_err()).collect()
        };
        let sets = (0..self.agents.len() as u8).flat_map(|agent| [0, 1].map(|slot| (AgentId(agent), slot)));
        let before: Vec<_> =
            sets.map(|(agent, slot)| (agent, slot, open_pieces(self.space_for(agent, slot)))).collect();
        self.set_state(index, state);
        for (agent, slot, before) in before {
            let space = self.space_for(agent, slot);
            let after = open_pieces(space);
            let removal = Removal::of(&space, without(&before, &after));
            self.renumber(agent, slot, &removal, &without(&after, &before));
        }
        let [closed, open] = self.map.tables().scene.obstacles[index].corners.map(Span::from_corners);
        closed.union(open)
    }

    fn rebuild(&mut self, agent: AgentId, dirty: &[Span]) {
        let space = self.space_for(agent, 0);
        let reached =
            dirty.iter().map(|span| space.body().affected_by(*span).intersection(space.layout.bounds));
        let mut blocks: Vec<IVec3> = reached.flat_map(|span| span.blocks().points()).collect();
        blocks.sort_unstable_by_key(IVec3::to_array);
        blocks.dedup();
        let replacement =
            BUILDER.with_borrow_mut(|builder| Replacement::of(&space, &self.solids(), &blocks, builder));
        if replacement.is_empty() {
            return;
        }
        let spaces = (0..=usize::from(self.has_baked_obstacles())).map(|slot| self.space_for(agent, slot));
        let removals: Vec<_> =
            spaces.map(|space| Removal::of(&space, replacement.old_pieces(&space))).collect();
        let (added, patches) =
            (replacement.new_pieces(), Arc::make_mut(&mut self.agents[agent.index()].patches));
        replacement.apply(&self.map, agent, patches);
        removals.iter().enumerate().for_each(|(slot, removal)| self.renumber(agent, slot, removal, &added));
    }

    /// The space that one of an agent's two sets of components describes.
    fn space_for(&self, agent: AgentId, slot: usize) -> OpenSpace<'_> {
        Geometry::new(&self.map, agent, &self.agents[agent.index()].patches, &self.states)
            .filtered(Filter::opening(OPENERS[slot]))
    }

    fn renumber(&mut self, agent: AgentId, slot: usize, removal: &Removal, added: &[PieceId]) {
        let state = &mut self.agents[agent.index()];
        let space = Geometry::new(&self.map, agent, &state.patches, &self.states)
            .filtered(Filter::opening(OPENERS[slot]));
        Arc::make_mut(&mut state.components[slot]).update(&space, removal, added);
    }
}
