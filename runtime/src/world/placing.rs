//! The first half of a change: puts shapes among the solids and areas or takes them out, and swings doors.

use std::sync::Arc;

use navbake_core::cells::PieceId;
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::kernels::{Cover, ShapeVoxels, Solid};

use super::budget::{self, Budget};
use super::{PathfindingObstacle, Placed, Role, World};
use crate::map::{AgentId, ObstacleId, ObstacleKind};
use crate::space::{ComponentSet, ObstacleState, OpenSpace, Removal, gate_of_area};

/// A change that has passed every check, and so cannot fail.
#[derive(Clone)]
pub(super) enum CheckedChange {
    /// Takes the place of whatever has this handle.
    Place {
        id: ObstacleId,
        obstacle: PathfindingObstacle,
        role: Role,
        weight: u64,
    },
    Remove(ObstacleId),
    /// Of the baked obstacle with this index.
    State {
        index: usize,
        state: ObstacleState,
    },
}

/// The boxes around what a batch changed.
#[derive(Default)]
pub(super) struct Dirty {
    /// Block by block.
    pub solids: Vec<Span>,
    pub areas: Vec<Span>,
    /// Door leaves that were destroyed or put back. Leaps keep clear of a leaf in both poses until it is gone.
    pub destroyed: Vec<Span>,
    /// Whether any shape of an area came or went, even one that has no voxels.
    pub has_painted: bool,
    pub outlines: Outlines,
}

/// What the history is told of a batch. Leaves count as solids.
#[derive(Default)]
pub(super) struct Outlines {
    pub solids: Vec<Span>,
    pub areas: Vec<Span>,
}

impl Outlines {
    /// One box if the shape fills most of that, and else one for each block, as for a slanted wall.
    pub fn add_shape(&mut self, placed: &Placed) {
        let list = if let Role::Area { .. } = placed.role { &mut self.areas } else { &mut self.solids };
        let spans = placed.blocks.iter().map(|&(_, span)| span);
        let around = spans.clone().fold(Span::EMPTY, Span::union);
        if around.volume() <= 2 * spans.clone().map(Span::volume).sum::<u64>() {
            list.extend(Some(around).filter(|around| !around.is_empty()));
        } else {
            list.extend(spans);
        }
    }

    /// A prop where it was exported, or a leaf in both poses.
    pub fn add_baked(&mut self, world: &World, index: usize) {
        let record = &world.map.tables().scene.obstacles[index];
        let poses = if ObstacleKind::of(record) == ObstacleKind::Prop { 1 } else { 2 };
        self.solids.extend(record.corners.map(Span::from_corners).into_iter().take(poses));
    }
}

/// A shape on its way into a world.
pub(super) struct Voxelizing {
    id: ObstacleId,
    /// It has no blocks yet.
    placed: Placed,
    /// The parts of the map that are left to do.
    parts: Vec<Span>,
    voxels: ShapeVoxels,
}

impl Voxelizing {
    /// True once it has all its voxels.
    pub fn advance(&mut self, world: &World, budget: &mut Budget) -> bool {
        let Placed { obstacle, role, .. } = &self.placed;
        let cover = match role {
            Role::Hole => Cover::Enclosed,
            Role::Solid => Cover::Touched,
            // Each voxel too many is paid for at the area's rate.
            Role::Area { .. } => Cover::TouchedExactly,
        };
        let has_facets =
            matches!(role, Role::Solid | Role::Area { is_floor: true, .. }) && world.map.has_walkers();
        let Some(part) = self.parts.pop() else { return true };
        // The shape has passed this very check.
        let _ = obstacle.with_solid(&world.map, |solid: &mut Solid| {
            if let Role::Area { is_floor: false, .. } = role {
                solid.shrink();
            }
            let mut part = part.intersection(solid.span());
            while part.blocks().volume() > budget.affords(budget::VOXELIZED_BLOCK).max(1) {
                let [kept, rest] = halves(part);
                self.parts.push(rest);
                part = kept;
            }
            budget.pay(part.blocks().volume() * budget::VOXELIZED_BLOCK);
            self.voxels.extend(solid.voxels(part, cover));
            if self.parts.is_empty() {
                self.voxels.sort_unstable_by_key(|(block, _)| [block.z, block.y, block.x]);
                if has_facets {
                    solid.add_facets(world.map.layout().extent, &mut self.voxels);
                }
            }
        });
        self.parts.is_empty()
    }
}

/// Cuts some voxels in two between blocks, across their longest side.
fn halves(voxels: Span) -> [Span; 2] {
    let blocks = voxels.blocks();
    let axis = blocks.size().max_position();
    let [mut low, mut high] = [voxels; 2];
    low.max[axis] = (blocks.min[axis] + blocks.size()[axis] / 2) << BLOCK_SHIFT;
    high.min[axis] = low.max[axis];
    [low, high]
}

impl World {
    /// Returns the shape that it has yet to [set down](Self::set_down), if there is one.
    pub(super) fn begin_change(&mut self, change: CheckedChange, dirty: &mut Dirty) -> Option<Voxelizing> {
        match change {
            CheckedChange::State { index, state } => self.set_state(index, state, dirty),
            CheckedChange::Remove(id) => self.lift(id, dirty),
            CheckedChange::Place { id, obstacle, role, weight } => {
                self.lift(id, dirty);
                let placed = Placed { obstacle, role, weight, blocks: Vec::new() };
                return Some(Voxelizing {
                    id,
                    placed,
                    parts: vec![self.map.layout().extent],
                    voxels: Vec::new(),
                });
            }
        }
        None
    }

    /// Takes away whatever has this handle.
    fn lift(&mut self, id: ObstacleId, dirty: &mut Dirty) {
        let Some(placed) = Arc::make_mut(&mut self.placed).remove(&id) else {
            if let Some((index, _)) = self.standing(id) {
                self.set_state(index, ObstacleState::Gone, dirty);
            }
            return;
        };
        self.weight -= placed.weight;
        dirty.outlines.add_shape(&placed);
        if let Role::Area { name, is_floor } = &placed.role {
            Arc::make_mut(&mut self.area_names).remove(name, *is_floor);
            dirty.has_painted = true;
        }
        for &(block, span) in &placed.blocks {
            if let Role::Area { .. } = placed.role {
                Arc::make_mut(&mut self.areas).remove(block, id);
                dirty.areas.push(span);
            } else {
                Arc::make_mut(&mut self.solids).set(&self.map, block, id, placed.role == Role::Hole, None);
                dirty.solids.push(span);
            }
        }
    }

    /// Adds a shape that has all its voxels to the solids or the areas.
    pub(super) fn set_down(&mut self, shape: Voxelizing, dirty: &mut Dirty) {
        let Voxelizing { id, mut placed, voxels, .. } = shape;
        if let Role::Area { name, is_floor } = &placed.role {
            Arc::make_mut(&mut self.area_names).add(name, *is_floor);
            dirty.has_painted = true;
        }
        for (block, bricks) in voxels {
            let span = bricks.view().span().moved(block << BLOCK_SHIFT);
            placed.blocks.push((block, span));
            if let Role::Area { name, is_floor } = &placed.role {
                Arc::make_mut(&mut self.areas).add(block, id, gate_of_area(name), *is_floor, bricks);
                dirty.areas.push(span);
            } else {
                let is_hole = placed.role == Role::Hole;
                Arc::make_mut(&mut self.solids).set(&self.map, block, id, is_hole, Some(bricks));
                dirty.solids.push(span);
            }
        }
        self.weight += placed.weight;
        dirty.outlines.add_shape(&placed);
        Arc::make_mut(&mut self.placed).insert(id, Arc::new(placed));
    }

    fn set_state(&mut self, index: usize, state: ObstacleState, dirty: &mut Dirty) {
        if self.state(index) == state {
            return;
        }
        dirty.outlines.add_baked(self, index);
        let record = &self.map.tables().scene.obstacles[index];
        let poses = record.corners.map(Span::from_corners);
        if ObstacleKind::of(record) == ObstacleKind::Prop {
            dirty.solids.push(poses[0]);
            return self.store_state(index, state);
        }
        if [self.state(index), state].contains(&ObstacleState::Gone) {
            dirty.destroyed.extend(poses);
        }
        self.swing(index, state);
    }

    fn store_state(&mut self, index: usize, state: ObstacleState) {
        let states = Arc::make_mut(&mut self.states);
        states.resize(states.len().max(index + 1), ObstacleState::Exported);
        states[index] = state;
    }

    /// Changes the state of a door. Its pieces exist already, so only the components need work.
    fn swing(&mut self, index: usize, state: ObstacleState) {
        let mut open_before = Vec::new();
        for (agent, own) in (0..).map(AgentId).zip(&self.agents) {
            for &variant in own.variants() {
                for set in ComponentSet::ALL {
                    let open = open_pieces_of_door(&self.space_for(agent, variant, set), index);
                    open_before.push((agent, variant, set, open));
                }
            }
        }
        self.store_state(index, state);
        for (agent, variant, set, before) in open_before {
            let space = self.space_for(agent, variant, set);
            let after = open_pieces_of_door(&space, index);
            let removal = Removal::of(&space, without(&before, &after));
            self.renumber(agent, variant, set, &removal, &without(&after, &before));
        }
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
