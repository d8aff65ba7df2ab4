//! What can go wrong, and how it gets to the log.

use bevy_ecs::entity::{Entity, EntityHashSet};
use navbake_runtime::{CrowdError, InvalidCost, Status, WorldError};

/// Why a query has no answer.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// The world has no map yet.
    #[error("the map is not loaded yet")]
    NotLoaded,
    /// The map was not baked for this agent type.
    #[error("the map has no agent named {name:?}; it was baked for {known:?}")]
    #[non_exhaustive]
    UnknownAgentType {
        /// The name that was given.
        name: String,
        /// Those that the map has.
        known: Vec<String>,
    },
    /// The map has no such door or window.
    #[error("the map has no door or window named {0:?}")]
    UnknownDoor(String),
    /// A search ended without a path to the goal.
    #[error("there is no path: {0:?}")]
    NoPath(Status),
    /// An area's cost is out of range.
    #[error(transparent)]
    Cost(#[from] InvalidCost),
}

/// Why a component was refused. It is only logged.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the map has no obstacle or area named {0:?}")]
    UnknownProp(String),
    #[error("the door {0:?} was destroyed, and can no longer open or close")]
    DoorDestroyed(String),
    #[error("there are several NavWorlds; give it or an ancestor an InNavWorld")]
    AmbiguousWorld,
    #[error("its transform is not finite")]
    InvalidTransform,
    #[cfg(feature = "mesh")]
    #[error("its mesh cannot be read: {0}")]
    InvalidMesh(String),
    #[error(transparent)]
    Settings(#[from] NavError),
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    #[error(transparent)]
    World(#[from] WorldError),
}

/// The last error that was logged of one thing, so that one which lasts is not logged in every tick.
#[derive(Default)]
pub(crate) struct Complaint(Option<Box<str>>);

impl Complaint {
    #[cold]
    pub fn log(&mut self, culprit: &str, error: &Refusal) {
        let text = error.to_string();
        if self.0.as_deref() != Some(&text) {
            tracing::error!("{culprit}: {text}");
            self.0 = Some(text.into());
        }
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }
}

/// The entities whose world cannot be told. Each is logged once.
#[derive(Default)]
pub(crate) struct Strays {
    before: EntityHashSet,
    now: EntityHashSet,
}

impl Strays {
    /// Passes on the world that was found for an entity.
    pub fn check(
        &mut self,
        entity: Entity,
        world: Result<Option<Entity>, Refusal>,
        describe: impl Fn() -> String,
    ) -> Option<Entity> {
        world.unwrap_or_else(|error| {
            if self.now.insert(entity) && !self.before.contains(&entity) {
                tracing::error!("{}: {error}", describe());
            }
            None
        })
    }

    pub fn end_tick(&mut self) {
        std::mem::swap(&mut self.before, &mut self.now);
        self.now.clear();
    }
}
