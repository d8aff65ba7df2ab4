//! The requests that add and change traversals.
//!
//! A traversal's id is its name, which a save keeps. So the script needs no list of their handles.

use anyhow::{Context, Result, ensure};
use navbake_runtime::{Traversal, TraversalId, World, WorldError};

use super::Session;
use super::request::{Moving, TraversalKeys};
use crate::text::suggestion;

pub enum TraversalChange {
    Add(Traversal),
    Switch(TraversalId, bool),
    /// Gives it other ends.
    Replace(TraversalId, Traversal),
    Remove(TraversalId),
}

impl TraversalChange {
    pub fn make(self, world: &mut World) -> Result<(), WorldError> {
        match self {
            Self::Add(traversal) => world.add_traversal(traversal).map(drop),
            Self::Switch(id, is_on) => world.switch_traversal(id, is_on),
            Self::Replace(old, traversal) => {
                let (new, is_on) = (world.add_traversal(traversal)?, world.is_traversal_on(old));
                world.switch_traversal(new, is_on)?;
                world.remove_traversal(old)
            }
            Self::Remove(id) => world.remove_traversal(id),
        }
    }
}

impl Session {
    pub(super) fn traversal_named(&self, name: &str) -> Option<(TraversalId, &Traversal)> {
        self.world.traversals().find(|(_, traversal)| traversal.name == name)
    }

    pub(super) fn find_traversal(&self, name: &str) -> Result<(TraversalId, &Traversal)> {
        self.traversal_named(name).with_context(|| {
            let names = self.world.traversals().map(|(_, traversal)| traversal.name.as_str());
            format!("the world has no traversal {name:?}; {}", suggestion(name, names))
        })
    }

    pub(super) fn new_traversal(&self, keys: TraversalKeys) -> Result<TraversalChange> {
        let (from, to) = (keys.from.locate(&self.map)?, keys.to.locate(&self.map)?);
        let mut traversal = Traversal::new(keys.kind.as_ref().unwrap_or(&keys.id), from, to).name(&keys.id);
        traversal.both_ways = keys.both_ways;
        traversal.cost = keys.cost.map(|cost| cost.0);
        traversal.agents = keys.agents;
        Ok(TraversalChange::Add(traversal))
    }

    /// A position is that of its start, and takes its end along.
    pub(super) fn moved_traversal(&self, moving: &Moving) -> Result<TraversalChange> {
        let (id, old) = self.find_traversal(&moving.id)?;
        ensure!(moving.rotation.is_none(), "a traversal has no rotation; give it another `from` or `to`");
        let mut moved = old.clone();
        if let Some(position) = &moving.position {
            moved.from = position.locate(&self.map)?;
            moved.to = std::array::from_fn(|axis| old.to[axis] + (moved.from[axis] - old.from[axis]));
        }
        for (end, given) in [(&mut moved.from, &moving.from), (&mut moved.to, &moving.to)] {
            if let Some(given) = given {
                *end = given.locate(&self.map)?;
            }
        }
        Ok(TraversalChange::Replace(id, moved))
    }
}
