//! Paths
//!
//! A path keeps the agent's radius from everything solid. Keep one for each bot, and have searches fill it.

use navbake_runtime::{Path, Waypoint};

use crate::axes::Frame;
use crate::boundary::{InfoOut, List, Out, Registry, growing};
use crate::ids::{NbObstacle, NbPath, NbTraversal, NbWorld};
use crate::objects::Scope;
use crate::results::{NbResult, Outcome, answer, call};
use crate::values::{NbBool, NbVec3};

/// A corner of a path.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbWaypointInfo {
    /// A closed door or window to open before going on from here, or else all zeros.
    pub door: NbObstacle,
    /// One that starts here and ends at the next waypoint, or else all zeros.
    pub traversal: NbTraversal,
    /// Where it is.
    pub position: NbVec3,
}

growing!(NbWaypointInfo, position);

/// A path as it was found.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbPathInfo {
    /// 0 if there is no path.
    pub waypoint_count: i32,
    /// A traversal counts as the straight line between its ends.
    pub length: f32,
    /// Its length, weighted by areas and traversals.
    pub cost: f32,
    /// Which of the request's `goals` it leads to.
    pub goal: i32,
    /// How far the start was moved to where the agent fits.
    pub start_snapped: f32,
    /// The same for the goal.
    pub goal_snapped: f32,
    /// Whether it ends short of the goal.
    pub is_partial: NbBool,
    /// Whether a door that it names could block it once open. No other way was found then.
    pub meets_swing: NbBool,
}

growing!(NbPathInfo, meets_swing);

pub(super) static PATHS: Registry<PathObject> = Registry::new("path");

pub(super) struct PathObject {
    pub(super) path: Path,
    /// Of the world that it was found in.
    pub(super) scope: Scope,
}

pub(super) fn waypoints_out(list: List<NbWaypointInfo>, scope: &Scope, waypoints: &[Waypoint]) -> Outcome {
    list.fill(waypoints.iter().map(|waypoint| NbWaypointInfo {
        door: scope.obstacle_out(waypoint.door),
        traversal: scope.traversal_out(waypoint.traversal),
        position: scope.frame.point_out(waypoint.position),
    }))
}

/// Makes an empty path.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_create(path: *mut NbPath) -> NbResult {
    call(|| {
        let path = Out::new(path, "path")?;
        let scope = Scope { id: NbWorld::default(), frame: Frame::NATIVE };
        path.put(NbPath { id: PATHS.insert(|_| PathObject { path: Path::default(), scope }) })
    })
}

/// Frees a path.
///
/// Threads: needs `path` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_path_destroy(path: NbPath) -> NbResult {
    call(|| PATHS.remove(path.id).map(drop))
}

/// Describes a path.
///
/// Threads: shares `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_info(path: NbPath, info: *mut NbPathInfo, size: i32) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let PathObject { path, scope } = &*PATHS.shared(path.id)?;
        info.put(NbPathInfo {
            waypoint_count: path.waypoints().len() as i32,
            length: scope.frame.length_out(path.length()),
            cost: scope.frame.length_out(path.cost()),
            goal: path.goal() as i32,
            start_snapped: scope.frame.length_out(path.start_snapped()),
            goal_snapped: scope.frame.length_out(path.goal_snapped()),
            is_partial: path.is_partial().into(),
            meets_swing: path.meets_swing().into(),
        })
    })
}

/// Lists its waypoints from the start to the end, both included.
///
/// Threads: shares `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_waypoints(
    path: NbPath,
    waypoints: *mut NbWaypointInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let waypoints = List::of_infos(waypoints, size, capacity, count, "waypoints")?;
        let PathObject { path, scope } = &*PATHS.shared(path.id)?;
        waypoints_out(waypoints, scope, path.waypoints())
    })
}

/// Tells whether it can still be followed in the world that it was found in. That tests only what is near a change.
/// An empty path is not clear.
///
/// Threads: shares `path` and that world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_is_clear(path: NbPath, is_clear: *mut NbBool) -> NbResult {
    call(|| {
        let is_clear = Out::new(is_clear, "is_clear")?;
        let PathObject { path, scope } = &*PATHS.shared(path.id)?;
        is_clear.put(!path.waypoints().is_empty() && scope.id.shared()?.world.is_path_clear(path))
    })
}

/// Tells what it costs now that areas may have changed. NB_NO_ANSWER if it is not clear.
///
/// Threads: shares `path` and the world that it was found in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_cost_now(path: NbPath, cost: *mut f32) -> NbResult {
    call(|| {
        let cost = Out::new(cost, "cost")?;
        let PathObject { path, scope } = &*PATHS.shared(path.id)?;
        answer(path.waypoints().first())?;
        cost.put(scope.frame.length_out(answer(scope.id.shared()?.world.path_cost(path))?))
    })
}
