//! Keeps whatever names no world in the one that it had, when a second is spawned.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::state::NavWorld;

/// The last world that was the only one while this entity was there. All that can be in a world have one.
#[derive(Component, Default)]
pub(crate) struct Home(pub(super) Option<Entity>);

pub(crate) fn note_homes(
    mut homes: Query<&mut Home, Allow<Disabled>>,
    worlds: Query<Entity, With<NavWorld>>,
) {
    if let Ok(world) = worlds.single() {
        homes.iter_mut().for_each(|mut home| home.bypass_change_detection().0 = Some(world));
    }
}
