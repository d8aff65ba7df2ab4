//! One match on one map: its state, its loading, its members and its tick.

mod frame;
mod hierarchy;
mod home;
mod loading;
mod state;
mod tick;
mod words;

pub(crate) use frame::Frame;
pub(crate) use hierarchy::Hierarchy;
pub use hierarchy::InNavWorld;
pub(crate) use home::{Home, note_homes};
pub(crate) use loading::load_maps;
pub use loading::{NavMapFailed, NavMapLoaded};
pub(crate) use state::{Loaded, Stamp};
pub use state::{NavBudget, NavWorld};
pub(crate) use tick::tick_crowds;
pub(crate) use words::{Word, doubt_words};
