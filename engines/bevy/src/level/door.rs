//! Opens and closes doors.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use navbake_runtime::{DoorState, ObstacleId, World};

use super::nodes::{Binding, LevelNodes};
use crate::error::Refusal;
use crate::world::{Hierarchy, Loaded, NavWorld};

/// A baked door or window. The game opens and closes it here, and despawning the entity destroys it.
///
/// The plugin gives one to the level's node of that name, or spawns one where the scene has no such node. Add it
/// yourself only to an entity with another name.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_navbake"]
pub struct NavDoor {
    pub(super) name: String,
    state: NavDoorState,
    /// What the game has asked for, until the world has it.
    request: Option<NavDoorState>,
    /// Whether a leaf is still on its way to its open pose.
    pub(super) is_swinging: bool,
    #[reflect(ignore)]
    pub(super) binding: Binding,
}

/// How a door or window stands.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavDoorState {
    /// As exported.
    Closed,
    /// Its opening is free, and its leaf blocks where it now stands.
    Open,
    /// It is gone for good.
    Destroyed,
}

/// The state of a [`NavDoor`] has changed, by its own request or any other way.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavDoorChanged {
    /// The entity that has the `NavDoor`.
    pub entity: Entity,
    /// How it stands now.
    pub state: NavDoorState,
}

impl NavDoor {
    /// For the door or window that has this name in the map.
    pub fn new(name: impl Into<String>) -> Self {
        let binding = Binding::default();
        Self { name: name.into(), state: NavDoorState::Closed, request: None, is_swinging: false, binding }
    }

    /// Its name in the map.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it stood for the agents in the last tick.
    pub fn state(&self) -> NavDoorState {
        self.state
    }

    /// Opens it in the next tick, or once its [`NavLeaf`](crate::NavLeaf) has swung.
    pub fn open(&mut self) {
        self.request = Some(NavDoorState::Open);
    }

    /// Closes it in the next tick.
    pub fn close(&mut self) {
        self.request = Some(NavDoorState::Closed);
    }

    /// Removes it from the world in the next tick, and keeps the entity.
    pub fn destroy(&mut self) {
        self.request = Some(NavDoorState::Destroyed);
    }

    /// The state that it is in, or on its way to.
    pub(super) fn goal(&self) -> NavDoorState {
        if self.state == NavDoorState::Destroyed { self.state } else { self.request.unwrap_or(self.state) }
    }

    /// The state is left to be read from the world, so that the new entity is told of it.
    pub(super) fn take_over_from(&mut self, stand_in: &Self) {
        self.request = stand_in.request;
    }
}

pub(crate) fn sync_doors(
    mut doors: Query<(Entity, &mut NavDoor)>,
    mut worlds: Query<(&mut NavWorld, &mut LevelNodes)>,
    hierarchy: Hierarchy,
    mut commands: Commands,
) {
    for (entity, mut door) in &mut doors {
        let Some(bound) = door.binding.to else { continue };
        let Ok((mut nav, mut level)) = worlds.get_mut(bound.world) else { continue };
        let Some(loaded) = &mut nav.loaded else { continue };
        if let Some(request) = door.request.filter(|_| !door.is_swinging) {
            door.request = None;
            if let Err(error) = change(loaded, bound.id, request, &door.name) {
                door.binding.complaint.log(&hierarchy.describe("NavDoor", entity), &error);
            }
            if request == NavDoorState::Closed {
                let closings = level.closings.entry(bound.id).or_default();
                *closings = closings.wrapping_add(1);
            }
        }
        let state = state_in(&loaded.world, bound.id);
        if state != door.state {
            door.state = state;
            commands.trigger(NavDoorChanged { entity, state });
        }
    }
}

fn state_in(world: &World, door: ObstacleId) -> NavDoorState {
    match world.door_state(door) {
        Some(DoorState::Closed) => NavDoorState::Closed,
        Some(DoorState::Open) => NavDoorState::Open,
        _ => NavDoorState::Destroyed,
    }
}

fn change(loaded: &mut Loaded, door: ObstacleId, to: NavDoorState, name: &str) -> Result<(), Refusal> {
    match (state_in(&loaded.world, door), to) {
        (from, to) if from == to => Ok(()),
        (NavDoorState::Destroyed, _) => Err(Refusal::DoorDestroyed(name.to_owned())),
        (_, NavDoorState::Closed) => Ok(loaded.edit().close(door)?),
        (_, NavDoorState::Open) => Ok(loaded.edit().open(door)?),
        (_, NavDoorState::Destroyed) => Ok(loaded.edit().remove(door)?),
    }
}
