//! The bake, as the command runs it.

pub use navbake_bake::*;
