//! What a world is made of, and read-only views of it: solids, free space, and which parts are connected.
//!
//! Nothing here changes a world or knows a request. Lengths are in voxels.

mod allowed;
mod areas;
mod breaches;
mod clusters;
mod components;
mod costs;
mod fills;
mod filter;
mod geometry;
mod heights;
mod holes;
mod numbers;
mod open;
mod patches;
mod rates;
mod rays;
mod sight;
mod solids;
mod stands;
mod states;
mod waypoint;

pub use allowed::Traversals;
pub use areas::AreaVoxels;
pub use breaches::Breach;
pub use clusters::Clusters;
pub use components::{ComponentSet, Components, Removal};
pub use costs::{Costs, InvalidCost, gate_of_area};
pub use filter::{Doors, Filter, Opens};
pub use geometry::{Geometry, Mesh, Snapshot};
pub use open::{OpenPiece, OpenSpace};
pub use patches::Patches;
pub use rays::Stretch;
pub use sight::Sight;
pub use solids::{Owner, PlacedSolids, Solids};
pub use stands::{Stand, base_of, column_of};
pub use states::{DoorState, ObstacleState, Obstacles};
pub use waypoint::Waypoint;
