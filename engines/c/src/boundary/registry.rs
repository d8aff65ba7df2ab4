//! The objects behind ids.
//!
//! An id is the index of a slot and the serial number of the object in it. Slots never move, and each has its own
//! lock, so a call touches nothing that calls on other objects do.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{
    LockResult, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult,
};

use crate::results::{Failure, NbResult, Outcome};

/// All the objects of one kind.
pub struct Registry<T> {
    kind: &'static str,
    slots: boxcar::Vec<RwLock<Slot<T>>>,
    free: Mutex<Vec<usize>>,
}

/// An object with its id.
type Slot<T> = Option<(u64, T)>;

pub struct Shared<'a, T>(RwLockReadGuard<'a, Slot<T>>);
pub struct Alone<'a, T>(RwLockWriteGuard<'a, Slot<T>>);

thread_local! {
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs the game's code. What that waited for could be held by the call that it was called from.
pub fn in_callback<R>(callback: impl FnOnce() -> R) -> R {
    let outer = IS_IN_CALLBACK.replace(true);
    let answer = callback();
    IS_IN_CALLBACK.set(outer);
    answer
}

/// One count serves all kinds, so an id that was cast to another kind names nothing.
fn new_serial() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed).max(1)
}

fn index_of(id: u64) -> usize {
    id as u32 as usize
}

impl<T> Registry<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, slots: boxcar::Vec::new(), free: Mutex::new(Vec::new()) }
    }

    /// `make` is told the id.
    pub fn insert(&self, make: impl FnOnce(u64) -> T) -> u64 {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let index = free.unwrap_or_else(|| self.slots.push(RwLock::new(None)));
        let id = u64::from(new_serial()) << u32::BITS | index as u64;
        let object = make(id);
        *self.slots[index].write().unwrap_or_else(PoisonError::into_inner) = Some((id, object));
        id
    }

    pub fn shared(&self, id: u64) -> Outcome<Shared<'_, T>> {
        let slot = self.slot(id)?;
        let guard = self.lock(slot.try_read(), || slot.read())?;
        self.check(id, slot, &guard)?;
        Ok(Shared(guard))
    }

    pub fn alone(&self, id: u64) -> Outcome<Alone<'_, T>> {
        let slot = self.slot(id)?;
        let guard = self.lock(slot.try_write(), || slot.write())?;
        self.check(id, slot, &guard)?;
        Ok(Alone(guard))
    }

    pub fn remove(&self, id: u64) -> Outcome<T> {
        let slot = self.slot(id)?;
        self.vacate(id, self.lock(slot.try_write(), || slot.write())?)
    }

    /// Like [`Self::remove`], but it waits in a callback too.
    pub fn remove_when_unused(&self, id: u64) -> Outcome<T> {
        self.vacate(id, self.slot(id)?.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn vacate(&self, id: u64, mut guard: RwLockWriteGuard<Slot<T>>) -> Outcome<T> {
        let (_, object) = guard.take_if(|(own, _)| *own == id).ok_or_else(|| self.stale(id))?;
        self.slots[index_of(id)].clear_poison();
        drop(guard);
        self.free.lock().unwrap_or_else(PoisonError::into_inner).push(index_of(id));
        Ok(object)
    }

    fn slot(&self, id: u64) -> Outcome<&RwLock<Slot<T>>> {
        self.slots.get(index_of(id)).filter(|_| id != 0).ok_or_else(|| self.stale(id))
    }

    fn lock<G>(&self, attempt: TryLockResult<G>, wait: impl FnOnce() -> LockResult<G>) -> Outcome<G> {
        match attempt {
            Ok(guard) => Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) if IS_IN_CALLBACK.get() => {
                let message = format_args!("the {} is in use, and a callback cannot wait for it", self.kind);
                Err(Failure::new(NbResult::Busy, message))
            }
            Err(TryLockError::WouldBlock) => Ok(wait().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    fn check(&self, id: u64, lock: &RwLock<Slot<T>>, slot: &Slot<T>) -> Outcome {
        if slot.as_ref().is_none_or(|(own, _)| *own != id) {
            return Err(self.stale(id));
        }
        if lock.is_poisoned() {
            let message = format_args!("a bug in navbake has damaged the {}; destroy it", self.kind);
            return Err(Failure::new(NbResult::InternalError, message));
        }
        Ok(())
    }

    fn stale(&self, id: u64) -> Failure {
        let problem = if id == 0 { "has an id of all zeros" } else { "was destroyed, or never created" };
        Failure::new(NbResult::StaleId, format_args!("the {} {problem}", self.kind))
    }
}

const CHECKED: &str = "a guard is made only for a slot that is taken";

impl<T> Deref for Shared<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.as_ref().expect(CHECKED).1
    }
}

impl<T> Deref for Alone<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.as_ref().expect(CHECKED).1
    }
}

impl<T> DerefMut for Alone<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.as_mut().expect(CHECKED).1
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::results::{call, nb_error_message};

    #[test]
    fn a_panic_becomes_a_result_and_retires_only_the_object_that_it_was_changing() {
        let registry = Registry::new("thing");
        let [damaged, other] = [(); 2].map(|()| registry.insert(|_| ()));
        let result = call(|| {
            let _held = (registry.alone(damaged)?, registry.shared(other)?);
            panic!("planted")
        });
        assert_eq!(result, NbResult::InternalError);
        // SAFETY: The message lasts until the next error.
        assert_eq!(unsafe { CStr::from_ptr(nb_error_message()) }, c"navbake has a bug: planted");

        let use_of = |id| call(|| registry.shared(id).map(drop));
        assert_eq!([use_of(damaged), use_of(other)], [NbResult::InternalError, NbResult::Ok]);
        assert_eq!(call(|| registry.remove(damaged)), NbResult::Ok);
        let successor = registry.insert(|_| ());
        assert_eq!(index_of(successor), index_of(damaged));
        assert_eq!([use_of(damaged), use_of(successor)], [NbResult::StaleId, NbResult::Ok]);
    }
}
