//! Many bots on one frame budget.

mod pilot;
mod route;
mod scheduler;
mod steering;

pub use pilot::Pilot;
pub use scheduler::{Priority, Scheduler, Ticket};
pub use steering::{PilotOptions, PilotState, Steering};
