//! Bakes a map from the meshes of a scene, off the main thread.

mod assemble;
mod gather;
mod job;
mod request;
mod scenes;

pub use request::NavBake;
#[cfg(feature = "gltf")]
pub(crate) use request::rebake_on_spawn;
pub(crate) use request::run_bakes;
