//! A level as it was imported.

pub use navbake_bake::scene::*;
