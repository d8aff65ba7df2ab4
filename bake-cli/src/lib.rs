//! The inside of the `navbake` command, shared with its tests and benchmarks.
//!
//! This library is no part of the API, and changes in any release: script against the command, or
//! link `navbake-runtime`.
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

#[doc(hidden)]
pub mod bake;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod commands;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod survey;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod view;
