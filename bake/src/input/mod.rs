//! What the caller gives a bake, and the checked [`Level`] that the stages read.

mod geometry;
mod level;
mod mesh;
mod options;
mod order;
mod scene;

pub use geometry::{Triangle, bounds_of, orientation};
pub use level::{AreaPart, Level, Marker, Obstacle, ObstacleKind, Part};
pub use mesh::Mesh;
pub use options::{AgentSpec, BakeOptions, Start};
pub use order::sort_triangles;
pub use scene::{Node, Scene, Source, Tag};
