//! The functions. Each file is a chapter of the header, and its first comment the chapter's heading.

#[cfg(feature = "bake")]
mod baking;
mod batches;
mod catalog;
mod changes;
mod cover;
mod crowds;
mod debug;
mod fields;
mod filters;
mod maps;
mod obstacles;
mod paths;
mod queries;
mod reach;
#[cfg(feature = "bake")]
mod scenes;
mod searches;
mod ticks;
mod traversals;
mod worlds;

#[cfg(feature = "bake")]
pub use {baking::*, scenes::*};
pub use {
    batches::*, catalog::*, changes::*, cover::*, crowds::*, debug::*, fields::*, filters::*, maps::*,
    obstacles::*, paths::*, queries::*, reach::*, searches::*, ticks::*, traversals::*, worlds::*,
};
