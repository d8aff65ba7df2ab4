//! The component that asks for a bake, and the system that sees it through.

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use navbake_bake::{BakeOptions, Baked, Progress};

use super::gather::SceneReader;
use super::job::Job;
use crate::map::NavMap;
use crate::world::{Frame, NavMapFailed, NavWorld};

/// After so many seconds without meshes, the level has more likely been spawned elsewhere than not yet loaded.
const PATIENCE: f32 = 10.0;

/// Bakes the map of this entity's [`NavWorld`] from its own mesh and those of its descendants, once they have loaded.
///
/// Agents, obstacles, holes, areas and other worlds are left out, with all under them. [`NavTag`](crate::NavTag)s
/// and a glTF file's own tags say what the rest is. It bakes again when a scene under it is spawned or reloaded.
/// Removing it cancels a bake, and keeps any map.
#[derive(Component)]
#[require(NavWorld)]
pub struct NavBake {
    /// The kinds of agent, the voxel size and the rest. A change counts from the next [`Self::rebake`].
    pub options: BakeOptions,
    is_wanted: bool,
    /// The seconds for which it has had nothing to bake.
    waited: f32,
    job: Option<Job>,
    /// Its last map, of which the next bake reuses what is still right.
    previous: Option<NavMap>,
}

impl NavBake {
    /// A bake that starts as soon as there are meshes.
    pub fn new(options: BakeOptions) -> Self {
        Self { options, is_wanted: true, waited: 0.0, job: None, previous: None }
    }

    /// Bakes the scene anew, as it is once any bake under way has ended. The old map serves until then, and the
    /// world's changes are carried over.
    pub fn rebake(&mut self) {
        self.is_wanted = true;
    }

    /// Whether it bakes, or waits for meshes to bake.
    pub fn is_busy(&self) -> bool {
        self.is_wanted || self.job.is_some()
    }

    /// How far the bake under way has come.
    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref()?.progress()
    }
}

pub(crate) fn run_bakes(
    mut bakes: Query<(Entity, &mut NavBake, &mut NavWorld)>,
    mut maps: ResMut<Assets<NavMap>>,
    reader: SceneReader,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut bake, mut nav) in &mut bakes {
        if !bake.is_busy() {
            continue;
        }
        match bake.advance(entity, &mut nav, &reader) {
            Ok(None) => {
                if bake.has_waited_too_long(time.delta_secs()) {
                    let culprit = reader.hierarchy.describe("NavBake", entity);
                    tracing::warn!(
                        "{culprit} has waited {PATIENCE} s for meshes; the level must be under this entity"
                    );
                }
            }
            Ok(Some(Baked { map, warnings, .. })) => {
                for warning in warnings {
                    tracing::warn!("{}: {warning}", reader.hierarchy.describe("NavBake", entity));
                }
                bake.publish(map.into(), &mut nav, &mut maps);
            }
            Err(error) => {
                NavMapFailed::report(
                    &mut commands,
                    &reader.hierarchy,
                    entity,
                    format!("the bake failed: {error}"),
                );
            }
        }
    }
}

impl NavBake {
    fn advance(
        &mut self,
        root: Entity,
        nav: &mut NavWorld,
        reader: &SceneReader,
    ) -> Result<Option<Baked>, String> {
        if let Some(job) = &mut self.job {
            let Some(result) = job.poll() else { return Ok(None) };
            self.job = None;
            return result.map(Some);
        }
        if let Some(groups) = reader.gather(root).transpose() {
            self.is_wanted = false;
            nav.baked_scale = Frame::of(reader.hierarchy.global(root)).map(|frame| frame.dropped_scale);
            self.job = Some(Job::start(groups?, self.options.clone(), self.previous.clone()));
        }
        Ok(None)
    }

    /// True once in a wait.
    fn has_waited_too_long(&mut self, seconds: f32) -> bool {
        let before = self.waited;
        self.waited = if self.job.is_some() { 0.0 } else { before + seconds };
        before <= PATIENCE && self.waited > PATIENCE
    }

    /// The asset is replaced in place, so that every world on it carries its changes over.
    fn publish(&mut self, map: NavMap, nav: &mut NavWorld, maps: &mut Assets<NavMap>) {
        self.previous = Some(map.clone());
        // Every world that has no map of its own shares the default handle.
        if nav.map == Handle::default() || maps.insert(&nav.map, map.clone()).is_err() {
            nav.map = maps.add(map);
        }
    }
}

#[cfg(feature = "gltf")]
pub(crate) fn rebake_on_spawn(
    spawned: On<bevy_world_serialization::WorldInstanceReady>,
    mut bakes: Query<&mut NavBake>,
    reader: SceneReader,
) {
    for entity in reader.hierarchy.lineage(spawned.entity) {
        if let Ok(mut bake) = bakes.get_mut(entity) {
            return bake.rebake();
        }
        if reader.leaves_out(entity) {
            return;
        }
    }
}
