//! Levels, a crowd that is watched as it runs, and a little physics engine.

mod levels;
mod physics;
mod run;
mod trip;

pub use levels::*;
pub use physics::{Body, Colliders};
pub use run::{Run, TICK};
pub use trip::Trip;

/// The seeds of a test that by default has `count`. `NAVBAKE_SEED_FACTOR` multiplies that.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let number = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = number("NAVBAKE_FIRST_SEED").unwrap_or(0);
    first..first + count * number("NAVBAKE_SEED_FACTOR").unwrap_or(1)
}
