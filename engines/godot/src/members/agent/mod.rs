//! `NavbakeAgent3D`: one bot of its world's crowd.
//!
//! A physics tick has three steps. The agent tells the crowd where its body is, after the body's own script has run
//! (`input`). The world ticks. Then, in a deferred call, the agent moves its body and emits its signals (`output`).

mod answers;
mod doubts;
mod input;
mod node;
mod output;
mod route;
mod state;
mod wish;
