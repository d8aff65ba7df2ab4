//! `dodgy_2d` and `dodgy_3d`, which are ORCA in Rust.
//!
//! They give one bot a velocity, and leave the rest to the game. Their own `Simulator` tests every pair of bots
//! and passes no walls, so this has a grid for neighbours instead. Neither limits a bot's acceleration.

mod flyers;
mod neighbours;
mod walkers;

pub use flyers::DodgyFlyers;
use glam::Vec3;
pub use walkers::DodgyWalkers;

use crate::movers::{SPEED, TICK};

/// The seconds ahead in which bots avoid each other.
const HORIZON: f32 = 1.0;
/// In metres a second. ORCA can stand still for good in a symmetric scene, so RVO2's examples add noise too.
const NOISE: f32 = 0.01;

/// The velocity that a bot would like, to a point this far off.
fn preferred(offset: Vec3, random: &mut fastrand::Rng) -> Vec3 {
    let noise = Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    (offset / TICK).clamp_length_max(SPEED) + noise * NOISE
}
