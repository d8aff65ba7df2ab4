//! Gives each world its map, and the next one when that is reloaded.

use std::error::Error;
use std::sync::Arc;

use bevy_asset::{AssetServer, Assets, LoadState};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use navbake_runtime::{Map, Restored, World};

use super::frame::Frame;
use super::hierarchy::Hierarchy;
use super::state::{Loaded, NavWorld};
use crate::map::NavMap;

/// Rotations in a chain of parents round a scale by less than this share.
const SCALE_TOLERANCE: f32 = 1e-3;

/// A world's map has been loaded, reloaded or baked.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavMapLoaded {
    /// The [`NavWorld`].
    pub entity: Entity,
    /// The names of baked things that had been changed in play, and that the reloaded map no longer has.
    pub missing: Vec<String>,
}

/// A world's map could not be loaded or baked. That is logged too, and the world keeps any map that it had.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavMapFailed {
    /// The [`NavWorld`].
    pub entity: Entity,
    /// The cause, as a sentence.
    pub error: String,
}

impl NavMapFailed {
    pub(crate) fn report(commands: &mut Commands, hierarchy: &Hierarchy, entity: Entity, error: String) {
        tracing::error!("{}: {error}", hierarchy.describe("NavWorld", entity));
        commands.trigger(Self { entity, error });
    }
}

pub(crate) fn load_maps(
    mut worlds: Query<(Entity, &mut NavWorld)>,
    maps: Res<Assets<NavMap>>,
    server: Res<AssetServer>,
    hierarchy: Hierarchy,
    mut commands: Commands,
) {
    for (entity, mut nav) in &mut worlds {
        if let Some(frame) = Frame::of(hierarchy.global(entity)) {
            nav.frame = frame;
        }
        if is_newly_misscaled(&mut nav) {
            tracing::warn!(
                "{} is scaled or mirrored, and its map is not; bake the level at its size, and scale only a child",
                hierarchy.describe("NavWorld", entity)
            );
        }
        if let Some(error) = new_failure(&mut nav, &server) {
            NavMapFailed::report(&mut commands, &hierarchy, entity, error);
        }
        if nav.loaded.as_ref().is_some_and(|loaded| loaded.handle != nav.map) {
            nav.loaded = None;
        }
        let Some(map) = maps.get(&nav.map) else { continue };
        let missing = match &mut nav.loaded {
            Some(loaded) if loaded.map.is(map) => continue,
            Some(loaded) => reload(loaded, map, &hierarchy.describe("NavWorld", entity)),
            None => {
                nav.loaded = Some(Loaded::new(nav.map.clone(), map.clone(), World::new(map.map())));
                Vec::new()
            }
        };
        commands.trigger(NavMapLoaded { entity, missing });
    }
}

/// True once for each time that its entity's scale comes to differ from its map's.
fn is_newly_misscaled(nav: &mut NavWorld) -> bool {
    let ratio = nav.frame.dropped_scale / nav.baked_scale.unwrap_or(Vec3::ONE);
    let is_misscaled = nav.is_ready() && !ratio.abs_diff_eq(Vec3::ONE, SCALE_TOLERANCE);
    let was_misscaled = std::mem::replace(&mut nav.is_misscaled, is_misscaled);
    is_misscaled && !was_misscaled
}

/// The state is polled, since a world that is spawned after its map has failed would miss the message.
fn new_failure(nav: &mut NavWorld, server: &AssetServer) -> Option<String> {
    let LoadState::Failed(error) = server.load_state(&nav.map) else { return None };
    let before = nav.failure.replace(error.clone());
    let is_known = before.is_some_and(|before| Arc::ptr_eq(&before, &error));
    (!is_known).then(|| error.to_string().trim_end().to_owned())
}

/// Starts a new crowd too, since the agents may have other numbers and sizes. Returns what the new map lacks.
fn reload(loaded: &mut Loaded, map: &NavMap, culprit: &str) -> Vec<String> {
    let handle = loaded.handle.clone();
    match carry_over(&loaded.world, map.map()) {
        Ok(Restored { world, missing, .. }) => {
            if !missing.is_empty() {
                tracing::warn!("{culprit}: the new map no longer has {missing:?}");
            }
            *loaded = Loaded { world_stamp: loaded.world_stamp, ..Loaded::new(handle, map.clone(), world) };
            missing
        }
        Err(error) => {
            tracing::error!("{culprit}: only the changes that components make are carried over: {error}");
            *loaded = Loaded::new(handle, map.clone(), World::new(map.map()));
            Vec::new()
        }
    }
}

fn carry_over(world: &World, map: &Map) -> Result<Restored, Box<dyn Error>> {
    Ok(World::restore(map, &world.save()?)?)
}
