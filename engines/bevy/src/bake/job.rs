//! One bake on Bevy's pool for long tasks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use navbake_bake::{Bake, BakeOptions, Baked, Progress};

use super::assemble::assemble;
use super::gather::Group;
use crate::map::NavMap;

/// Dropping it cancels the bake.
pub(super) struct Job {
    task: Task<Result<Baked, String>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Job {
    pub fn start(groups: Vec<Group>, options: BakeOptions, previous: Option<NavMap>) -> Self {
        let shared = Arc::new(Shared::default());
        let in_task = shared.clone();
        let work = async move { bake(groups, &options, previous.as_ref(), &in_task) };
        Self { task: AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(work), shared }
    }

    pub fn poll(&mut self) -> Option<Result<Baked, String>> {
        check_ready(&mut self.task)
    }

    pub fn progress(&self) -> Option<Progress> {
        *self.shared.progress.lock().ok()?
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }
}

fn bake(
    groups: Vec<Group>,
    options: &BakeOptions,
    previous: Option<&NavMap>,
    shared: &Shared,
) -> Result<Baked, String> {
    let scene = assemble(groups)?;
    let mut bake = Bake::new(&scene, options).cancel_on(&shared.is_cancelled).on_progress(|now| {
        if let Ok(mut progress) = shared.progress.lock() {
            *progress = Some(now);
        }
    });
    if let Some(previous) = previous {
        bake = bake.reuse(previous.map());
    }
    bake.run().map_err(|error| error.to_string())
}
