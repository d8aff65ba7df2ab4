//! A batch that is worked out on the side, and then committed at once.
//!
//! The work is done on a *draft*, a copy of the world. What the world has done meanwhile is found by comparing its
//! shapes and doors with those that the draft last saw, and is done to the draft too. A world depends only on what
//! stands in it and not on the order, so the draft is then what the plain batch would give, and takes its place.
//! Catching up is quick, since away from the batch the draft copies what the world has worked out.

use std::collections::BTreeSet;
use std::{fmt, sync::Arc};

use navbake_core::grid::SpanTree;
use navbake_core::tables::BAKED_KEY;

use super::budget::Budget;
use super::donor::Donor;
use super::history::Subject;
use super::placing::{CheckedChange, Outlines};
use super::update::Update;
use super::{Change, Placed, Role, Shapes, World, WorldError};
use crate::map::{Map, ObstacleId};
use crate::space::ObstacleState;

/// New shapes count from here until they are committed. So they sort as they will then: after all that a world gives
/// out meanwhile, and before the baked ones.
const FIRST_DRAFT_HANDLE: u64 = BAKED_KEY / 4 * 3;

/// After catching up this many times, a draft that is still behind has a world that changes faster than it works.
const MOST_ROUNDS: u32 = 4;

/// A batch of changes that is being worked out, while its world goes on as it is. See [`World::prepare`].
///
/// It borrows nothing, so it can be sent to another thread. Dropping it changes nothing.
#[must_use]
pub struct PreparedChanges {
    changes: Vec<Change>,
    checked: Vec<CheckedChange>,
    /// The draft's handles of the new shapes, and all that the batch adds or changes.
    new: Vec<ObstacleId>,
    named: BTreeSet<ObstacleId>,
    draft: World,
    update: Update,
    /// What the draft has of the world once `update` is done, and what it is to have next.
    seen: Contents,
    latest: Option<World>,
    /// How often it has begun to catch up.
    rounds: u32,
}

/// What stands in a world.
struct Contents {
    placed: Arc<Shapes>,
    states: Arc<Vec<ObstacleState>>,
}

impl Contents {
    fn of(world: &World) -> Self {
        Self { placed: world.placed.clone(), states: world.states.clone() }
    }

    /// The changes that lead to `later`, but for those of the `named`, which the batch overrules.
    #[allow(clippy::disallowed_methods, reason = "sorted")]
    fn changes_to(&self, later: &Self, map: &Map, named: &BTreeSet<ObstacleId>) -> Vec<CheckedChange> {
        let (mut gone, mut moved) = (Vec::new(), Vec::new());
        if !Arc::ptr_eq(&self.placed, &later.placed) {
            gone.extend(
                self.placed.keys().filter(|id| !later.placed.contains_key(id) && !named.contains(id)),
            );
            let is_known = |id, placed| self.placed.get(id).is_some_and(|known| Arc::ptr_eq(known, placed));
            moved.extend(
                later.placed.iter().filter(|&(id, placed)| !is_known(id, placed) && !named.contains(id)),
            );
        }
        gone.sort_unstable();
        moved.sort_unstable_by_key(|&(&id, _)| id);
        let mut changes = Vec::from_iter(gone.into_iter().copied().map(CheckedChange::Remove));
        if !Arc::ptr_eq(&self.states, &later.states) {
            let state_in =
                |own: &Self, index| own.states.get(index).copied().unwrap_or(ObstacleState::Exported);
            for index in 0..self.states.len().max(later.states.len()) {
                let state = state_in(later, index);
                if state != state_in(self, index)
                    && map.obstacle_id(index as u32).is_some_and(|id| !named.contains(&id))
                {
                    changes.push(CheckedChange::State { index, state });
                }
            }
        }
        changes.extend(moved.into_iter().map(|(&id, placed)| {
            let Placed { obstacle, role, weight, .. } = &**placed;
            CheckedChange::Place { id, obstacle: obstacle.clone(), role: role.clone(), weight: *weight }
        }));
        changes
    }
}

impl PreparedChanges {
    /// Does about `budget` blocks' worth of the work. True once it is time to commit.
    ///
    /// A block is 32 voxels cubed, for one agent. A crate takes a handful, and a long wall hundreds.
    pub fn advance(&mut self, budget: u32) -> bool {
        self.spend(&mut Budget::of_blocks(budget)) || self.rounds > MOST_ROUNDS
    }

    /// Adds what has changed in the world meanwhile to the work of [`Self::advance`], so that it is not left for
    /// [`World::commit`]. The call itself costs next to nothing.
    ///
    /// If the world keeps changing faster than the budget allows for, `advance` soon says true all the same.
    pub fn catch_up(&mut self, world: &World) {
        if world.map.is_same(&self.draft.map) {
            self.latest = Some(world.clone());
        }
    }

    fn spend(&mut self, budget: &mut Budget) -> bool {
        while self.update.advance(&mut self.draft, budget) {
            let Some(latest) = self.latest.take() else { return true };
            let contents = Contents::of(&latest);
            let changes = self.seen.changes_to(&contents, &self.draft.map, &self.named);
            self.seen = contents;
            if !changes.is_empty() {
                let Outlines { solids, areas } = self.differences_from(&latest);
                let donor =
                    Donor { world: latest, differences: SpanTree::new(solids.into_iter().chain(areas)) };
                self.update = Update::new(changes, 0..self.draft.agents.len(), Some(donor));
                self.rounds = self.rounds.saturating_add(1);
            }
        }
        false
    }

    /// Where the batch, which the draft must have made, changes a world.
    fn differences_from(&self, world: &World) -> Outlines {
        let mut outlines = Outlines::default();
        for id in &self.named {
            if let Some((index, _)) = world.map.obstacle_record(*id)
                && world.state(index) != self.draft.state(index)
            {
                outlines.add_baked(world, index);
            }
            for placed in [world, &self.draft].into_iter().filter_map(|own| own.placed.get(id)) {
                outlines.add_shape(placed);
            }
        }
        outlines
    }

    /// Whether the batch would pass its checks in this world, and mean the same.
    fn suits(&self, world: &World) -> bool {
        let holds = |change: &CheckedChange| match change {
            CheckedChange::Place { id, role, .. } if is_new(*id) => match role {
                Role::Area { name, .. } => world.check_area_name(name).is_ok(),
                _ => true,
            },
            CheckedChange::Place { id, obstacle, role, .. } => match world.placed.get(id) {
                Some(placed) => placed.role == *role && placed.obstacle.shape == obstacle.shape,
                None => world.standing(*id).is_some(),
            },
            CheckedChange::Remove(id) => world.check_removal(*id).is_ok(),
            CheckedChange::State { index, .. } => world.state(*index) != ObstacleState::Gone,
        };
        world.map.is_same(&self.draft.map)
            && self.named.iter().all(|&id| world.own(id).is_some())
            && self.checked.iter().all(holds)
            && world.excess_weight(&self.checked).is_none()
    }
}

fn is_new(id: ObstacleId) -> bool {
    (FIRST_DRAFT_HANDLE..BAKED_KEY).contains(&id.0)
}

impl World {
    /// Starts a batch that would take too long for one frame. The world does not change, and queries go on.
    ///
    /// [`PreparedChanges::advance`] does the work, a budget at a time or on another thread, and [`Self::commit`]
    /// makes it count. This call only checks the changes, as [`Self::apply`] does.
    ///
    /// ```
    /// use navbake_runtime::{AgentId, Change, Map, PathfindingObstacle, World};
    ///
    /// let mut world = World::new(&Map::from_grid([100, 100], 1.0, |_, _| false)?);
    /// let wall = PathfindingObstacle::cuboid([50.0, 4.0, 1.0]).at([50.0, 1.0, 50.5]);
    /// let mut prepared = world.prepare([Change::Add(wall)])?;
    /// while !prepared.advance(4) {
    ///     // One frame of the game.
    ///     assert!(world.is_free(AgentId::default(), [50.5, 0.0, 50.5]));
    /// }
    /// let handles = world.commit(prepared)?;
    /// assert!(handles.len() == 1 && !world.is_free(AgentId::default(), [50.5, 0.0, 50.5]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prepare(&self, changes: impl IntoIterator<Item = Change>) -> Result<PreparedChanges, WorldError> {
        let changes = Vec::from_iter(changes);
        let (checked, new) = self.check(changes.iter().cloned(), FIRST_DRAFT_HANDLE)?;
        let named = checked.iter().filter_map(|change| match *change {
            CheckedChange::Place { id, .. } | CheckedChange::Remove(id) => Some(id),
            CheckedChange::State { index, .. } => self.map.obstacle_id(index as u32),
        });
        Ok(PreparedChanges {
            named: named.collect(),
            update: Update::new(checked.clone(), 0..self.agents.len(), None),
            draft: self.clone(),
            seen: Contents::of(self),
            latest: None,
            rounds: 0,
            changes,
            checked,
            new,
        })
    }

    /// Makes a prepared batch. The outcome, the handles and any error are those of [`Self::apply`], called now.
    ///
    /// It first does any work that is left, and catches up with the world. That is quick for what has changed far from
    /// the batch. A change beside it is made a second time, unless [`PreparedChanges::catch_up`] has seen to that.
    pub fn commit(&mut self, mut prepared: PreparedChanges) -> Result<Vec<ObstacleId>, WorldError> {
        if !prepared.suits(self) {
            return self.apply(prepared.changes);
        }
        prepared.catch_up(self);
        prepared.spend(&mut Budget::endless());
        let outlines = prepared.differences_from(self);
        self.history.record(Subject::Solids, outlines.solids);
        self.history.record(Subject::Areas, outlines.areas);
        let PreparedChanges { new, named, mut draft, seen, .. } = prepared;
        // The world would have to copy what this shares with it.
        drop(seen);

        let handles = Vec::from_iter(
            (self.next_handle..).zip(&new).map(|(number, drafted)| ObstacleId(number, drafted.1)),
        );
        self.next_handle += handles.len() as u64;
        let kept = named.into_iter().filter(|&id| !is_new(id)).map(|id| [id; 2]);
        for ids in new.into_iter().zip(handles.iter().copied()).map(<[_; 2]>::from).chain(kept) {
            self.take_over(&mut draft, ids);
        }

        let World { states, weight, solids, areas, area_names, agents, .. } = draft;
        self.states = states;
        self.weight = weight;
        self.solids = solids;
        self.areas = areas;
        self.area_names = area_names;
        self.agents = agents;
        // The draft knows nothing of the traversals that have changed meanwhile.
        for agent in &mut self.agents {
            for &variant in agent.variants() {
                agent.get_mut(variant).forget_memos();
            }
        }
        Ok(handles)
    }

    /// Lists one of the draft's shapes under its final handle. All other shapes keep the world's own entries, by which
    /// fields know them.
    fn take_over(&mut self, draft: &mut World, [drafted, id]: [ObstacleId; 2]) {
        Arc::make_mut(&mut self.placed).remove(&id);
        let Some(placed) = draft.placed.get(&drafted) else { return };
        for &(block, _) in placed.blocks.iter().filter(|_| drafted != id) {
            match placed.role {
                Role::Area { .. } => Arc::make_mut(&mut draft.areas).rename(block, [drafted, id]),
                _ => Arc::make_mut(&mut draft.solids).rename(block, [drafted, id]),
            }
        }
        Arc::make_mut(&mut self.placed).insert(id, placed.clone());
    }
}

impl fmt::Debug for PreparedChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedChanges").field("changes", &self.changes.len()).finish_non_exhaustive()
    }
}
