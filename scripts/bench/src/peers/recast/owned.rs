//! Ownership of the peer's objects, and its status codes.

use std::ops::{Deref, DerefMut};

use anyhow::{Result, ensure};
use recastnavigation_sys::{DT_SUCCESS, dtStatus};

/// An object that the peer allocated, with the function that frees it.
pub struct Owned<T> {
    pointer: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `pointer` is null or a live object that nothing else owns, and `free` frees it.
    pub unsafe fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        assert!(!pointer.is_null(), "the peer is out of memory");
        Self { pointer, free }
    }

    pub fn raw(&self) -> *mut T {
        self.pointer
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object lives until `self` is dropped.
        unsafe { &*self.pointer }
    }
}

impl<T> DerefMut for Owned<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the object lives until `self` is dropped, and has no other owner.
        unsafe { &mut *self.pointer }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: `new` was promised that this frees the object.
        unsafe { (self.free)(self.pointer) }
    }
}

pub fn check(status: dtStatus, call: &str) -> Result<()> {
    ensure!(status & DT_SUCCESS != 0, "Detour's {call} failed with status {status:#x}");
    Ok(())
}
