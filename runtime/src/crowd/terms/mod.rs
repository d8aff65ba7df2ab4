//! What a game tells a crowd and hears back, and the handles that it does so by.

mod answers;
mod options;
mod slots;

pub use answers::{Bot, CrowdError};
pub use options::{BotOptions, CrowdOptions, Motion, Target, checked};
pub use slots::{BotId, FieldId, Slots};
