//! What a world is made of, and read-only views of it: solids, free space, and which parts are connected.
//!
//! Nothing here changes a world or knows a request. Lengths are in voxels.

mod breaches;
mod components;
mod filter;
mod geometry;
mod heights;
mod holes;
mod open;
mod patches;
mod rays;
mod sight;
mod solids;
mod stands;
mod states;
mod waypoint;

pub use breaches::Breach;
pub use components::{ComponentSet, Components, Removal};
pub use filter::{Doors, Filter, Opens};
pub use geometry::{Geometry, Mesh, Snapshot};
pub use heights::{blocks_of_band, heights_of_band};
pub use open::{OpenPiece, OpenSpace};
pub use patches::Patches;
pub use rays::Stretch;
pub use sight::Sight;
pub use solids::{Owner, PlacedSolids, Solids};
pub use stands::{Stand, base_of, column_of};
pub use states::{DoorState, ObstacleState};
pub use waypoint::Waypoint;
