//! Walkers on seeded scenes, judged by the source triangles alone.
//!
//! `oracle` knows nothing of navbake. `kit` builds scenes, bakes them and puts the answers to the oracle.

mod kit;
mod oracle;

mod cases;
mod clearance;
mod climbing;
mod ends;
mod format_1;
mod judging;
mod leaps;
mod narrows;
mod play;
mod prepared;
