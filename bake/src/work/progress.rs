//! Tells the caller how far a bake has come.

use std::sync::Mutex;

/// The stages of a bake, in order. Later releases can add some.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Checks the scene and the options, and settles the voxel size and the bounds.
    Plan,
    /// Turns the static triangles into voxels.
    Voxelize,
    /// Does the same for obstacles, doors, windows and sector volumes.
    Obstacles,
    /// Divides the space into sectors.
    Sectors,
    /// Builds the free space of each agent.
    Agents,
    /// Finds the region in which each agent plays.
    MainRegions,
}

/// How far a bake has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage that is running.
    pub stage: Stage,
    /// Roughly how much of that stage is done. It is 0 when the stage starts, rises, and is 1 when it ends.
    pub fraction: f32,
}

pub type Listener<'a> = Box<dyn FnMut(Progress) + Send + 'a>;

/// Follows a bake. A stage is a known number of long passes, each of which has an equal share of it.
pub trait Watcher: Sync {
    fn begin_stage(&self, stage: Stage, passes: usize);
    /// This share of the running pass is done.
    fn advance(&self, share: f32);
    fn end_pass(&self);
    fn end_stage(&self);
}

/// Passes progress from any thread to a listener, one call at a time.
pub struct Monitor<'a>(Mutex<State<'a>>);

struct State<'a> {
    listener: Listener<'a>,
    told: Progress,
    passes: usize,
    passes_done: usize,
}

/// What a stage shows from the end of its last long pass until it is over.
const NEARLY_DONE: f32 = 0.99;

impl<'a> Monitor<'a> {
    pub fn new(listener: Listener<'a>) -> Self {
        let told = Progress { stage: Stage::Plan, fraction: 0.0 };
        Self(Mutex::new(State { listener, told, passes: 1, passes_done: 0 }))
    }
}

impl Watcher for Monitor<'_> {
    fn begin_stage(&self, stage: Stage, passes: usize) {
        if let Ok(mut state) = self.0.lock() {
            state.told.stage = stage;
            state.passes = passes;
            state.passes_done = 0;
            state.tell(0.0);
        }
    }

    fn advance(&self, share: f32) {
        // No thread waits for a slow listener: its report is dropped, and a later one makes up for it.
        if let Ok(mut state) = self.0.try_lock() {
            let fraction = ((state.passes_done as f32 + share) / state.passes as f32).min(NEARLY_DONE);
            if fraction > state.told.fraction {
                state.tell(fraction);
            }
        }
    }

    fn end_pass(&self) {
        if let Ok(mut state) = self.0.lock() {
            state.passes_done += 1;
        }
    }

    fn end_stage(&self) {
        if let Ok(mut state) = self.0.lock() {
            state.tell(1.0);
        }
    }
}

impl State<'_> {
    fn tell(&mut self, fraction: f32) {
        self.told.fraction = fraction;
        (self.listener)(self.told);
    }
}
