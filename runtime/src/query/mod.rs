//! Questions that a world answers at once, without a search.

mod random;
mod ray;
pub(crate) mod reach;
mod sectors;
pub(crate) mod sight;
pub(crate) mod snap;

pub use random::Area;
pub use ray::RayHit;
pub use sectors::SectorStep;
