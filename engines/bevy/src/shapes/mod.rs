//! What entities add to a world: obstacles, holes, areas and traversals.

mod components;
mod form;
mod sync;
mod table;
mod traversals;

pub use components::{NavArea, NavHole, NavObstacle, NavShape};
pub(crate) use sync::sync_shapes;
pub(crate) use table::PlacedShapes;
pub use traversals::NavTraversal;
pub(crate) use traversals::{PlacedTraversals, sync_traversals};
