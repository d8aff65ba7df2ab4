//! One match on one map: its state, its loading, its members and its tick.

mod frame;
mod hierarchy;
mod loading;
mod state;
mod tick;

pub(crate) use frame::Frame;
pub(crate) use hierarchy::Hierarchy;
pub use hierarchy::InNavWorld;
pub(crate) use loading::load_maps;
pub use loading::{MapFailed, MapLoaded};
pub(crate) use state::{Loaded, Stamp};
pub use state::{NavBudget, NavWorld};
pub(crate) use tick::tick_crowds;
