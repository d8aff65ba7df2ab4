//! Runs the tasks of a bake, and looks for a request to cancel before each one.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use navbake_core::assemble::Workers;

use super::progress::{Stage, Watcher};
use super::threads;
use crate::report::BakeError;

/// About how often one pass reports its progress.
const REPORTS_PER_PASS: usize = 100;

pub struct Cancelled;

impl From<Cancelled> for BakeError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// The default cannot be cancelled and tells nobody.
#[derive(Clone, Copy, Default)]
pub struct Tasks<'a> {
    cancel: Option<&'a AtomicBool>,
    watcher: Option<&'a dyn Watcher>,
    is_long_pass: bool,
}

impl<'a> Tasks<'a> {
    pub fn new(cancel: Option<&'a AtomicBool>, watcher: Option<&'a dyn Watcher>) -> Self {
        Self { cancel, watcher, is_long_pass: false }
    }

    /// Runs a stage, in which `long_passes` runs of tasks go through [`Self::long_pass`].
    pub fn stage<R, E: From<Cancelled>>(
        &self,
        stage: Stage,
        long_passes: usize,
        run: impl FnOnce() -> Result<R, E>,
    ) -> Result<R, E> {
        self.check()?;
        if let Some(watcher) = self.watcher {
            watcher.begin_stage(stage, long_passes);
        }
        let result = run()?;
        self.check()?;
        if let Some(watcher) = self.watcher {
            watcher.end_stage();
        }
        Ok(result)
    }

    /// The same, for tasks that count towards the progress of the stage.
    pub fn long_pass(&self) -> Self {
        Self { is_long_pass: true, ..*self }
    }

    /// For work that is not split into tasks to call between its steps.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// The result for each item, in order.
    pub fn map<'i, T: Sync, R: Send>(
        &self,
        items: &'i [T],
        task: impl Fn(&'i T) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        self.run(items.len(), |(): &mut (), index| task(&items[index]))
    }

    /// Like [`Self::map`]. If several tasks fail, the error is that of the first item, on any number of threads.
    pub fn try_map<'i, T: Sync, R: Send>(
        &self,
        items: &'i [T],
        task: impl Fn(&'i T) -> Result<R, BakeError> + Sync,
    ) -> Result<Vec<R>, BakeError> {
        self.map(items, task)?.into_iter().collect()
    }

    /// Adds each item to one of a few totals. How the items are divided among them differs from run to run.
    pub fn fold<'i, T: Sync, Total: Default + Send>(
        &self,
        items: &'i [T],
        add: impl Fn(&mut Total, &'i T) + Sync,
    ) -> Result<Vec<Total>, Cancelled> {
        let pass = Pass::new(self, items.len());
        let totals = threads::fold(items.len(), |total, index| {
            pass.run(|| add(total, &items[index]));
        });
        pass.end()?;
        Ok(totals)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

impl Workers for Tasks<'_> {
    type Stop = Cancelled;

    fn run<Scratch: Default, R: Send>(
        &self,
        count: usize,
        task: impl Fn(&mut Scratch, usize) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let pass = Pass::new(self, count);
        let results = threads::map(count, |scratch, index| pass.run(|| task(scratch, index)));
        pass.end()?;
        results.into_iter().map(|result| result.ok_or(Cancelled)).collect()
    }

    fn consume<T: Send>(&self, items: Vec<T>, task: impl Fn(T) + Sync) {
        threads::consume(items, task);
    }
}

/// One run of tasks.
struct Pass<'a> {
    tasks: Tasks<'a>,
    /// `None` unless the pass counts towards progress.
    watcher: Option<&'a dyn Watcher>,
    count: usize,
    done: AtomicUsize,
    /// Remembered, as the caller can clear its flag again.
    has_skipped: AtomicBool,
}

impl<'a> Pass<'a> {
    fn new(tasks: &Tasks<'a>, count: usize) -> Self {
        let watcher = if tasks.is_long_pass { tasks.watcher } else { None };
        Self { tasks: *tasks, watcher, count, done: AtomicUsize::new(0), has_skipped: AtomicBool::new(false) }
    }

    /// Runs one task, unless the bake is cancelled.
    #[inline]
    fn run<R>(&self, task: impl FnOnce() -> R) -> Option<R> {
        if self.tasks.is_cancelled() {
            self.has_skipped.store(true, Ordering::Relaxed);
            return None;
        }
        let result = task();
        if let Some(watcher) = self.watcher {
            let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
            if done.is_multiple_of(self.count.div_ceil(REPORTS_PER_PASS)) {
                watcher.advance(done as f32 / self.count as f32);
            }
        }
        Some(result)
    }

    fn end(self) -> Result<(), Cancelled> {
        if let Some(watcher) = self.watcher {
            watcher.end_pass();
        }
        if self.has_skipped.into_inner() { Err(Cancelled) } else { Ok(()) }
    }
}
