//! Lists what is in a part of a world, for debug drawing.
//!
//! Each list is of *parts*, and a part works out its boxes only when asked. So a caller that wants only the
//! obstacles, or only one sector, pays next to nothing for the rest.

mod areas;
mod feet;
mod free_space;
mod sectors;
mod solids;
mod window;

pub use areas::{AreaPart, floors_of_area};
pub use free_space::{ComponentId, FreePart, floors_of, middle_of_box, stored_space_in};
pub use sectors::SectorPart;
pub use solids::SolidPart;
