//! Godot's vectors, enums, nodes and log.

mod enums;
mod frame;
mod log;
mod nodes;

pub(crate) use enums::enum_property;
pub use frame::{Frame, aabb, pose_of, rigid};
pub use log::{Cautions, Complaint, report, warn};
pub use nodes::{NodeRef, emit_later, instantiate, is_editor, property, refresh_warnings, strings};
