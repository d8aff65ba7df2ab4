//! What check, diff and view ask of maps and worlds, on top of the runtime's public API.

mod doors;
mod main_region;
mod space;
mod stored;

pub use doors::{of_kind, open_every_door, opened};
pub use main_region::{main_point, main_region_json, main_region_text};
pub use space::{AgentSpace, Permits, samples, span_of, window};
pub use stored::{Stored, layout_of, solid_voxels_of};
