//! Ticking a crowd

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

use super::crowds::CROWDS;
use crate::boundary::{Registry, in_callback};
use crate::ids::{NbCrowd, NbWork};
use crate::results::{Failure, NbResult, Outcome, call};

/// Has the game's threads share some work. It should call `nb_work_run` on as many as it likes, and then return.
pub type NbSpreadCallback = Option<unsafe extern "C" fn(context: *mut c_void, work: NbWork)>;

static WORKS: Registry<WorkObject> = Registry::new("work");

struct WorkObject {
    /// It really lasts only while this is in the registry.
    run: &'static (dyn Fn() + Sync),
    has_panicked: AtomicBool,
}

/// Sets the nodes that all the searches of a crowd share in one tick. 0 is the default: 500, and one for each bot.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_set_budget(crowd: NbCrowd, budget: u32) -> NbResult {
    call(|| {
        CROWDS.alone(crowd.id)?.crowd.options.budget = (budget != 0).then_some(budget);
        Ok(())
    })
}

/// Lets `seconds` pass. More than 0.1 is taken in several steps.
///
/// Threads: needs `crowd` alone, and shares its world.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_tick(crowd: NbCrowd, seconds: f32) -> NbResult {
    call(|| tick(crowd, seconds, |_| {}))
}

/// The same with the same outcome, but on the game's threads. `spread` is called on this one, with `context`, which may
/// be null. Until it returns, the threads that it waits for must make no other call on the crowd or its world.
///
/// Threads: needs `crowd` alone, and shares its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_tick_on(
    crowd: NbCrowd,
    seconds: f32,
    spread: NbSpreadCallback,
    context: *mut c_void,
) -> NbResult {
    call(|| {
        let spread = spread.ok_or_else(|| Failure::new(NbResult::NullPointer, "`spread` is null"))?;
        tick(crowd, seconds, |run| {
            // Removing it waits for every thread that runs it, so none does once the borrow ends.
            let run = std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(run);
            let id = WORKS.insert(|_| WorkObject { run, has_panicked: AtomicBool::new(false) });
            in_callback(|| spread(context, NbWork { id }));
            let is_sound = WORKS.remove_when_unused(id).is_ok_and(|work| !work.has_panicked.into_inner());
            assert!(is_sound, "a part of the tick failed on another thread");
        })
    })
}

/// Takes on parts of a tick until none is left. The crowd does what no thread has. A job that starts after `spread`
/// has returned gets NB_STALE_ID, which does no harm.
///
/// Threads: shares `work`.
#[unsafe(no_mangle)]
pub extern "C" fn nb_work_run(work: NbWork) -> NbResult {
    call(|| {
        let work = WORKS.shared(work.id)?;
        if let Err(panic) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work.run)) {
            work.has_panicked.store(true, Ordering::Relaxed);
            std::panic::resume_unwind(panic);
        }
        Ok(())
    })
}

fn tick(crowd: NbCrowd, seconds: f32, spread: impl FnMut(&(dyn Fn() + Sync))) -> Outcome {
    if seconds.is_nan() || seconds < 0.0 {
        return Err(Failure::invalid(format_args!("`seconds` must be 0 or more, not {seconds}")));
    }
    let own = &mut *CROWDS.alone(crowd.id)?;
    own.crowd.tick_on(&own.scope.id.shared()?.world, seconds, spread);
    Ok(())
}
