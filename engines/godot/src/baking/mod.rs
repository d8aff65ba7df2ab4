//! The level as a scene to bake, and the thread that bakes it.

mod agent_type;
mod job;
mod reader;
mod scene;

pub use agent_type::{NavbakeAgentType, agent_specs};
pub use job::Job;
pub use reader::{Reader, SourceGeometry};
