//! What the bake and the runtime of navbake share: the grid, the per-block kernels and views of a map's tables.
//!
//! It knows no world and no search. The bake runs the kernels on every block, and a world on the few that a
//! change touches, so a crate added in play and the same crate baked in give the same free space.
//!
//! Nothing here is a stable API: games link `navbake-runtime` and `navbake-bake`, which pin this crate to an
//! exact version. The glossary in `docs/architecture.md` explains the words.
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

pub mod assemble;
pub mod cells;
pub mod cpu;
pub mod grid;
pub mod ground;
pub mod kernels;
pub mod mesh;
pub mod sets;
pub mod tables;
