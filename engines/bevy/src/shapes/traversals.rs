//! Ladders, lifts and teleports that the game adds.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use navbake_runtime::{Traversal, TraversalId};

use crate::error::{Complaint, Strays};
use crate::world::{Hierarchy, Loaded, NavWorld, Stamp};

/// A way from this entity's origin to another point, which agents take if they [may](crate::NavAgent::may_use).
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavTraversal {
    /// Such as `ladder`. An agent is allowed it by this, or by the entity's `Name`.
    pub kind: String,
    /// Where it ends, in this entity's own space.
    pub to: Vec3,
    /// Whether it also leads back. By default false.
    pub both_ways: bool,
    /// As many metres as taking it is worth. By default the distance between its ends; 0 makes it a teleport.
    pub cost: Option<f32>,
    /// Nobody takes it while this is false. By default true.
    pub enabled: bool,
}

impl NavTraversal {
    /// One that leads one way, with the defaults.
    pub fn new(kind: impl Into<String>, to: Vec3) -> Self {
        Self { kind: kind.into(), to, both_ways: false, cost: None, enabled: true }
    }

    /// Sets [`Self::both_ways`].
    pub fn with_both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets [`Self::cost`].
    pub fn with_cost(self, metres: f32) -> Self {
        Self { cost: Some(metres), ..self }
    }
}

/// Every world has one.
#[derive(Component, Default)]
pub(crate) struct PlacedTraversals {
    world: Stamp,
    entries: BTreeMap<Entity, Entry>,
}

#[derive(Default)]
struct Entry {
    id: Option<TraversalId>,
    is_present: bool,
    complaint: Complaint,
}

impl Entry {
    fn remove(&mut self, loaded: &mut Loaded) {
        if let Some(id) = self.id.take() {
            // The game may have removed it already.
            _ = loaded.edit().remove_traversal(id);
        }
    }
}

pub(crate) fn sync_traversals(
    mut worlds: Query<(&mut NavWorld, &mut PlacedTraversals)>,
    traversals: Query<(Entity, &NavTraversal)>,
    hierarchy: Hierarchy,
    mut strays: Local<Strays>,
) {
    for (nav, mut table) in &mut worlds {
        if let Some(loaded) = nav.loaded.as_ref().filter(|loaded| loaded.world_stamp != table.world) {
            *table = PlacedTraversals { world: loaded.world_stamp, entries: BTreeMap::new() };
        }
    }
    for (entity, wanted) in traversals.iter().filter(|(_, wanted)| wanted.enabled) {
        let describe = || hierarchy.describe("NavTraversal", entity);
        let world = strays.check(entity, hierarchy.world_of(entity), describe);
        let Some((nav, mut table)) = world.and_then(|world| worlds.get_mut(world).ok()) else { continue };
        let NavWorld { loaded: Some(loaded), frame, .. } = nav.into_inner() else { continue };
        let entry = table.entries.entry(entity).or_default();
        entry.is_present = true;
        let to_map = frame.to_map * hierarchy.global(entity);
        let ends = [Vec3::ZERO, wanted.to].map(|end| to_map.transform_point3(end));
        let name = hierarchy.name(entity).unwrap_or(&wanted.kind);
        let placed = entry.id.and_then(|id| loaded.world.traversal(id));
        if placed.is_some_and(|placed| wanted.is(placed, name, ends, loaded.world.map().voxel_size())) {
            continue;
        }
        entry.remove(loaded);
        let mut traversal = Traversal::new(&wanted.kind, ends[0].into(), ends[1].into()).name(name);
        traversal.both_ways = wanted.both_ways;
        traversal.cost = wanted.cost;
        match loaded.edit().add_traversal(traversal) {
            Ok(id) => entry.id = Some(id),
            Err(error) => entry.complaint.log(&describe(), &error.into()),
        }
    }
    strays.end_tick();
    for (mut nav, mut table) in &mut worlds {
        let Some(loaded) = &mut nav.loaded else { continue };
        for (_, mut entry) in table.entries.extract_if(.., |_, entry| !std::mem::take(&mut entry.is_present))
        {
            entry.remove(loaded);
        }
    }
}

impl NavTraversal {
    fn is(&self, placed: &Traversal, name: &str, [from, to]: [Vec3; 2], voxel_size: f32) -> bool {
        let is_near = |end: Vec3, placed: [f32; 3]| end.distance(placed.into()) < 0.5 * voxel_size;
        (&*self.kind, name, self.both_ways, self.cost)
            == (&*placed.kind, &*placed.name, placed.both_ways, placed.cost)
            && is_near(from, placed.from)
            && is_near(to, placed.to)
    }
}
