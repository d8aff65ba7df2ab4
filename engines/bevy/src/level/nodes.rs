//! Which entity stands for which baked thing.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use navbake_runtime::ObstacleId;

use super::catalog::Catalog;
use crate::error::Complaint;
use crate::world::Stamp;

/// Has a baked prop or area follow this entity. Despawning the entity removes it from the world.
///
/// The plugin gives one to the level's node of that name. Add it yourself only to an entity with another name.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_navbake"]
pub struct NavProp {
    name: String,
    #[reflect(ignore)]
    pub(crate) binding: Binding,
}

impl NavProp {
    /// For the prop, or the node of an area, that has this name in the map.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), binding: Binding::default() }
    }

    /// Its name in the map.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// What the name of a door or a prop was found to mean.
#[derive(Default)]
pub(crate) struct Binding {
    pub to: Option<Bound>,
    /// Whether the plugin gave the component, and not the game.
    pub(super) is_automatic: bool,
    pub(super) complaint: Complaint,
}

impl Binding {
    pub(super) fn automatic(to: Bound) -> Self {
        Self { to: Some(to), is_automatic: true, complaint: Complaint::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub world: Entity,
    /// The map for which this holds.
    pub map: Stamp,
    pub id: ObstacleId,
}

/// Every world has one.
#[derive(Component, Default)]
pub(crate) struct LevelNodes {
    pub(super) map: Stamp,
    pub(super) catalog: Catalog,
    pub(super) nodes: BTreeMap<ObstacleId, Node>,
    pub(super) closings: BTreeMap<ObstacleId, u32>,
    /// Whether a door may be without an entity.
    pub(super) lacks_nodes: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub entity: Entity,
    pub parent: Option<Entity>,
    /// Whether the plugin spawned it, for a door that the scene does not show.
    pub is_stand_in: bool,
}

impl LevelNodes {
    pub fn node(&self, id: ObstacleId) -> Option<Entity> {
        self.nodes.get(&id).map(|node| node.entity)
    }

    pub fn times_closed(&self, door: ObstacleId) -> u32 {
        self.closings.get(&door).copied().unwrap_or(0)
    }
}
