//! The `.navmap` and saved-world files of navbake: header, section table, records and checksums.
//!
//! Games link `navbake-runtime`, which wraps this crate. The bytes on disk are a promise; the Rust
//! items here are not, so the other navbake crates pin this one to an exact version.
#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

mod container;
mod error;
mod labels;
mod map;
mod owners;
pub mod records;
mod save;
mod section;
mod table;

pub use bytes::Bytes;
pub use container::{Checksums, Compression};
pub use error::{LoadError, WriteError};
pub use map::{
    CacheTables, FORMAT_VERSION, GridTables, LabelTables, LayerTables, MapTables, MeshTables, PlayTables,
    SceneTables, SectorTables,
};
pub use save::{SAVE_VERSION, SaveTables};
pub use table::{Table, append, run};
