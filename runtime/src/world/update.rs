//! Carries out checked changes: solids and areas first, then each agent's free space, components and leaps.
//!
//! The work is a stack of tasks that can pause after any block. A world is whole only once all are done, so one that
//! pauses is a private copy. Cells depend only on what stands in the world, so any slicing gives the same.

use std::ops::Range;

use glam::IVec2;
use navbake_core::grid::Span;

use super::World;
use super::budget::{self, Budget};
use super::cells::Rebuild;
use super::donor::Donor;
use super::free_space::Variant;
use super::history::Subject;
use super::leaps::LeapSearch;
use super::placing::{CheckedChange, Dirty, Voxelizing};
use crate::map::AgentId;

enum Task {
    Change(CheckedChange),
    Voxelize(Voxelizing),
    /// Sets the tasks of one agent.
    Agent(AgentId),
    /// The plain free space is up to date by then.
    Paint(AgentId),
    Cells(Rebuild),
    Mesh {
        agent: AgentId,
        variant: Variant,
        chunks: Vec<IVec2>,
    },
    Leaps(Box<LeapSearch>),
}

#[derive(Default)]
pub(super) struct Update {
    /// The last comes first.
    tasks: Vec<Task>,
    dirty: Dirty,
    donor: Option<Donor>,
}

impl Update {
    /// Changes all the solids and areas first, so that each block is rebuilt once.
    pub fn new(changes: Vec<CheckedChange>, agents: Range<usize>, donor: Option<Donor>) -> Self {
        let agents = agents.rev().map(|agent| Task::Agent(AgentId(agent as u8)));
        let tasks = agents.chain(changes.into_iter().rev().map(Task::Change)).collect();
        Self { tasks, dirty: Dirty::default(), donor }
    }

    /// True once all is done.
    pub fn advance(&mut self, world: &mut World, budget: &mut Budget) -> bool {
        while !budget.is_spent()
            && let Some(task) = self.tasks.pop()
        {
            self.work_on(task, world, budget);
        }
        // It shares memory with the world, which would have to copy that to change it.
        self.donor.take_if(|_| self.tasks.is_empty());
        self.tasks.is_empty()
    }

    /// Pushes what is left of the task, or follows from it.
    fn work_on(&mut self, task: Task, world: &mut World, budget: &mut Budget) {
        match task {
            Task::Change(change) => {
                budget.pay(budget::CHANGE);
                self.tasks.extend(world.begin_change(change, &mut self.dirty).map(Task::Voxelize));
            }
            Task::Voxelize(mut shape) => match shape.advance(world, budget) {
                true => world.set_down(shape, &mut self.dirty),
                false => self.tasks.push(Task::Voxelize(shape)),
            },
            Task::Agent(agent) => {
                let Dirty { solids, destroyed, .. } = &self.dirty;
                self.tasks.push(Task::Paint(agent));
                self.tasks.extend(
                    LeapSearch::before(world, agent, [solids, destroyed]).map(Box::new).map(Task::Leaps),
                );
                self.tasks.extend(Rebuild::around(world, agent, Variant::Plain, solids).map(Task::Cells));
            }
            Task::Paint(agent) => {
                let dirty = self.settle_painted(world, agent);
                self.tasks.extend(Rebuild::around(world, agent, Variant::Painted, &dirty).map(Task::Cells));
            }
            Task::Cells(mut cells) => match cells.advance(world, self.donor.as_ref(), budget) {
                true => self.tasks.push(Task::Mesh {
                    agent: cells.agent,
                    variant: cells.variant,
                    chunks: cells.chunks(),
                }),
                false => self.tasks.push(Task::Cells(cells)),
            },
            Task::Mesh { agent, variant, mut chunks } => {
                let loan = self.donor.as_ref().map(|donor| donor.loan(agent, variant));
                world.remesh(agent, variant, &mut chunks, loan, budget);
                if !chunks.is_empty() {
                    self.tasks.push(Task::Mesh { agent, variant, chunks });
                }
            }
            Task::Leaps(mut leaps) => {
                if !leaps.advance(world, self.donor.as_ref(), budget) {
                    self.tasks.push(Task::Leaps(leaps));
                }
            }
        }
    }

    /// Gives an agent a painted free space or takes it away, and drops what queries have worked out. Returns the
    /// boxes around which the painted one must be rebuilt.
    fn settle_painted(&self, world: &mut World, agent: AgentId) -> Vec<Span> {
        let dirty = &self.dirty;
        let is_walker = world.map.bodies()[agent.index()].gait.is_some();
        let is_concerned =
            dirty.has_painted && !world.areas.is_empty() && (is_walker || world.area_names.has_volumes());
        let state = &mut world.agents[agent.index()];
        let mut outdated = Vec::new();
        if dirty.has_painted && !is_concerned {
            state.painted = None;
        } else if state.painted.is_some() {
            outdated = [&dirty.solids[..], &dirty.areas].concat();
        } else if is_concerned {
            state.painted = Some(state.plain.clone());
            outdated = dirty.areas.clone();
        }

        let are_solids_new = !dirty.outlines.solids.is_empty();
        for &variant in state.variants() {
            if are_solids_new || (variant == Variant::Painted && dirty.has_painted) {
                state.get_mut(variant).forget_memos();
            }
        }
        outdated
    }
}

impl World {
    pub(super) fn carry_out(&mut self, changes: Vec<CheckedChange>) {
        self.carry_out_for(changes, 0..self.agents.len());
    }

    /// Leaves the free space of the other agents wrong.
    pub(super) fn carry_out_for(&mut self, changes: Vec<CheckedChange>, agents: Range<usize>) {
        let mut update = Update::new(changes, agents, None);
        update.advance(self, &mut Budget::endless());
        self.history.record(Subject::Solids, update.dirty.outlines.solids);
        self.history.record(Subject::Areas, update.dirty.outlines.areas);
    }
}
