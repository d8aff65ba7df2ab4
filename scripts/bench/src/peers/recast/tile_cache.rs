//! DetourTileCache, which rebuilds the tiles under an obstacle from stored layers of cells.
//!
//! The layers are stored raw, so that a change pays for no decompression.

use std::collections::BTreeMap;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;

use super::callbacks::{Arena, copy, flag_all, same_size};
use super::heightfield::{EDGE_ERROR, Input, quiet_context};
use super::owned::{Owned, check};

/// The side of a tile, in cells.
const TILE: i32 = 48;
/// The cells that a tile sees of its neighbours, besides the radius.
const PADDING: i32 = 3;
/// A polygon's handle has 22 bits for its tile and its index, so this leaves room for 16,384 layers.
const POLYGONS_PER_TILE: i32 = 256;
/// Detour frees a removed obstacle's slot only once its tiles are rebuilt.
const OBSTACLES: i32 = 2;

// The fields are dropped in this order, and the cache uses those after it.
pub struct TileCache {
    cache: Owned<dtTileCache>,
    mesh: Owned<dtNavMesh>,
    _compressor: Owned<dtTileCacheCompressor>,
    _flagger: Owned<dtTileCacheMeshProcess>,
    _allocator: Owned<dtTileCacheAlloc>,
    _arena: Owned<Arena>,
    radius: f32,
    obstacle: Option<dtObstacleRef>,
}

impl TileCache {
    pub fn build(input: &Input) -> Result<Self> {
        // SAFETY: each object is paired with the function that frees it, and is kept for as long as the cache
        // that points at it. The cache takes over the layers' data.
        unsafe {
            let compressor =
                CreateForwardedTileCacheCompressor(null_mut(), Some(same_size), Some(copy), Some(copy));
            let compressor = Owned::new(compressor, DeleteTileCacheCompressor);
            let flagger = CreateForwardedTileCacheMeshProcess(null_mut(), Some(flag_all));
            let flagger = Owned::new(flagger, DeleteTileCacheMeshProcess);
            let arena = Arena::new();
            let allocator = CreateForwardedTileCacheAlloc(
                arena.raw().cast(),
                Some(Arena::reset),
                Some(Arena::take),
                Some(Arena::keep),
            );
            let allocator = Owned::new(allocator, DeleteTileCacheAlloc);

            let layers = layers_of(input, &compressor)?;
            let cache_parameters = dtTileCacheParams {
                orig: input.min.into(),
                cs: input.cell,
                ch: input.cell,
                width: TILE,
                height: TILE,
                walkableHeight: input.body.height,
                walkableRadius: input.body.radius,
                walkableClimb: input.body.step,
                maxSimplificationError: EDGE_ERROR,
                maxTiles: layers.len() as i32,
                maxObstacles: OBSTACLES,
            };
            let mut cache = Owned::new(dtAllocTileCache(), dtFreeTileCache);
            check(cache.init(&cache_parameters, allocator.raw(), compressor.raw(), flagger.raw()), "init")?;
            let mesh_parameters = dtNavMeshParams {
                orig: input.min.into(),
                tileWidth: TILE as f32 * input.cell,
                tileHeight: TILE as f32 * input.cell,
                maxTiles: layers.len() as i32,
                maxPolys: POLYGONS_PER_TILE,
            };
            let mut mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            check(mesh.init(&mesh_parameters), "init")?;

            for (data, bytes) in layers {
                let (mut tile, take_over) = (0, dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8);
                check(cache.addTile(data, bytes, take_over, &mut tile), "addTile")?;
                check(cache.buildNavMeshTile(tile, mesh.raw()), "buildNavMeshTile")?;
            }
            Ok(Self {
                cache,
                mesh,
                _compressor: compressor,
                _flagger: flagger,
                _allocator: allocator,
                _arena: arena,
                radius: input.body.radius,
                obstacle: None,
            })
        }
    }

    /// Takes the crate from where it was, puts it here, and rebuilds every tile that this touches, once.
    pub fn move_crate(&mut self, centre: Vec3, side: f32) -> Result<()> {
        // The cache keeps no radius from an obstacle, so the caller widens it.
        let half = Vec3::splat(side / 2.0) + Vec3::new(self.radius, 0.0, self.radius);
        let (min, max) = ((centre - half).to_array(), (centre + half).to_array());
        let (mut added, mut is_done) = (0, false);
        // SAFETY: each point has three numbers, and the mesh is the cache's own.
        unsafe {
            if let Some(obstacle) = self.obstacle {
                check(self.cache.removeObstacle(obstacle), "removeObstacle")?;
            }
            check(self.cache.addBoxObstacle(min.as_ptr(), max.as_ptr(), &mut added), "addBoxObstacle")?;
            while !is_done {
                check(self.cache.update(0.0, self.mesh.raw(), &mut is_done), "update")?;
            }
        }
        self.obstacle = Some(added);
        Ok(())
    }

    #[cfg(test)]
    pub fn has_floor_at(&self, point: [f32; 3]) -> bool {
        let (mut polygon, mut nearest, half) = (0, [0.0; 3], [0.3; 3]);
        // SAFETY: each point has three numbers, and the mesh outlives the query.
        unsafe {
            let mut query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            query.init(self.mesh.raw(), 64);
            query.findNearestPoly(
                point.as_ptr(),
                half.as_ptr(),
                &dtQueryFilter::new(),
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        polygon != 0 && Vec3::from(nearest).distance(point.into()) < 0.3
    }
}

/// The data and the size of every layer of every tile.
fn layers_of(input: &Input, compressor: &Owned<dtTileCacheCompressor>) -> Result<Vec<(*mut u8, i32)>> {
    let border = input.in_cells(input.body.radius) + PADDING;
    let height = input.in_cells(input.body.height);
    let (context, mut stored) = (quiet_context(), Vec::new());
    for ([x, z], triangles) in triangles_by_tile(input, border) {
        let offset = Vec3::new((x * TILE - border) as f32, 0.0, (z * TILE - border) as f32) * input.cell;
        let walkable = input.walkable(&context, &triangles, input.min + offset, [TILE + 2 * border; 2])?;
        // SAFETY: the set holds `nlayers` layers, and a layer's arrays have the size that its header is given.
        unsafe {
            let set = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
            ensure!(rcBuildHeightfieldLayers(context.raw(), walkable.raw(), border, height, set.raw()));
            for index in 0..set.nlayers {
                let layer = &*set.layers.add(index as usize);
                let mut header = header_of(layer, [x, z], index);
                let (mut data, mut bytes) = (null_mut(), 0);
                let status = dtBuildTileCacheLayer(
                    compressor.raw(),
                    &mut header,
                    layer.heights,
                    layer.areas,
                    layer.cons,
                    &mut data,
                    &mut bytes,
                );
                check(status, "dtBuildTileCacheLayer")?;
                stored.push((data, bytes));
            }
        }
    }
    Ok(stored)
}

/// The triangles whose bounds meet each tile or its border.
fn triangles_by_tile(input: &Input, border: i32) -> BTreeMap<[i32; 2], Vec<[i32; 3]>> {
    let margin = border as f32 * input.cell;
    let tile_of = |point: Vec3| {
        ((point.clamp(input.min, input.max) - input.min) / (TILE as f32 * input.cell)).as_ivec3()
    };
    let mut tiles: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &triangle in &input.triangles {
        let [a, b, c] = triangle.map(|index| Vec3::from(input.vertices[index as usize]));
        let (first, last) = (tile_of(a.min(b).min(c) - margin), tile_of(a.max(b).max(c) + margin));
        for z in first.z..=last.z {
            for x in first.x..=last.x {
                tiles.entry([x, z]).or_default().push(triangle);
            }
        }
    }
    tiles
}

fn header_of(layer: &rcHeightfieldLayer, [x, z]: [i32; 2], index: i32) -> dtTileCacheLayerHeader {
    dtTileCacheLayerHeader {
        magic: DT_TILECACHE_MAGIC,
        version: DT_TILECACHE_VERSION,
        tx: x,
        ty: z,
        tlayer: index,
        bmin: layer.bmin,
        bmax: layer.bmax,
        hmin: layer.hmin as u16,
        hmax: layer.hmax as u16,
        width: layer.width as u8,
        height: layer.height as u8,
        minx: layer.minx as u8,
        maxx: layer.maxx as u8,
        miny: layer.miny as u8,
        maxy: layer.maxy as u8,
    }
}
