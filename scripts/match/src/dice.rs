//! Seeded choices that are the same on every platform.

use navbake_runtime::{Agent, World};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Of the level, in metres.
pub const HALF_WIDTH: f32 = 12.0;

pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    pub fn bits(&mut self) -> u64 {
        self.throws += 1;
        xxh3_64_with_seed(&self.throws.to_le_bytes(), self.seed)
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.bits().is_multiple_of(count)
    }

    /// A third of the numbers are whole quarters, which make ties and exact zeros.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        let number = low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32;
        if self.one_in(3) { (number * 4.0).ceil() / 4.0 } else { number }
    }

    /// Anywhere over the level, up to a height.
    pub fn point(&mut self, height: f32) -> [f32; 3] {
        let reach = HALF_WIDTH - 1.0;
        [self.between(-reach, reach), self.between(0.0, height), self.between(-reach, reach)]
    }

    pub fn free_point(&mut self, world: &World, agent: &Agent) -> [f32; 3] {
        let height = if agent.walker.is_some() { 1.0 } else { 3.0 };
        let mut tries = (0..100).filter_map(|_| world.nearest_free(agent.id, self.point(height), 2.0));
        tries.next().expect("the agent fits nowhere")
    }

    /// Mostly about the upright axis. It is not of unit length.
    pub fn rotation(&mut self) -> [f32; 4] {
        [self.between(-0.2, 0.2), self.between(-1.0, 1.0), self.between(-0.2, 0.2), 1.0]
    }
}
