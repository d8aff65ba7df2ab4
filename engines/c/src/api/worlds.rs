//! Worlds and saves
//!
//! Text that a world gives lasts until that world is destroyed.

use std::ffi::c_char;

use navbake_runtime::World;

use crate::boundary::{List, Out, bytes_out, growing, items};
use crate::ids::{NbMap, NbObstacle, NbWorld};
use crate::objects::WORLDS;
use crate::results::{NbResult, call};

/// Something in a save that no longer applies, since the map was rebaked.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbLossInfo {
    /// A shape that could not be placed, or else all zeros.
    pub obstacle: NbObstacle,
    /// A baked thing that the map no longer has, or else "".
    pub name: *const c_char,
}

growing!(NbLossInfo, name);

/// Makes the level as exported: doors closed and props in their places. That costs next to nothing.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_create(map: NbMap, world: *mut NbWorld) -> NbResult {
    call(|| {
        let world = Out::new(world, "world")?;
        let map = map.get()?;
        let new = World::new(&map.map);
        world.put(NbWorld::create(map, new, Vec::new(), Vec::new()))
    })
}

/// Makes a world that starts as another is now. The two share memory until they change.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_copy(world: NbWorld, copy: *mut NbWorld) -> NbResult {
    call(|| {
        let copy = Out::new(copy, "copy")?;
        let (map, world) = world.shared().map(|world| (world.map.clone(), world.world.clone()))?;
        copy.put(NbWorld::create(map, world, Vec::new(), Vec::new()))
    })
}

/// Its batches, fields and crowds must still be destroyed.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_destroy(world: NbWorld) -> NbResult {
    call(|| WORLDS.remove(world.id).map(drop))
}

/// Gives a world's changes as a list of bytes, for a save game or a late joiner. They do not depend on the axes.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_save(
    world: NbWorld,
    bytes: *mut u8,
    capacity: i64,
    count: *mut i64,
) -> NbResult {
    call(|| bytes_out(bytes, capacity, count, || Ok(world.shared()?.world.save()?)))
}

/// Gives a hash of what a save of the world would hold, for machines that play in lockstep to compare. It is the same
/// on every platform, and can change from release to release.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_state_hash(world: NbWorld, hash: *mut u64) -> NbResult {
    call(|| Out::new(hash, "hash")?.put(world.shared()?.world.state_hash()))
}

/// Makes a world from a save of this or any earlier release. The map may have been rebaked since.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_restore(
    map: NbMap,
    bytes: *const u8,
    count: i64,
    world: *mut NbWorld,
) -> NbResult {
    call(|| {
        let bytes = items(bytes, count, "bytes")?;
        let world = Out::new(world, "world")?;
        let map = map.get()?;
        let restored = World::restore(&map.map, bytes)?;
        world.put(NbWorld::create(map, restored.world, restored.missing, restored.dropped))
    })
}

/// Lists what `nb_world_restore` had to leave out of this world.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_losses(
    world: NbWorld,
    losses: *mut NbLossInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let losses = List::of_infos(losses, size, capacity, count, "losses")?;
        let world = world.shared()?;
        let loss =
            |id, name| NbLossInfo { obstacle: world.scope.obstacle_out(id), name: world.names.get(name) };
        let missing = world.missing.iter().map(|name| loss(None, name));
        losses.fill(Vec::from_iter(missing.chain(world.dropped.iter().map(|&id| loss(Some(id), "")))))
    })
}
