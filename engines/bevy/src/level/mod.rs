//! The baked doors and props of a map, bound to the entities that show them.

mod binding;
mod catalog;
mod door;
mod leaf;
mod nodes;
mod resolver;

pub(crate) use binding::bind_nodes;
pub(crate) use door::sync_doors;
pub use door::{NavDoor, NavDoorChanged, NavDoorState};
pub use leaf::NavLeaf;
pub(crate) use leaf::swing_leaves;
pub(crate) use nodes::LevelNodes;
pub use nodes::NavProp;
