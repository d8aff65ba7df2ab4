//! Bodies that slide, feel for walls and follow routes, judged by the source triangles.

#[allow(dead_code, unused_imports, reason = "the ground tests use the rest")]
#[path = "../ground/kit/mod.rs"]
mod kit;
#[allow(dead_code, unused_imports, reason = "the ground tests use the rest")]
#[path = "../ground/oracle/mod.rs"]
mod oracle;

mod bots;
mod edges;
mod feet;
