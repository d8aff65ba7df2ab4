//! What DetourTileCache asks of its user: a compressor, an allocator, and flags for new polygons.
//!
//! Only the cache calls these, with buffers of the sizes that it states.

use std::ffi::c_void;

use recastnavigation_sys::{DT_FAILURE, DT_SUCCESS, dtNavMeshCreateParams, dtStatus};

use super::owned::Owned;

pub extern "C" fn same_size(_: *mut c_void, bytes: i32) -> i32 {
    bytes
}

/// Compresses and decompresses.
pub unsafe extern "C" fn copy(
    _: *mut c_void,
    from: *const u8,
    bytes: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> dtStatus {
    if bytes > room {
        return DT_FAILURE;
    }
    // SAFETY: the two buffers are apart, and both hold `bytes`.
    unsafe {
        to.copy_from_nonoverlapping(from, bytes as usize);
        *written = bytes;
    }
    DT_SUCCESS
}

/// Detour's default filter passes a polygon that has any flag.
pub unsafe extern "C" fn flag_all(
    _: *mut c_void,
    tile: *mut dtNavMeshCreateParams,
    _: *mut u8,
    flags: *mut u16,
) {
    // SAFETY: there is a flag for each polygon.
    unsafe { std::slice::from_raw_parts_mut(flags, (*tile).polyCount as usize).fill(1) }
}

/// A bump allocator that is emptied before each tile, as the demo's is.
pub struct Arena {
    words: Vec<u64>,
    used: usize,
}

impl Arena {
    /// A megabyte, which is thirty times what the demo gives a tile.
    const WORDS: usize = 1 << 17;

    pub fn new() -> Owned<Self> {
        unsafe extern "C" fn free(arena: *mut Arena) {
            // SAFETY: it came from a box.
            drop(unsafe { Box::from_raw(arena) });
        }
        let arena = Box::new(Self { words: vec![0; Self::WORDS], used: 0 });
        // SAFETY: `free` makes it a box again.
        unsafe { Owned::new(Box::into_raw(arena), free) }
    }

    pub unsafe extern "C" fn reset(arena: *mut c_void) {
        // SAFETY: the cache hands back the arena that it was given.
        unsafe { (*arena.cast::<Self>()).used = 0 }
    }

    pub unsafe extern "C" fn take(arena: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: the cache hands back the arena that it was given.
        let arena = unsafe { &mut *arena.cast::<Self>() };
        let first = arena.used;
        arena.used += bytes.div_ceil(size_of::<u64>());
        if arena.used > Self::WORDS {
            return std::ptr::null_mut();
        }
        arena.words.as_mut_ptr().wrapping_add(first).cast()
    }

    /// Frees nothing.
    pub extern "C" fn keep(_: *mut c_void, _: *mut c_void) {}
}
