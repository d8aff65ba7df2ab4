//! Adds the asset, the components and the systems to an app.

use bevy_app::{App, Plugin, Update};
use bevy_asset::AssetApp;
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::NonSendMarker;

use crate::agents::{Link, NavAgent, read_agents, write_agents};
use crate::level::{LevelNodes, NavDoor, NavProp, bind_nodes, swing_leaves, sync_doors};
use crate::map::{NavMap, NavMapLoader};
use crate::shapes::{
    NavArea, NavHole, NavObstacle, NavTraversal, PlacedShapes, PlacedTraversals, sync_shapes, sync_traversals,
};
use crate::world::{Home, NavWorld, doubt_words, load_maps, note_homes, tick_crowds};

/// Runs every [`NavWorld`]. It needs Bevy's `AssetPlugin` before it, and `TimePlugin`, but no renderer.
#[derive(Debug, Clone)]
pub struct NavbakePlugin {
    schedule: Interned<dyn ScheduleLabel>,
}

/// It runs in `Update`.
impl Default for NavbakePlugin {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl NavbakePlugin {
    /// One that ticks in another schedule, such as `FixedUpdate` beside physics.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

/// The plugin's systems, in their order. Set targets before the first, and read velocities after the last.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavbakeSystems {
    /// Brings the worlds up to date with their maps, doors, shapes and agents. Query after this.
    Sync,
    /// Ticks the crowds.
    Tick,
    /// Writes the agents' velocities, states and transforms, and triggers their events.
    Output,
}

impl Plugin for NavbakePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<NavMap>().init_asset_loader::<NavMapLoader>();
        app.register_required_components::<NavAgent, Link>()
            .register_required_components::<NavWorld, LevelNodes>()
            .register_required_components::<NavWorld, PlacedShapes>()
            .register_required_components::<NavWorld, PlacedTraversals>();
        app.register_required_components::<NavAgent, Home>()
            .register_required_components::<NavArea, Home>()
            .register_required_components::<NavDoor, Home>()
            .register_required_components::<NavHole, Home>()
            .register_required_components::<NavObstacle, Home>()
            .register_required_components::<NavProp, Home>()
            .register_required_components::<NavTraversal, Home>();

        // Piped and not chained: handing each of these to a thread would cost more than most of them do.
        let sync = note_homes
            .pipe(load_maps)
            .pipe(bind_nodes)
            .pipe(swing_leaves)
            .pipe(sync_doors)
            .pipe(sync_shapes)
            .pipe(sync_traversals)
            .pipe(read_agents)
            .pipe(doubt_words);
        #[cfg(feature = "bake")]
        let sync = crate::bake::run_bakes.pipe(sync);
        #[cfg(all(feature = "bake", feature = "gltf"))]
        app.add_observer(crate::bake::rebake_on_spawn);

        use NavbakeSystems::{Output, Sync, Tick};
        app.configure_sets(self.schedule, (Sync, Tick, Output).chain_ignore_deferred());
        app.add_systems(
            self.schedule,
            (
                sync.pipe(on_main_thread).in_set(Sync),
                tick_crowds.pipe(on_main_thread).in_set(Tick),
                write_agents.pipe(on_main_thread).in_set(Output),
            ),
        );
    }
}

/// The main thread would only wait for a system on the pool. This way it works too, and the whole pool can help it.
fn on_main_thread(_: NonSendMarker) {}
