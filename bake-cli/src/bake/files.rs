//! A map's file, and the cache beside it that makes the next bake faster.

use std::fs;
use std::path::{Path, PathBuf};

use navbake_bake::internals::{has_cache, with_cache, write_cache};
use navbake_runtime::Map;

use crate::output::{Draft, Kind, draft_map};

/// What [`store`] did.
pub struct Storing {
    /// The length of the map's file.
    pub bytes: u64,
    /// False if the file had these bytes already.
    pub was_written: bool,
    /// Why there is no cache.
    pub warning: Option<String>,
}

fn cache_path(map: &Path) -> PathBuf {
    map.with_extension("navcache")
}

/// The bytes of a regular file. They are not mapped, as Windows could not then replace it.
fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

/// The map at `path` with its cache if that fits, unless the map is missing or damaged.
pub fn previous_map(path: &Path) -> Option<Map> {
    let (map, cache) = rayon::join(|| Map::from_bytes(read(path)?).ok(), || read(&cache_path(path)));
    map.map(|map| cache.and_then(|bytes| with_cache(&map, bytes)).unwrap_or(map))
}

/// The map that was opened from `path`, with its cache if that fits.
pub fn with_stored_cache(map: &Map, path: &Path) -> Map {
    read(&cache_path(path)).and_then(|bytes| with_cache(map, bytes)).unwrap_or_else(|| map.clone())
}

/// Writes a map and its cache. Either file is left untouched if it has these bytes already.
pub fn store(map: &Map, path: &Path, compress: bool) -> anyhow::Result<Storing> {
    let (bytes, draft) = draft_map(map, path, compress)?;
    // The cache is written while the map waits for the disk.
    let (was_written, cached) = rayon::join(|| draft.update(), || store_cache(map, &cache_path(path)));
    let warning = cached.err().map(|error| format!("rebakes will be slower: {error:#}"));
    Ok(Storing { bytes, was_written: was_written?, warning })
}

fn store_cache(map: &Map, path: &Path) -> anyhow::Result<()> {
    if has_cache(map) {
        let ((), draft) = Draft::write(path, Kind::Cache, |file| Ok(write_cache(map, file)?))?;
        draft.update()?;
    }
    Ok(())
}
