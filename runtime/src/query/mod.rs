//! Questions that a world answers at once, without a search, and the types in which paths are asked for.

mod connectivity;
mod edges;
mod ends;
mod floor;
mod nearest;
mod path;
mod random;
mod ray;
mod reachable;
mod request;
mod sectors;
mod sight;
mod snap;
mod squares;
mod validity;

pub use connectivity::Connectivity;
pub use edges::Wall;
pub use ends::{Placer, Trip};
pub use path::{Path, Status};
pub use random::Area;
pub use ray::RayHit;
pub use request::{PathRequest, without_coarse_graphs};
pub use sectors::SectorStep;
pub use snap::{Snap, Snapper, Spot, default_snap, settled, snap_to_free, spot_at};
pub use squares::locate;
pub use validity::Recheck;
