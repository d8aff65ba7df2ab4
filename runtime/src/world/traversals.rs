//! The traversals of a world: the tagged ones, and those that a game adds.

use std::collections::BTreeMap;
use std::sync::Arc;

use navbake_core::grid::Span;

use super::history::Subject;
use super::{World, WorldError};
use crate::map::{Map, Traversal, TraversalId};
use crate::memo::Memo;

#[derive(Clone)]
pub struct Entry {
    pub traversal: Arc<Traversal>,
    pub is_on: bool,
}

pub type Entries = BTreeMap<TraversalId, Entry>;

pub fn baked_traversals(map: &Map) -> Entries {
    let entry = |(id, traversal)| (id, Entry { traversal: Arc::new(traversal), is_on: true });
    map.traversals().into_iter().map(entry).collect()
}

impl World {
    /// Adds a traversal, switched on. Only requests that [allow](crate::Traversals) its kind or name use it.
    pub fn add_traversal(&mut self, traversal: Traversal) -> Result<TraversalId, WorldError> {
        if !traversal.is_valid() {
            return Err(WorldError::InvalidTraversal);
        }
        if let Some(name) = traversal.agents.iter().find(|name| self.map.agent(name).is_none()) {
            return Err(WorldError::UnknownAgent { name: name.clone() });
        }
        let id = TraversalId::added(self.next_handle, &traversal);
        self.next_handle += 1;
        self.set_traversal(id, Some(Entry { traversal: Arc::new(traversal), is_on: true }));
        Ok(id)
    }

    /// Removes a traversal, tagged or added.
    pub fn remove_traversal(&mut self, id: TraversalId) -> Result<(), WorldError> {
        self.entry(id)?;
        self.set_traversal(id, None);
        Ok(())
    }

    /// Switches a traversal on or off. Nobody uses one that is off.
    pub fn switch_traversal(&mut self, id: TraversalId, is_on: bool) -> Result<(), WorldError> {
        let entry = self.entry(id)?.clone();
        if entry.is_on != is_on {
            self.set_traversal(id, Some(Entry { is_on, ..entry }));
        }
        Ok(())
    }

    /// A tagged or added traversal. `None` for a stale handle, and for the drops, climbs and jumps that were found.
    pub fn traversal(&self, id: TraversalId) -> Option<&Traversal> {
        self.traversals.get(&id).map(|entry| &*entry.traversal)
    }

    /// The kind of any traversal, found ones too. `None` for a stale handle.
    pub fn traversal_kind(&self, id: TraversalId) -> Option<&str> {
        id.leap_kind().or_else(|| Some(&self.traversal(id)?.kind))
    }

    /// Whether a traversal is there and switched on. Found ones always are.
    pub fn is_traversal_on(&self, id: TraversalId) -> bool {
        id.leap_kind().is_some() || self.traversals.get(&id).is_some_and(|entry| entry.is_on)
    }

    /// The tagged and the added traversals, on or off, in the order of their handles.
    pub fn traversals(&self) -> impl ExactSizeIterator<Item = (TraversalId, &Traversal)> {
        self.traversals.iter().map(|(&id, entry)| (id, &*entry.traversal))
    }

    fn entry(&self, id: TraversalId) -> Result<&Entry, WorldError> {
        self.traversals.get(&id).ok_or(WorldError::StaleTraversal { id })
    }

    pub(super) fn set_traversal(&mut self, id: TraversalId, entry: Option<Entry>) {
        let traversals = Arc::make_mut(&mut self.traversals);
        let Some(changed) = traversals.remove(&id).or(entry.clone()) else { return };
        traversals.extend(entry.map(|entry| (id, entry)));
        for end in [changed.traversal.from, changed.traversal.to] {
            let end = self.map.layout().to_voxels(end);
            self.history.record(Subject::Traversals, [Span::around(end, end)]);
        }
        for agent in &mut self.agents {
            for &variant in agent.variants() {
                agent.get_mut(variant).named_hops = Memo::default();
            }
        }
    }
}
