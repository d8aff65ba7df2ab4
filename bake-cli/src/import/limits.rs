//! The most that a file may ask for. Each limit is checked before the memory is taken.

use super::Problem;

pub struct Limit {
    pub most: u64,
    what: &'static str,
    advice: &'static str,
}

const SPLIT: &str = "split the level into several files";

pub const TRIANGLES: Limit = Limit {
    most: 100_000_000,
    what: "triangles after instancing",
    advice: "export simpler collision meshes, or split the level",
};
pub const NODE_DEPTH: Limit = Limit { most: 1_000, what: "levels of nodes", advice: "flatten the hierarchy" };
pub const NAME_BYTES: Limit =
    Limit { most: 4_096, what: "bytes in a node's name", advice: "rename the node" };
pub const FILE_BYTES: Limit = Limit { most: 8 << 30, what: "bytes in one file", advice: SPLIT };
pub const BUFFER_BYTES: Limit = Limit { most: 16 << 30, what: "bytes of buffers", advice: SPLIT };
pub const DECOMPRESSED_BYTES: Limit =
    Limit { most: 4 << 30, what: "bytes of decompressed data", advice: SPLIT };
pub const MAP_VOXELS: Limit = Limit { most: 1 << 36, what: "voxels", advice: "check the map's header" };
pub const ACCESSOR_ELEMENTS: Limit =
    Limit { most: 3 * TRIANGLES.most, what: "elements in one accessor", advice: "simplify the mesh" };
pub const MAP_SIDE: Limit =
    Limit { most: 16_384, what: "cells along one side", advice: "check the map's header" };

/// Instancing multiplies, so without this a file of one kilobyte could ask for gigabytes.
pub fn triangles_for(stored_bytes: u64) -> Limit {
    Limit {
        most: stored_bytes.saturating_mul(2_000).max(1_000_000),
        what: "triangles after instancing, from a file this small,",
        advice: "check its accessors' counts",
    }
}

/// The same for decompression.
pub fn decompressed_bytes_for(stored_bytes: u64) -> Limit {
    Limit {
        most: stored_bytes.saturating_mul(10_000).clamp(64 << 20, DECOMPRESSED_BYTES.most),
        ..DECOMPRESSED_BYTES
    }
}

impl Limit {
    pub fn check(&self, found: u64) -> Result<(), Problem> {
        if found > self.most {
            return Err(Problem::Limit { what: self.what, found, limit: self.most, advice: self.advice });
        }
        Ok(())
    }

    pub fn check_sum(&self, amounts: impl IntoIterator<Item = u64>) -> Result<(), Problem> {
        self.check(amounts.into_iter().fold(0, u64::saturating_add))
    }
}

/// An empty vector with room for `count` items. Under a memory cap this is an error, not an abort.
pub fn reserve<T>(count: usize) -> Result<Vec<T>, Problem> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(count)
        .map_err(|_| Problem::OutOfMemory((count as u64).saturating_mul(size_of::<T>() as u64)))?;
    Ok(items)
}

/// Fails at once if work that is sure to need this much would fail later. No page is touched.
pub fn check_memory(bytes: u64) -> Result<(), Problem> {
    reserve::<u8>(usize::try_from(bytes).unwrap_or(usize::MAX)).map(|room| drop(std::hint::black_box(room)))
}
