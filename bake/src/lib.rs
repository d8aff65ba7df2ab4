//! Bakes meshes into a navigation [`Map`](navbake_runtime::Map), for levels that have no glTF file.
//!
//! ```
//! use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let vertices = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add(Node::new("Floor", Tag::Static, Mesh::new(&vertices, &[0, 1, 2, 0, 2, 3])));
//! scene.add(Node::marker("Spawn", [4.0, 1.0, 4.0]));
//!
//! let options = BakeOptions::new().voxel_size(0.1).agent(AgentSpec::flyer("drone", 0.3));
//! let baked = Bake::new(&scene, &options).run()?;
//! assert_eq!(baked.map.marker("Spawn"), Some([4.0, 1.0, 4.0]));
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Describe a level | [`Scene`], [`Node`], [`Mesh`], [`Tag`] |
//! | Read the tags of an artist's nodes | [`NodeName`], [`SceneTag`], [`open_angle_in_degrees`] |
//! | Choose the voxel size and the agents | [`BakeOptions`], [`AgentSpec`] |
//! | Say where play starts | [`Node::start`], [`Start`] |
//! | Bake or rebake, watch it and cancel it | [`Bake`], [`Progress`] |
//! | Store the map | [`to_bytes`], [`write()`] |
//!
//! Points are `[f32; 3]` in metres, Y up and right-handed, as in glTF. The same nodes and options give the same
//! bytes as the `navbake` command, in whatever order nodes and triangles come, and on any number of threads.
//! No scene and no option makes a bake panic.
//!
//! A program that uses only what is documented here keeps working in every later release. Enums and structs
//! can gain members, so match them with `_` and `..`. The text of messages and the baked bytes can change.
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `rayon` | On | Bakes on the current rayon pool. Without it, a bake starts no thread and reads no clock |
//! | `compress` | Off | Adds `Compression::Zstd`. Needs a C compiler |
#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

// Each floor imports only those above it in this list.
//
// tags     the tags in the names and properties of nodes, for importers
// report   errors and warnings
// work     threads, progress and cancelling
// input    the scene and the options, and the checked level that is made of them
// plan     the voxel size, the bounds and the agents' bodies
// rebake   what the previous map still has right
// surfaces rays against the triangles, and the sides that they meet
// solids   triangles to voxels, and the grid's cells
// layers   the free space of the agents
// rooms    sectors and their openings
// misses   the openings that an agent just misses
// play     the main region of each agent
// driver   the stages in order, and writing the map
mod driver;
mod input;
mod layers;
mod misses;
mod plan;
mod play;
mod rebake;
mod report;
mod rooms;
mod solids;
mod surfaces;
mod tags;
mod work;

pub use driver::{Bake, Baked, Compression, WriteError, to_bytes, write};
pub use input::{AgentSpec, BakeOptions, Mesh, Node, Scene, Start, Tag};
pub use report::{BakeError, NodeProblem, Setting, Warning};
pub use tags::{NodeName, SceneTag, open_angle_in_degrees};
pub use work::{Progress, Stage};

/// What only the `navbake` command needs. This is no part of the API, and changes in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::driver::Preview;
    pub use crate::input::{Source, bounds_of, orientation, sort_triangles};
    pub use crate::play::guess_main_point;
    pub use crate::rebake::{NodeKind, SourceNode, has_cache, stored_nodes, with_cache, write_cache};
    pub use crate::report::Wording;
    pub use crate::tags::{GodotHint, godot_hint, split_copy_number, without_godot_suffix};
}
