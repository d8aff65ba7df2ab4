//! Progress and cancelling.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use navbake_bake::{Bake, BakeError, Progress, Stage};

use crate::level::{options, scene};

const STAGES: [Stage; 6] =
    [Stage::Plan, Stage::Voxelize, Stage::Obstacles, Stage::Sectors, Stage::Agents, Stage::MainRegions];

#[test]
fn each_stage_rises_from_0_to_1() {
    let mut reports: Vec<Progress> = Vec::new();
    Bake::new(&scene(), &options()).on_progress(|progress| reports.push(progress)).run().unwrap();
    let by_stage: Vec<_> = reports.chunk_by(|a, b| a.stage == b.stage).collect();
    assert_eq!(Vec::from_iter(by_stage.iter().map(|reports| reports[0].stage)), STAGES);
    for reports in by_stage {
        assert!(
            matches!(reports, [first, _, .., last] if first.fraction == 0.0 && last.fraction == 1.0),
            "{reports:?}"
        );
        assert!(reports.is_sorted_by(|a, b| a.fraction < b.fraction), "{reports:?}");
    }
}

#[test]
fn a_bake_that_is_cancelled_as_a_stage_starts_runs_none_of_its_tasks() {
    for stage in STAGES {
        let cancel = AtomicBool::new(false);
        let mut last = None;
        let listener = |progress: Progress| {
            last = Some((progress.stage, progress.fraction));
            cancel.fetch_or(progress.stage == stage, Ordering::Relaxed);
        };
        let error =
            Bake::new(&scene(), &options()).cancel_on(&cancel).on_progress(listener).run().unwrap_err();
        assert_eq!(error, BakeError::Cancelled);
        assert_eq!(last, Some((stage, 0.0)));
    }
}

#[test]
fn another_thread_can_cancel_in_the_middle_of_any_stage() {
    for stage in STAGES {
        let (scene, options, cancel) = (scene(), options(), AtomicBool::new(false));
        let (halfway, is_halfway) = mpsc::channel();
        let (resume, may_resume) = mpsc::channel::<()>();
        let listener = move |progress: Progress| {
            if progress.stage == stage && progress.fraction > 0.0 {
                assert!(progress.fraction < 1.0, "{stage:?} ran to its end");
                halfway.send(()).unwrap();
                // This returns once the sender is dropped.
                _ = may_resume.recv();
            }
        };
        let bake = Bake::new(&scene, &options).cancel_on(&cancel).on_progress(listener);
        std::thread::scope(|scope| {
            let baking = scope.spawn(|| bake.run());
            is_halfway.recv().unwrap();
            cancel.store(true, Ordering::Relaxed);
            drop(resume);
            assert_eq!(baking.join().unwrap().unwrap_err(), BakeError::Cancelled);
        });
    }
}
