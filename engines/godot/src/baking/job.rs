//! A bake on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use navbake_bake::{Bake, BakeError, BakeOptions, Baked, Progress, Scene, Stage};
use navbake_runtime::Map;

const STAGES: [Stage; 6] =
    [Stage::Plan, Stage::Voxelize, Stage::Obstacles, Stage::Sectors, Stage::Agents, Stage::MainRegions];

#[derive(Default)]
struct Signals {
    cancel: AtomicBool,
    percent: AtomicU32,
}

/// Dropping it cancels the bake.
pub struct Job {
    signals: Arc<Signals>,
    thread: Option<JoinHandle<Result<Baked, BakeError>>>,
}

impl Job {
    /// Only what differs from `previous` is built.
    pub fn start(scene: Scene<'static>, options: BakeOptions, previous: Option<Map>) -> Result<Self, String> {
        let signals = Arc::new(Signals::default());
        let shared = signals.clone();
        let work = move || {
            let on_progress = |progress: Progress| {
                let done = STAGES.iter().position(|stage| *stage == progress.stage).unwrap_or(0) as f32;
                let percent = 100.0 * (done + progress.fraction) / STAGES.len() as f32;
                shared.percent.fetch_max(percent as u32, Ordering::Relaxed);
            };
            let bake = Bake::new(&scene, &options).on_progress(on_progress).cancel_on(&shared.cancel);
            match &previous {
                Some(previous) => bake.reuse(previous).run(),
                None => bake.run(),
            }
        };
        let thread = std::thread::Builder::new()
            .name("navbake".into())
            .spawn(work)
            .map_err(|error| error.to_string())?;
        Ok(Self { signals, thread: Some(thread) })
    }

    pub fn progress(&self) -> f32 {
        self.signals.percent.load(Ordering::Relaxed) as f32 / 100.0
    }

    /// `None` while it runs.
    pub fn poll(&mut self) -> Option<Result<Baked, String>> {
        Some(match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok(outcome) => outcome.map_err(|error| error.to_string()),
            Err(_) => Err("its thread panicked".into()),
        })
    }
}

impl Drop for Job {
    // It waits, since Godot may be about to unload the code that the thread runs.
    fn drop(&mut self) {
        self.signals.cancel.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
