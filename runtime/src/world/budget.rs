//! How much of a change may be done in one call.

// What each kind of work costs. The rates are from profiles of the benchmark.
pub const BLOCK: u64 = 8;
/// A block, a chunk or a tile that is copied from a donor.
pub const COPY: u64 = 1;
pub const CHANGE: u64 = 1;
pub const VOXELIZED_BLOCK: u64 = 1;
pub const CHUNK: u64 = 4 * BLOCK;
pub const LEAP_TILE: u64 = 2 * BLOCK;

pub struct Budget(u64);

impl Budget {
    pub fn endless() -> Self {
        Self(u64::MAX)
    }

    pub fn of_blocks(blocks: u32) -> Self {
        Self(u64::from(blocks) * BLOCK)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// How many items of this cost it pays for, if the last may overdraw it.
    pub fn affords(&self, cost: u64) -> u64 {
        self.0.div_ceil(cost)
    }

    pub fn pay(&mut self, cost: u64) {
        self.0 = self.0.saturating_sub(cost);
    }
}
