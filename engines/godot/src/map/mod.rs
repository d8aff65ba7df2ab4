//! The map as a resource, and its file.

mod file;
mod loader;
mod resource;

pub use loader::{add_loader, remove_loader};
pub use resource::NavbakeMap;

pub const EXTENSION: &str = "navmap";
