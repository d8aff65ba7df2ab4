//! Godot's vectors, nodes and log.

mod frame;
mod log;
mod nodes;

pub use frame::{Frame, aabb, pose_of, rigid};
pub use log::{Complaint, report, warn};
pub use nodes::{NodeRef, emit_later, instantiate, is_editor, property, refresh_warnings, strings};
