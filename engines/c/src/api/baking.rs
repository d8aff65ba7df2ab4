//! Baking

use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use navbake_bake::{Bake, BakeError, BakeOptions, Compression, Progress, Stage, Warning};

use super::scenes::{SCENES, SceneObject};
use crate::boundary::{List, Names, Out, bytes_out, growing, in_callback, init, options, read};
use crate::ids::{NbMap, NbScene};
use crate::results::{Failure, NbResult, Outcome, call};
use crate::values::{NB_AUTO, NbBool, NbBox, NbHeader, NbVec3};

/// How to bake.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbBakeOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// The edge of a voxel. By default NB_AUTO: one that suits the scene and its walkers.
    pub voxel_size: f64,
    /// Whether `bounds` counts. By default false: the bounds nodes do, or else the whole scene.
    pub has_bounds: NbBool,
    /// The space to bake.
    pub bounds: NbBox,
    /// Openings up to this width separate rooms. By default NB_AUTO: 1.2 metres.
    pub doorway: f32,
    /// Open space is cut into sectors about this wide. By default NB_AUTO: 24 metres.
    pub sector_size: f32,
    /// How many it starts, and ends before it returns. By default 0: one for each core.
    pub threads: u32,
    /// An earlier map of the level. Only what differs from it is built, if it has the same voxel size, bounds and
    /// agents. By default all zeros: none.
    pub previous: NbMap,
}

options!(NbBakeOptions, previous);

impl Default for NbBakeOptions {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            voxel_size: NB_AUTO.into(),
            has_bounds: 0,
            bounds: NbBox::default(),
            doorway: NB_AUTO,
            sector_size: NB_AUTO,
            threads: 0,
            previous: NbMap::default(),
        }
    }
}

fn options_in(scene: &SceneObject, given: &NbBakeOptions) -> Outcome<BakeOptions> {
    let (frame, mut options) = (&scene.frame, BakeOptions::new());
    // The grid's lengths are divided as doubles, so that 10 cm is the very number that 0.1 m is.
    let metres = |length: f64| length / frame.units_per_metre();
    options.agents = scene.agents.clone();
    options.voxel_size = (given.voxel_size != f64::from(NB_AUTO)).then(|| metres(given.voxel_size));
    let corners = frame.unscaled().box_in(given.bounds).map(|corner| corner.map(f64::from).map(metres));
    options.bounds = (given.has_bounds != 0).then_some(corners);
    if let Some(metres) = frame.optional_in(given.doorway, "doorway")? {
        options = options.doorway(metres);
    }
    options.sector_size = frame.optional_in(given.sector_size, "sector_size")?.unwrap_or(options.sector_size);
    Ok(options)
}

/// The stages of a bake.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbStage {
    /// Checks the scene, and settles the voxel size and the bounds.
    Plan = 0,
    /// Turns the static triangles into voxels.
    Voxelize = 1,
    /// Does the same for props, doors and volumes.
    Obstacles = 2,
    /// Divides the space into sectors.
    Sectors = 3,
    /// Builds the free space of each agent.
    Agents = 4,
    /// Finds the region in which each agent plays.
    MainRegions = 5,
}

fn stage_out(stage: Stage) -> NbStage {
    match stage {
        Stage::Plan => NbStage::Plan,
        Stage::Voxelize => NbStage::Voxelize,
        Stage::Obstacles => NbStage::Obstacles,
        Stage::Sectors => NbStage::Sectors,
        Stage::Agents => NbStage::Agents,
        Stage::MainRegions => NbStage::MainRegions,
        other => unreachable!("the C API lacks {other:?}"),
    }
}

/// Hears how much of a stage is done, from 0 to 1, and returns false to cancel the bake. The calls come from the
/// baking threads, one at a time.
pub type NbProgressCallback =
    Option<unsafe extern "C" fn(context: *mut c_void, stage: NbStage, fraction: f32) -> NbBool>;

/// Something that looks like a mistake, but did not stop a bake.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbWarningInfo {
    /// In words for people. It lasts until the scene is baked again or destroyed.
    pub message: *const c_char,
    /// A voxel size that would cure it, or else 0.
    pub voxel_size: f64,
    /// Whether it is about a place.
    pub has_position: NbBool,
    /// That place.
    pub position: NbVec3,
}

growing!(NbWarningInfo, position);

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_bake_options_init(options: *mut NbBakeOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Bakes a map. `progress` and its `context` may be null. The same scene gives the same map on any number of threads.
///
/// Threads: needs `scene` alone, and shares `previous`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_bake(
    scene: NbScene,
    options: *const NbBakeOptions,
    progress: NbProgressCallback,
    context: *mut c_void,
    map: *mut NbMap,
) -> NbResult {
    call(|| {
        let given = read(options, "options")?;
        let map = Out::new(map, "map")?;
        let scene = &mut *SCENES.alone(scene.id)?;
        let options = options_in(scene, &given)?;
        let previous = (given.previous.id != 0).then(|| given.previous.get()).transpose()?;

        let is_cancelled = AtomicBool::new(false);
        let mut bake = Bake::new(&scene.scene, &options).cancel_on(&is_cancelled);
        if let Some(previous) = &previous {
            bake = bake.reuse(&previous.map);
        }
        if let Some(progress) = progress {
            let (context, is_cancelled) = (AtomicPtr::new(context), &is_cancelled);
            bake = bake.on_progress(move |Progress { stage, fraction, .. }| {
                let (context, stage) = (context.load(Ordering::Relaxed), stage_out(stage));
                if in_callback(|| progress(context, stage, fraction)) == 0 {
                    is_cancelled.store(true, Ordering::Relaxed);
                }
            });
        }
        // The pool's threads end with the bake, since an editor may unload the library.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(given.threads as usize);
        let baked = pool.build_scoped(|thread| thread.run(), |pool| pool.install(|| bake.run()));
        let baked = baked
            .map_err(|error| Failure::new(NbResult::TooLarge, error).at("cannot start the threads"))??;
        scene.warnings = baked.warnings;
        scene.messages = Names::default();
        map.put(NbMap::create(baked.map, scene.frame))
    })
}

/// Lists the warnings of the scene's last map.
///
/// Threads: shares `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_warnings(
    scene: NbScene,
    warnings: *mut NbWarningInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let warnings = List::of_infos(warnings, size, capacity, count, "warnings")?;
        let scene = SCENES.shared(scene.id)?;
        warnings.fill(scene.warnings.iter().map(|warning| {
            let (position, voxel_size) = match *warning {
                Warning::MissedOpening { position, voxel_size, .. } => (Some(position), voxel_size),
                Warning::UnusableTraversal { position, .. } | Warning::UnusableStart { position, .. } => {
                    (Some(position), 0.0)
                }
                Warning::CoarseVoxels { voxel_size, .. } => (None, voxel_size),
                _ => (None, 0.0),
            };
            NbWarningInfo {
                message: scene.messages.get(&warning.to_string()),
                voxel_size: voxel_size * scene.frame.units_per_metre(),
                has_position: position.is_some().into(),
                position: scene.frame.point_out(position.unwrap_or_default()),
            }
        }))
    })
}

/// Gives the bytes of a `.navmap` file as a list. They do not depend on the axes.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_save(map: NbMap, bytes: *mut u8, capacity: i64, count: *mut i64) -> NbResult {
    call(|| {
        bytes_out(bytes, capacity, count, || {
            let written = navbake_bake::to_bytes(&map.get()?.map, Compression::None);
            written.map_err(|error| Failure::new(NbResult::TooLarge, error))
        })
    })
}

impl From<BakeError> for Failure {
    fn from(error: BakeError) -> Self {
        let result = match error {
            BakeError::Cancelled => NbResult::Cancelled,
            BakeError::TooManyAgents { .. }
            | BakeError::AgentTooLarge { .. }
            | BakeError::NodeTooLarge { .. }
            | BakeError::TooLarge { .. }
            | BakeError::MarginTooLarge => NbResult::TooLarge,
            _ => NbResult::InvalidArgument,
        };
        Self::new(result, error)
    }
}
