//! What the commands ask of maps and worlds beyond what a game does.

mod doors;

pub use doors::{of_kind, open_every_door};
