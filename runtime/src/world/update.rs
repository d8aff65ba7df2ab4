//! Carries out checked changes: solids first, then each agent's free space and components.

use std::cell::RefCell;
use std::sync::Arc;

use glam::IVec3;
use navbake_core::cells::PieceId;
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::kernels::{CellBuilder, Cover};

use super::rebuild::Replacement;
use super::remesh::remesh;
use super::{PathfindingObstacle, Placed, World};
use crate::map::{AgentId, ObstacleId, ObstacleKind};
use crate::space::{ComponentSet, Geometry, ObstacleState, OpenSpace, Removal};

/// A change that has passed every check, and so cannot fail.
pub enum CheckedChange {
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
        state: ObstacleState,
    },
}

thread_local! {
    /// Tens of kilobytes that no world needs to own.
    static BUILDER: RefCell<CellBuilder> = RefCell::default();
}

impl World {
    /// Changes all the solids first, so that each block is rebuilt once.
    pub(super) fn carry_out(&mut self, changes: Vec<CheckedChange>) {
        // The boxes around the solids that need a rebuild, and around all that changed, door leaves included.
        let mut dirty = Vec::new();
        let mut changed = Span::EMPTY;
        for change in changes {
            match change {
                CheckedChange::Door { index, state } => changed = changed.union(self.swing(index, state)),
                CheckedChange::Remove(id) => changed = changed.union(self.lift(id, &mut dirty)),
                CheckedChange::Place { id, obstacle, carved, weight } => {
                    self.lift(id, &mut dirty);
                    self.set_down(id, obstacle, carved, weight, &mut dirty);
                }
            }
        }
        if !dirty.is_empty() {
            for agent in 0..self.agents.len() {
                self.rebuild(AgentId(agent as u8), &dirty);
            }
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
                Arc::make_mut(&mut self.solids).set(&self.map, block, id, placed.carved, None);
                dirty.push(span);
            }
        } else if let Some((index, kind)) = self.standing(id) {
            if kind != ObstacleKind::Prop {
                return self.swing(index, ObstacleState::Gone);
            }
            self.set_state(index, ObstacleState::Gone);
            dirty.push(Span::from_corners(self.map.tables().scene.obstacles[index].corners[0]));
        }
        Span::EMPTY
    }

    /// Voxelizes a shape and adds it to the solids.
    fn set_down(
        &mut self,
        id: ObstacleId,
        obstacle: PathfindingObstacle,
        carved: bool,
        weight: u64,
        dirty: &mut Vec<Span>,
    ) {
        let extent = self.map.layout().extent;
        let cover = if carved { Cover::Enclosed } else { Cover::Touched };
        let voxels = obstacle
            .with_solid(&self.map, |solid| {
                let mut voxels = solid.voxels(extent, cover);
                if !carved && self.map.has_walkers() {
                    solid.add_facets(extent, &mut voxels);
                }
                voxels
            })
            .unwrap_or_default();
        let mut blocks = Vec::with_capacity(voxels.len());
        for (block, bricks) in voxels {
            blocks.push((block, bricks.view().span().moved(block << BLOCK_SHIFT)));
            Arc::make_mut(&mut self.solids).set(&self.map, block, id, carved, Some(bricks));
        }
        dirty.extend(blocks.iter().map(|&(_, span)| span));
        self.weight += weight;
        self.placed.insert(id, Arc::new(Placed { obstacle, carved, weight, blocks }));
    }

    fn set_state(&mut self, index: usize, state: ObstacleState) {
        let states = Arc::make_mut(&mut self.states);
        states.resize(states.len().max(index + 1), ObstacleState::Exported);
        states[index] = state;
    }

    /// Changes the state of a door. Its pieces exist already, so only the components need work.
    fn swing(&mut self, index: usize, state: ObstacleState) -> Span {
        if self.state(index) == state {
            return Span::EMPTY;
        }
        let mut open_before = Vec::new();
        for agent in (0..self.agents.len() as u8).map(AgentId) {
            for set in ComponentSet::ALL {
                open_before.push((agent, set, open_pieces_of_door(&self.space_for(agent, set), index)));
            }
        }
        self.set_state(index, state);
        for (agent, set, before) in open_before {
            let space = self.space_for(agent, set);
            let after = open_pieces_of_door(&space, index);
            let removal = Removal::of(&space, without(&before, &after));
            self.renumber(agent, set, &removal, &without(&after, &before));
        }
        let [closed, open] = self.map.tables().scene.obstacles[index].corners.map(Span::from_corners);
        closed.union(open)
    }

    /// Rebuilds the agent's free space around the `dirty` solids, and brings its components up to date.
    fn rebuild(&mut self, agent: AgentId, dirty: &[Span]) {
        let space = self.space_for(agent, ComponentSet::DoorsAsTheyStand);
        let affected =
            dirty.iter().map(|span| space.body().affected_by(*span).intersection(space.layout.bounds));
        let mut blocks: Vec<IVec3> = affected.flat_map(|span| span.blocks().points()).collect();
        blocks.sort_unstable_by_key(IVec3::to_array);
        blocks.dedup();
        blocks.retain(|&block| CellBuilder::depends_on(&self.solids(), space.body(), block, dirty));
        let replacement =
            BUILDER.with_borrow_mut(|builder| Replacement::of(&space, &self.solids(), &blocks, builder));
        if replacement.is_empty() {
            return;
        }
        // What the old pieces joined must be noted before they are replaced.
        let mut removals = Vec::new();
        for &set in self.component_sets() {
            let space = self.space_for(agent, set);
            removals.push((set, Removal::of(&space, replacement.old_pieces(&space))));
        }
        let added = replacement.new_pieces();
        let replaced = replacement.spans();
        let patches = Arc::make_mut(&mut self.agents[agent.index()].patches);
        replacement.apply(&self.map, agent, patches);
        remesh(&self.map, agent, patches, &replaced);
        for (set, removal) in &removals {
            self.renumber(agent, *set, removal, &added);
        }
    }

    /// The space that one of an agent's two sets of components describes.
    fn space_for(&self, agent: AgentId, set: ComponentSet) -> OpenSpace<'_> {
        Geometry::new(&self.map, agent, &self.agents[agent.index()].patches, &self.states)
            .filtered(set.filter())
    }

    fn renumber(&mut self, agent: AgentId, set: ComponentSet, removal: &Removal, added: &[PieceId]) {
        let state = &mut self.agents[agent.index()];
        let space = Geometry::new(&self.map, agent, &state.patches, &self.states).filtered(set.filter());
        Arc::make_mut(&mut state.components[set.index()]).update(&space, removal, added);
    }
}

/// The pieces of either pose of a door that are open in `space`, sorted.
fn open_pieces_of_door(space: &OpenSpace, door: usize) -> Vec<PieceId> {
    let mut open = Vec::new();
    space.for_each_piece_of_door(door, |cell, index| {
        if let Some(piece) = space.open_piece_in(cell, index) {
            open.push(piece.id);
        }
    });
    open.sort_unstable();
    open.dedup();
    open
}

/// `others` must be sorted.
fn without(all: &[PieceId], others: &[PieceId]) -> Vec<PieceId> {
    all.iter().copied().filter(|id| others.binary_search(id).is_err()).collect()
}
