//! Many changes, and large ones
//!
//! A list of changes is made whole or not at all, and costs less than the same changes one by one. It gives a list
//! of ids: one for each add, carve and paint, in order.

use std::ffi::c_char;

use bytemuck::CheckedBitPattern;
use navbake_runtime::{Change, PreparedChanges};

use super::changes::{NbShape, shape_in};
use crate::boundary::{List, Out, Registry, init, options, read_all, text};
use crate::ids::{NbBatch, NbObstacle, NbWorld};
use crate::objects::WorldObject;
use crate::results::{Failure, NbResult, Outcome, call};
use crate::values::{NbBool, NbHeader, NbPose};

/// Which function a change stands for.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbChangeKind {
    /// `nb_world_add`, with `shape`.
    Add = 0,
    /// `nb_world_carve`, with `shape`.
    Carve = 1,
    /// `nb_world_paint`, with `area` and `shape`.
    Paint = 2,
    /// `nb_world_move`, with `obstacle` and `pose`.
    Move = 3,
    /// `nb_world_remove`, with `obstacle`.
    Remove = 4,
    /// `nb_world_open`, with `obstacle`.
    Open = 5,
    /// `nb_world_close`, with `obstacle`.
    Close = 6,
}

/// One change of a list. Initialize each.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbChange {
    /// Set by the init function.
    pub header: NbHeader,
    /// Which of the other members count.
    pub kind: NbChangeKind,
    /// Where to move it.
    pub pose: NbPose,
    /// What to change.
    pub obstacle: NbObstacle,
    /// What to place.
    pub shape: *const NbShape,
    /// The name of the area to paint.
    pub area: *const c_char,
}

options!(NbChange, area, kind);

impl Default for NbChange {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            kind: NbChangeKind::Add,
            pose: NbPose::default(),
            obstacle: NbObstacle::default(),
            shape: std::ptr::null(),
            area: std::ptr::null(),
        }
    }
}

static BATCHES: Registry<BatchObject> = Registry::new("batch");

struct BatchObject {
    world: NbWorld,
    /// `None` once it is committed.
    prepared: Option<PreparedChanges>,
    new_shapes: usize,
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_change_init(change: *mut NbChange, size: i32) -> NbResult {
    call(|| init(change, size))
}

/// Makes all of the changes, in order.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_apply(
    world: NbWorld,
    changes: *const NbChange,
    change_count: i32,
    ids: *mut NbObstacle,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let ids = List::new(ids, capacity, count, "ids")?;
        let world = &mut *world.alone()?;
        let changes = changes_in(world, changes, change_count)?;
        ids.check_room(count_new_shapes(&changes))?;
        ids.fill(world.world.apply(changes)?.into_iter().map(|id| world.scope.obstacle_out(id)))
    })
}

/// Checks changes that would take too long for one frame. Until the batch is committed the world has none of them,
/// and may be queried and changed.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_batch_create(
    world: NbWorld,
    changes: *const NbChange,
    change_count: i32,
    batch: *mut NbBatch,
) -> NbResult {
    call(|| {
        let batch = Out::new(batch, "batch")?;
        let object = world.shared().and_then(|own| {
            let changes = changes_in(&own, changes, change_count)?;
            let new_shapes = count_new_shapes(&changes);
            Ok(BatchObject { world, prepared: Some(own.world.prepare(changes)?), new_shapes })
        })?;
        batch.put(NbBatch { id: BATCHES.insert(|_| object) })
    })
}

/// Does about `budget` blocks of the work, and tells whether it is time to commit. A crate takes a handful of blocks,
/// and a long wall hundreds. On a thread of its own, give it UINT32_MAX.
///
/// Threads: needs `batch` alone, and shares its world only for a moment at the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_batch_advance(batch: NbBatch, budget: u32, is_ready: *mut NbBool) -> NbResult {
    call(|| {
        let is_ready = Out::new(is_ready, "is_ready")?;
        let batch = &mut *BATCHES.alone(batch.id)?;
        let prepared = batch.prepared.as_mut().ok_or_else(committed)?;
        prepared.catch_up(&batch.world.shared()?.world);
        is_ready.put(prepared.advance(budget))
    })
}

/// Does any work that is left, and gives just what `nb_world_apply` would now. Even if the world refuses the changes,
/// the batch can then only be destroyed.
///
/// Threads: needs `batch` and its world alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_batch_commit(
    batch: NbBatch,
    ids: *mut NbObstacle,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let ids = List::new(ids, capacity, count, "ids")?;
        let batch = &mut *BATCHES.alone(batch.id)?;
        let world = &mut *batch.world.alone()?;
        ids.check_room(batch.new_shapes)?;
        let made = world.world.commit(batch.prepared.take().ok_or_else(committed)?)?;
        ids.fill(made.into_iter().map(|id| world.scope.obstacle_out(id)))
    })
}

/// This cancels one that was not committed.
///
/// Threads: needs `batch` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_batch_destroy(batch: NbBatch) -> NbResult {
    call(|| BATCHES.remove(batch.id).map(drop))
}

fn committed() -> Failure {
    Failure::new(NbResult::StaleId, "the batch was committed already")
}

fn count_new_shapes(changes: &[Change]) -> usize {
    changes
        .iter()
        .filter(|change| matches!(change, Change::Add(_) | Change::Carve(_) | Change::Paint(..)))
        .count()
}

unsafe fn changes_in(world: &WorldObject, changes: *const NbChange, count: i32) -> Outcome<Vec<Change>> {
    let changes = read_all(changes, count, "changes")?.into_iter().enumerate();
    changes
        .map(|(index, change)| change_in(world, change).map_err(|why| why.at(format_args!("item {index}"))))
        .collect()
}

unsafe fn change_in(world: &WorldObject, change: NbChange) -> Outcome<Change> {
    let obstacle = || world.scope.obstacle_in(change.obstacle);
    Ok(match change.kind {
        NbChangeKind::Add => Change::Add(shape_in(world, change.shape)?),
        NbChangeKind::Carve => Change::Carve(shape_in(world, change.shape)?),
        NbChangeKind::Paint => {
            Change::Paint(text(change.area, "area")?.to_owned(), shape_in(world, change.shape)?)
        }
        NbChangeKind::Move => Change::Move(obstacle()?, world.frame().pose_in(change.pose)),
        NbChangeKind::Remove => Change::Remove(obstacle()?),
        NbChangeKind::Open => Change::Open(obstacle()?),
        NbChangeKind::Close => Change::Close(obstacle()?),
    })
}
