//! The command's use of `navbake-bake`: it hands over an imported level, and shows and times the stages.

mod files;
mod messages;
mod nodes;
mod progress;
mod run;

pub use files::{Storing, previous_map, store, with_stored_cache};
pub use messages::BakeError;
pub use navbake_bake::internals::{NodeKind, SourceNode, stored_nodes};
pub use navbake_bake::{AgentSpec, BakeOptions, Start};
pub use progress::{Progress, Timings};
pub use run::{Baked, bake, preview, rebake};
