//! 3D navigation for games: flies and walks agents through levels baked by the `navbake` command.
//!
//! ```no_run
//! use navbake_runtime::{Map, PathfindingObstacle, Pilot, PilotState::*, Scheduler, World};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let map = Map::open("house.navmap")?; // memory-mapped, and shared by every match
//! let mut world = World::new(&map); // one match: its doors and obstacles
//! world.open(map.obstacle("Front").ok_or("no such door")?)?;
//! world.add(PathfindingObstacle::cuboid([1.0; 3]).at([5.0, 0.5, 10.0]))?;
//!
//! let mut scheduler = Scheduler::new(); // one for all the bots of the match
//! let mut pilot = Pilot::new(map.agent("drone").ok_or("no such agent")?);
//! let mut position = map.marker("Spawn").ok_or("no such marker")?;
//! pilot.set_target([8.2, 1.2, 4.8]);
//! loop {
//!     let steering = pilot.update(&world, &mut scheduler, position);
//!     position = steering.advance(4.0 / 60.0); // or give `steering.direction` to your physics
//!     scheduler.tick(&world, 500); // at most 500 nodes this frame
//!     if let Arrived | CutOff | GaveUp | Stuck = steering.state {
//!         return Ok(());
//!     }
//! }
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load a level | [`Map`] |
//! | Change it in play, and ask what is free, visible or reachable | [`World`], [`PathfindingObstacle`] |
//! | Add something large without stalling a frame | [`World::prepare`] |
//! | Find one path, at once or over several frames | [`Search`], [`PathRequest`] |
//! | Avoid lava, prefer roads, take ladders and drops | [`Costs`], [`Traversals`], [`World::paint`], [`Traversal`] |
//! | Fly many bots on one budget | [`Scheduler`], [`Pilot`] |
//! | Lead a crowd with one search | [`Field`], [`RouteFollower`], [`Npc`] |
//! | Hide from a threat | [`World::cover`], [`CoverRequest`] |
//! | Find a desync | [`World::state_hash`], [`Crowd::state_hash`] |
//! | Draw what the agents see, to debug a level | [`World::solids_in`], [`World::free_space_in`], [`World::sectors_in`], [`World::areas_in`] |
//!
//! Points are `[f32; 3]` in metres, Y up and right-handed, as in glTF. The runtime starts no threads, gives
//! the same answers on every run and platform, and panics on no file or argument. Every type is `Send` and `Sync`.
//!
//! A program that uses only what is documented here keeps working in every later release. Enums and structs
//! can gain members, so match them with `_` and `..`. The text of messages and of `Debug`, the numbers behind
//! enums, and which of several good paths is found can change.
//!
//! The `zstd` feature, on by default, opens maps that were baked with `--compress`. It needs a C compiler.
#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

mod cover;
mod crowd;
mod field;
mod inspect;
mod leaps;
mod map;
mod memo;
mod meter;
mod npc;
mod pilot;
mod query;
mod random;
mod scheduler;
mod search;
mod space;
mod state_hash;
mod walk;
mod world;

pub use cover::{Cover, CoverError, CoverPoint, CoverRequest};
pub use crowd::{Bot, BotId, BotOptions, Crowd, CrowdError, CrowdOptions, FieldId, Motion, Target};
pub use field::{Field, FieldError, FieldRequest, FieldStep, Metric, Reading};
pub use inspect::{AreaPart, ComponentId, FreePart, SectorPart, SolidPart};
pub use map::{
    Agent, AgentId, BakedArea, BakedObstacle, GridError, MainRegion, MainSource, Map, Marker, ObstacleId,
    ObstacleKind, OpenOptions, Opening, Pose, Sector, SectorId, Traversal, TraversalId, Walker,
};
pub use navbake_formats::LoadError;
pub use npc::{Cooldown, Npc, NpcAction, NpcOptions, Roam, RouteFollower, RouteProgress, Temper, Wander};
pub use pilot::{Pilot, PilotOptions, PilotState, Steering};
pub use query::{Area, Leap, Path, PathRequest, RayHit, SectorStep, Status, Trap, Wall};
pub use scheduler::{Priority, Scheduler, Ticket};
pub use search::Search;
pub use space::{Costs, DoorState, Doors, InvalidCost, Traversals, Waypoint};
pub use world::{
    Change, PaintedArea, PathfindingObstacle, PreparedChanges, Restored, SaveError, World, WorldError,
};

/// What the bake, the `navbake` command and the benchmark need beyond the API.
///
/// This is no part of the API, and changes in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::inspect::{floors_of, floors_of_area, middle_of_box, stored_space_in};
    pub use crate::leaps::leap_tables;
    pub use crate::map::{map_from_tables, tables_of, traversal_record};
    pub use crate::query::without_coarse_graphs;
    pub use crate::world::check_areas;
}
