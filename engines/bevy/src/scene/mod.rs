//! Reads what a scene's entities say of themselves: names, tags, properties and triangles.

mod names;
mod properties;
mod tags;
#[cfg(feature = "mesh")]
mod triangles;

pub(crate) use names::stem_of;
#[cfg(feature = "bake")]
pub(crate) use properties::Properties;
pub(crate) use properties::{Extras, Opening};
pub use tags::NavTag;
#[cfg(feature = "mesh")]
pub(crate) use triangles::{Geometry, Meshes};
