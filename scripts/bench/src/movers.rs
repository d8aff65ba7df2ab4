//! What the crowds suite asks of navbake and of each peer.

use glam::Vec3;

/// Of every bot, in metres and seconds.
pub const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 1.4;
pub const ACCELERATION: f32 = 8.0;
pub const TICK: f32 = 0.05;

/// Some bots, numbered in the order of their starts.
pub trait Movers {
    fn set_target(&mut self, bot: usize, target: Vec3);
    /// Lets [`TICK`] pass.
    fn tick(&mut self);
    fn position(&self, bot: usize) -> Vec3;
}
