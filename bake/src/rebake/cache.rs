//! Stores what a bake leaves for the next one, apart from the map.

use std::io::{Seek, Write};

use bytemuck::cast_slice;
use navbake_formats::{Bytes, CacheTables, MapTables, WriteError};
use navbake_runtime::Map;
use navbake_runtime::internals::{map_from_tables, tables_of};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Whether a map was baked in this process, or has been given its cache.
pub fn has_cache(map: &Map) -> bool {
    tables_of(map).cache.is_some()
}

/// Writes a map's cache from the start of `out`, if it has one.
pub fn write_cache(map: &Map, out: &mut (impl Write + Seek)) -> Result<(), WriteError> {
    let tables = tables_of(map);
    if let Some(cache) = &tables.cache {
        cache.write(key_of(tables), out)?;
    }
    Ok(())
}

/// The same map with the cache that these bytes hold. `None` if they are damaged, or those of another map.
pub fn with_cache(map: &Map, bytes: Vec<u8>) -> Option<Map> {
    let tables = tables_of(map);
    let cache = CacheTables::read(Bytes::from(bytes), key_of(tables))?;
    map_from_tables(MapTables { cache: Some(cache), ..tables.clone() }).ok()
}

/// A hash of what the map was baked from, and by which revision. That settles all else in it.
fn key_of(tables: &MapTables) -> u64 {
    let scene = &tables.scene;
    let parts: [&[u8]; 5] = [
        cast_slice(&scene.settings),
        cast_slice(&scene.agents),
        cast_slice(&scene.nodes),
        &scene.text,
        cast_slice(&tables.grid.cells),
    ];
    parts.iter().fold(0, |key, part| xxh3_64_with_seed(part, key))
}
