//! The tags that artists put on nodes, for whatever imports a scene.

mod angle;
mod godot;
mod name;
mod tag;

pub use angle::open_angle_in_degrees;
pub use godot::{GodotHint, godot_hint, without_godot_suffix};
pub use name::{NodeName, split_copy_number};
pub use tag::SceneTag;
