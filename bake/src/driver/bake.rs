//! One bake, as the caller sets it up.

use std::fmt;
use std::sync::atomic::AtomicBool;

use navbake_runtime::Map;

use super::stages::{self, Baked};
use crate::input::{BakeOptions, Scene};
use crate::report::BakeError;
use crate::work::{Listener, Monitor, Progress, Tasks, Watcher};

/// One bake of a scene. Set it up, then [`run`](Self::run) it.
#[must_use]
pub struct Bake<'a> {
    scene: &'a Scene<'a>,
    options: &'a BakeOptions,
    previous: Option<&'a Map>,
    listener: Option<Listener<'a>>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Bake<'a> {
    /// A full bake that tells nobody of its progress.
    pub fn new(scene: &'a Scene<'a>, options: &'a BakeOptions) -> Self {
        Self { scene, options, previous: None, listener: None, cancel: None }
    }

    /// Builds only the blocks that differ from those of an earlier map. The bytes are those of a full bake.
    ///
    /// Nothing is reused if the map has other settings or bounds, so set `voxel_size` and `bounds` for a level that
    /// is edited. The map's contents are trusted: if it comes from a file, let its checksums be verified.
    pub fn reuse(self, previous: &'a Map) -> Self {
        Self { previous: Some(previous), ..self }
    }

    /// Calls `listener` when each stage starts and ends, and now and then in between.
    ///
    /// The calls come from the baking threads, one at a time, so it should return quickly.
    pub fn on_progress(self, listener: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// Stops the bake with [`BakeError::Cancelled`] soon after any thread sets `flag`.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Bakes, and returns when the map is done.
    ///
    /// With the `rayon` feature it works on the current pool. Call it within `ThreadPool::install` to pick another.
    pub fn run(self) -> Result<Baked, BakeError> {
        let monitor = self.listener.map(Monitor::new);
        let tasks = Tasks::new(self.cancel, monitor.as_ref().map(|monitor| monitor as &dyn Watcher));
        stages::bake(self.scene, self.options, self.previous, &tasks)
    }
}

impl fmt::Debug for Bake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bake")
            .field("options", self.options)
            .field("previous", &self.previous)
            .finish_non_exhaustive()
    }
}
