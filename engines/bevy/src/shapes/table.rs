//! The shapes that a world has of entities, and the changes that are on their way to it.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use navbake_runtime::{Change, ObstacleId, PreparedChanges, WorldError};

use super::components::NavShape;
use super::form::Placement;
use crate::error::Complaint;
use crate::world::{Hierarchy, Loaded, Stamp};

/// An entity can have one shape in each role.
pub(super) type Key = (Entity, Role);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Obstacle,
    Hole,
    Area,
    Prop,
}

impl Role {
    pub fn component(self) -> &'static str {
        match self {
            Self::Obstacle => "NavObstacle",
            Self::Hole => "NavHole",
            Self::Area => "NavArea",
            Self::Prop => "NavProp",
        }
    }
}

#[derive(Default)]
pub(super) struct Entry {
    /// That of the shape that was added for it. A baked prop has none, unless it came back as a copy.
    pub id: Option<ObstacleId>,
    /// What was last asked of the world. If that was refused, it is not asked again.
    pub asked: Option<Asked>,
    pub is_present: bool,
    pub complaint: Complaint,
}

pub(super) struct Asked {
    pub shape: Option<NavShape>,
    pub area: String,
    pub placement: Placement,
}

/// Every world has one.
#[derive(Component, Default)]
pub(crate) struct PlacedShapes {
    world: Stamp,
    map: Stamp,
    pub(super) entries: BTreeMap<Key, Entry>,
    pub(super) edits: Vec<(Key, Change)>,
    /// The work on `edits`, when that takes several ticks.
    prepared: Option<PreparedChanges>,
}

impl PlacedShapes {
    /// While it is, no further changes are gathered. They are then found all at once.
    pub(super) fn is_busy(&self) -> bool {
        self.prepared.is_some()
    }

    /// Notices a fresh world, and a reloaded map.
    pub(super) fn keep_up(&mut self, loaded: &mut Loaded, hierarchy: &Hierarchy) {
        if self.world != loaded.world_stamp {
            *self = Self { world: loaded.world_stamp, map: loaded.map_stamp, ..Self::default() };
        } else if self.map != loaded.map_stamp {
            self.map = loaded.map_stamp;
            self.prepared = None;
            self.carry_out(loaded, None, hierarchy);
            // The new map may take what the old one refused.
            self.entries.retain(|_, entry| entry.id.is_some());
        }
    }

    pub(super) fn remove_the_absent(&mut self) {
        for (key, entry) in self.entries.extract_if(.., |_, entry| !std::mem::take(&mut entry.is_present)) {
            self.edits.extend(entry.id.map(|id| (key, Change::Remove(id))));
        }
    }

    /// Makes the edits as one batch, so that a block is rebuilt once, or does `budget` blocks' worth of that.
    pub(super) fn carry_out(&mut self, loaded: &mut Loaded, budget: Option<u32>, hierarchy: &Hierarchy) {
        if self.edits.is_empty() {
            return;
        }
        match self.advance(loaded, budget) {
            Ok(None) => {}
            Ok(Some(handles)) => {
                let edits = std::mem::take(&mut self.edits);
                for ((key, _), id) in edits.iter().filter(|(_, change)| adds_a_shape(change)).zip(handles) {
                    self.note_added(*key, id);
                }
            }
            Err(_) => self.carry_out_singly(loaded, hierarchy),
        }
    }

    fn advance(
        &mut self,
        loaded: &mut Loaded,
        budget: Option<u32>,
    ) -> Result<Option<Vec<ObstacleId>>, WorldError> {
        let changes = self.edits.iter().map(|(_, change)| change.clone());
        let mut prepared = match (self.prepared.take(), budget) {
            (Some(prepared), _) => prepared,
            (None, Some(_)) => loaded.world.prepare(changes)?,
            (None, None) => return loaded.edit().apply(changes).map(Some),
        };
        prepared.catch_up(&loaded.world);
        if prepared.advance(budget.unwrap_or(u32::MAX).max(1)) {
            return loaded.edit().commit(prepared).map(Some);
        }
        self.prepared = Some(prepared);
        Ok(None)
    }

    /// A batch fails as a whole. This finds the edit to blame, and keeps it from holding up the others.
    fn carry_out_singly(&mut self, loaded: &mut Loaded, hierarchy: &Hierarchy) {
        for (key @ (entity, role), change) in std::mem::take(&mut self.edits) {
            match (loaded.edit().apply([change]), self.entries.get_mut(&key)) {
                (Ok(handles), _) if !handles.is_empty() => self.note_added(key, handles[0]),
                (Ok(_) | Err(WorldError::Stale { .. }), _) | (_, None) => {}
                (Err(error), Some(entry)) => {
                    entry.complaint.log(&hierarchy.describe(role.component(), entity), &error.into());
                }
            }
        }
    }

    fn note_added(&mut self, key: Key, id: ObstacleId) {
        let entry = self.entries.entry(key).or_default();
        entry.id = Some(id);
        entry.complaint.clear();
    }
}

fn adds_a_shape(change: &Change) -> bool {
    matches!(change, Change::Add(_) | Change::Carve(_) | Change::Paint(..))
}
