//! Questions that a world answers at once, without a search, and the types in which paths are asked for.

mod connectivity;
mod edges;
mod ends;
mod floor;
mod hops;
mod nearest;
mod path;
mod random;
mod ray;
mod reachable;
mod request;
mod sector_route;
mod sectors;
mod sight;
mod snap;
mod squares;
mod traps;
mod validity;
mod zones;

pub use connectivity::{Connectivity, Direction};
pub use edges::{Cursor, Wall};
pub use ends::{Ends, Goal, Placer, Trip};
pub use hops::{Hop, Leap};
pub use path::{Path, Status};
pub use random::Area;
pub use ray::RayHit;
pub use request::{PathRequest, without_coarse_graphs};
pub use sector_route::SectorStep;
pub use snap::{Snap, Snapper, Spot, default_snap, settled, snap_to_free, spot_at};
pub use squares::locate;
pub use traps::Trap;
pub use validity::Recheck;
