//! The shapes that nodes want in a world, and the batch that brings the world up to date within a budget.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use navbake_runtime::{Change, ObstacleId, PathfindingObstacle, Pose, PreparedChanges, World};

use crate::engine::report;

/// A move of less than this, in metres or in a quaternion's parts, is the jitter of a body at rest.
const LEAST_MOVE: f32 = 0.002;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryKey(u64);

#[derive(Clone, PartialEq)]
pub enum Effect {
    Solid,
    Hole,
    Area(String),
}

struct Entry {
    /// The node to name in an error.
    owner: Option<InstanceId>,
    /// `None` for what was baked into the map.
    shape: Option<(Effect, PathfindingObstacle)>,
    /// `None` once it is to go.
    pose: Option<Pose>,
    handle: Option<ObstacleId>,
}

impl Entry {
    fn change(&self) -> Option<Change> {
        match (self.handle, self.pose) {
            (Some(handle), Some(pose)) => Some(Change::Move(handle, pose)),
            (Some(handle), None) => Some(Change::Remove(handle)),
            (None, pose) => {
                let ((effect, shape), pose) = (self.shape.clone()?, pose?);
                let shape = shape.at(pose.position).rotated(pose.rotation);
                Some(match effect {
                    Effect::Solid => Change::Add(shape),
                    Effect::Hole => Change::Carve(shape),
                    Effect::Area(area) => Change::Paint(area, shape),
                })
            }
        }
    }
}

type Batch = Vec<(EntryKey, Change)>;

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<EntryKey, Entry>,
    /// The entries that differ from what the world has or is about to get.
    changed: BTreeSet<EntryKey>,
    under_way: Option<(Batch, PreparedChanges)>,
    next_key: u64,
}

impl Ledger {
    pub fn add(
        &mut self,
        owner: InstanceId,
        effect: Effect,
        shape: PathfindingObstacle,
        pose: Pose,
    ) -> EntryKey {
        let key = self.insert(Entry {
            owner: Some(owner),
            shape: Some((effect, shape)),
            pose: Some(pose),
            handle: None,
        });
        self.changed.insert(key);
        key
    }

    /// Takes charge of something that was baked. The key lasts until the map changes.
    pub fn adopt(&mut self, owner: Option<InstanceId>, handle: ObstacleId, pose: Pose) -> EntryKey {
        self.insert(Entry { owner, shape: None, pose: Some(pose), handle: Some(handle) })
    }

    pub fn move_to(&mut self, key: EntryKey, pose: Pose) {
        let parts = |pose: Pose| pose.position.into_iter().chain(pose.rotation);
        let is_same =
            |(old, new): (f32, f32)| (old - new).abs() < LEAST_MOVE || old.to_bits() == new.to_bits();
        if let Some(Entry { pose: Some(known), .. }) = self.entries.get_mut(&key)
            && !parts(*known).zip(parts(pose)).all(is_same)
        {
            *known = pose;
            self.changed.insert(key);
        }
    }

    pub fn remove(&mut self, key: EntryKey) {
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.pose = None;
            self.changed.insert(key);
        }
    }

    pub fn has_work(&self) -> bool {
        self.under_way.is_some() || !self.changed.is_empty()
    }

    /// Readies the nodes' shapes for a new world.
    pub fn forget_world(&mut self) {
        self.under_way = None;
        self.entries.retain(|_, entry| entry.shape.is_some() && entry.pose.is_some());
        for entry in self.entries.values_mut() {
            entry.handle = None;
        }
        self.changed = self.entries.keys().copied().collect();
    }

    /// True if the world has changed.
    pub fn apply(&mut self, world: &mut World, budget: Option<u32>) -> bool {
        let Some(budget) = budget else {
            let had_work = self.has_work();
            while self.has_work() {
                self.advance(world, u32::MAX);
            }
            return had_work;
        };
        self.has_work() && self.advance(world, budget)
    }

    fn insert(&mut self, entry: Entry) -> EntryKey {
        self.next_key += 1;
        self.entries.insert(EntryKey(self.next_key), entry);
        EntryKey(self.next_key)
    }

    fn advance(&mut self, world: &mut World, budget: u32) -> bool {
        let (batch, mut prepared) = match self.under_way.take() {
            Some(under_way) => under_way,
            None => {
                let batch = self.next_batch();
                let Ok(prepared) = world.prepare(batch.iter().map(|(_, change)| change.clone())) else {
                    self.apply_singly(world, batch);
                    return true;
                };
                (batch, prepared)
            }
        };
        prepared.catch_up(world);
        if !prepared.advance(budget) {
            self.under_way = Some((batch, prepared));
            return false;
        }
        match world.commit(prepared) {
            Ok(handles) => self.settle(&batch, handles),
            Err(_) => self.apply_singly(world, batch),
        }
        true
    }

    fn next_batch(&mut self) -> Batch {
        let mut batch = Vec::new();
        for key in std::mem::take(&mut self.changed) {
            match self.entries.get(&key).and_then(Entry::change) {
                Some(change) => batch.push((key, change)),
                None => _ = self.entries.remove(&key),
            }
        }
        batch
    }

    /// One bad shape fails a whole batch. This makes the other changes, and names the node to blame.
    fn apply_singly(&mut self, world: &mut World, batch: Batch) {
        for (key, change) in batch {
            match world.apply([change.clone()]) {
                Ok(handles) => self.settle(&[(key, change)], handles),
                Err(error) => {
                    let owner = self.entries.get(&key).and_then(|entry| entry.owner);
                    if let Some(node) = owner.and_then(|owner| Gd::<Node>::try_from_instance_id(owner).ok()) {
                        report(&node, error);
                    }
                }
            }
        }
    }

    /// `handles` has one for each new shape, in the batch's order.
    fn settle(&mut self, batch: &[(EntryKey, Change)], handles: Vec<ObstacleId>) {
        let mut handles = handles.into_iter();
        for (key, change) in batch {
            match change {
                Change::Move(..) => {}
                Change::Remove(_) => _ = self.entries.remove(key),
                _ => {
                    let handle = handles.next();
                    if let Some(entry) = self.entries.get_mut(key) {
                        entry.handle = handle;
                    }
                }
            }
        }
    }
}
