//! What a bake tells its caller: errors, warnings, and their words.

mod error;
mod warning;
mod wording;

pub use error::{BakeError, NodeProblem, Setting};
pub use warning::Warning;
pub use wording::Wording;
