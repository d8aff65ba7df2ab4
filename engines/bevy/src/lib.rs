//! navbake for Bevy: flying and walking agents, doors and obstacles in 3D levels.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_navbake::prelude::*;
//!
//! fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
//!     let level = WorldAssetRoot(assets.load("house.glb#Scene0"));
//!     commands.spawn((level, NavWorld::new(assets.load("house.navmap"))));
//!     let player = commands.spawn(Transform::from_xyz(5.0, 1.0, 12.0)).id();
//!     commands.spawn((NavAgent::new("drone"), NavTarget::Entity(player), Transform::from_xyz(0.0, 2.0, 10.0)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, NavbakePlugin::default())).add_systems(Startup, set_up).run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load a level, query it and limit its work | [`NavWorld`], [`NavMap`], [`NavBudget`] |
//! | Bake one from the scene | `NavBake`, [`NavTag`] |
//! | Move bots | [`NavAgent`], [`NavTarget`], [`NavState`], [`NavSteering`] |
//! | Work the level's doors and props | [`NavDoor`], [`NavLeaf`], [`NavProp`] |
//! | Change the level | [`NavObstacle`], [`NavHole`], [`NavArea`], [`NavTraversal`] |
//! | Hear what happens | [`NavArrived`], [`NavDoorReached`], [`NavTraversalReached`], [`NavMapLoaded`] |
//! | Run several matches | [`InNavWorld`] |
//! | See what the agents see | `NavbakeDebugPlugin` |
//!
//! Lengths are in metres, with Y up. A bad file or component is an error in Bevy's log, and never a panic.
#![deny(missing_docs)]

mod agents;
#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "debug")]
mod debug;
mod error;
mod level;
mod map;
mod plugin;
mod queries;
mod scene;
mod shapes;
mod world;

pub use navbake_bake;
pub use navbake_runtime;
pub use prelude::*;

/// All that a game needs.
pub mod prelude {
    #[cfg(feature = "bake")]
    pub use navbake_bake::{AgentSpec, BakeOptions};

    pub use crate::agents::{
        NavAgent, NavAllowed, NavArrived, NavBodyVelocity, NavCutOff, NavDoorReached, NavMotion, NavState,
        NavSteering, NavTarget, NavTraversalFinished, NavTraversalReached,
    };
    #[cfg(feature = "bake")]
    pub use crate::bake::NavBake;
    #[cfg(feature = "debug")]
    pub use crate::debug::{NavGizmos, NavbakeDebugPlugin};
    pub use crate::error::NavError;
    pub use crate::level::{NavDoor, NavDoorChanged, NavDoorState, NavLeaf, NavProp};
    pub use crate::map::NavMap;
    pub use crate::plugin::{NavbakePlugin, NavbakeSystems};
    pub use crate::queries::NavPath;
    pub use crate::scene::NavTag;
    pub use crate::shapes::{NavArea, NavHole, NavObstacle, NavShape, NavTraversal};
    pub use crate::world::{InNavWorld, NavBudget, NavMapFailed, NavMapLoaded, NavWorld};
}
