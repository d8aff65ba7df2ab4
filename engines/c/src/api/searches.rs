//! Searches
//!
//! A search keeps its memory from one request to the next, in any world. Keep one for each thread, or one for each
//! request that is under way.

use navbake_runtime::{Cover, PathRequest, Search, Status};

use super::filters::rules_in;
use super::paths::PATHS;
use crate::boundary::{Out, Registry, init, items, options, read};
use crate::ids::{NbAgent, NbFilter, NbPath, NbSearch, NbWorld};
use crate::objects::{MapObject, WorldObject};
use crate::results::{NbResult, Outcome, call};
use crate::values::{NB_AUTO, NbBool, NbHeader, NbVec3};

/// A question about the way from one point to another.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbPathRequest {
    /// Set by the init function.
    pub header: NbHeader,
    /// Who is going.
    pub agent: NbAgent,
    /// Its rules. By default all zeros: none.
    pub filter: NbFilter,
    /// The start.
    pub from: NbVec3,
    /// The goal.
    pub to: NbVec3,
    /// The search gives up after this many nodes. By default 10000.
    pub max_nodes: u32,
    /// How far an end may be snapped. By default NB_AUTO: about twice the radius, and four voxels.
    pub snap: f32,
    /// Whether a goal that is cut off gets a partial path to the closest place. By default false.
    pub closest: NbBool,
    /// Whether a walker's path has only its turns, and not each bend of the floor. By default false.
    pub corners: NbBool,
    /// Whether to take more time for a path within about 1% of the shortest. By default false.
    pub shortest: NbBool,
    /// Swings this wide of each corner, so that one turn becomes two gentler ones. By default 0.
    pub back_off: f32,
    /// Rounds each corner to an arc of this radius, where there is room. By default 0.
    pub turn_radius: f32,
    /// How high over the ground a flyer would like to be. By default 0.
    pub preferred_height: f32,
    /// How far from walls and ceilings it would like to be. By default 0.
    pub wall_distance: f32,
    /// The length of `goals`. By default 0, and `to` counts.
    pub goal_count: i32,
    /// In place of `to`: the path leads to the cheapest of these.
    pub goals: *const NbVec3,
}

options!(NbPathRequest, goals);

impl Default for NbPathRequest {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            agent: NbAgent::default(),
            filter: NbFilter::default(),
            from: NbVec3::default(),
            to: NbVec3::default(),
            max_nodes: 10_000,
            snap: NB_AUTO,
            closest: 0,
            corners: 0,
            shortest: 0,
            back_off: 0.0,
            turn_radius: 0.0,
            preferred_height: 0.0,
            wall_distance: 0.0,
            goal_count: 0,
            goals: std::ptr::null(),
        }
    }
}

pub(super) unsafe fn request_in(map: &MapObject, request: *const NbPathRequest) -> Outcome<PathRequest> {
    let (given, frame) = (read(request, "request")?, &map.frame);
    let (agent, from) = (map.agent_in(given.agent)?, frame.point_in(given.from));
    let mut request = match items(given.goals, given.goal_count, "goals")? {
        [] => PathRequest::new(agent, from, frame.point_in(given.to)),
        goals => {
            PathRequest::to_any(agent, from, &Vec::from_iter(goals.iter().map(|&goal| frame.point_in(goal))))
        }
    };
    let rules = rules_in(map, given.filter)?;
    request.doors = rules.doors;
    request.costs = rules.costs;
    request.may_use = rules.may_use;
    request.max_nodes = given.max_nodes;
    request.snap = frame.optional_in(given.snap, "snap")?;
    request.closest = given.closest != 0;
    request.corners = given.corners != 0;
    request.shortest = given.shortest != 0;
    request.back_off = frame.checked_in(given.back_off, "back_off")?;
    request.turn_radius = frame.checked_in(given.turn_radius, "turn_radius")?;
    request.preferred_height = frame.checked_in(given.preferred_height, "preferred_height")?;
    request.wall_distance = frame.checked_in(given.wall_distance, "wall_distance")?;
    Ok(request)
}

/// How a search stands.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbStatus {
    /// None was started, or it was cancelled.
    Idle = 0,
    /// It needs more steps.
    Searching = 1,
    /// The path reaches the goal.
    Found = 2,
    /// It is proven that no path exists.
    Unreachable = 3,
    /// `max_nodes` came first, or changes kept blocking the way. The path is the best partial one.
    OutOfBudget = 4,
    /// The agent fits nowhere near the start.
    StartBlocked = 5,
    /// The agent fits nowhere near the goal.
    GoalBlocked = 6,
    /// An end is outside the map, or is not a number.
    OutOfBounds = 7,
}

fn status_out(status: Status) -> NbStatus {
    match status {
        Status::Idle => NbStatus::Idle,
        Status::Searching => NbStatus::Searching,
        Status::Found => NbStatus::Found,
        Status::Unreachable => NbStatus::Unreachable,
        Status::OutOfBudget => NbStatus::OutOfBudget,
        Status::StartBlocked => NbStatus::StartBlocked,
        Status::GoalBlocked => NbStatus::GoalBlocked,
        Status::OutOfBounds => NbStatus::OutOfBounds,
        other => unreachable!("the C API lacks {other:?}"),
    }
}

pub(super) static SEARCHES: Registry<SearchObject> = Registry::new("search");

#[derive(Default)]
pub(super) struct SearchObject {
    search: Search,
    /// That of its last request.
    world: NbWorld,
    pub(super) cover: Cover,
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_path_request_init(request: *mut NbPathRequest, size: i32) -> NbResult {
    call(|| init(request, size))
}

/// Makes an idle search.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_search_create(search: *mut NbSearch) -> NbResult {
    call(|| {
        let search = Out::new(search, "search")?;
        search.put(NbSearch { id: SEARCHES.insert(|_| SearchObject::default()) })
    })
}

/// Frees a search.
///
/// Threads: needs `search` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_search_destroy(search: NbSearch) -> NbResult {
    call(|| SEARCHES.remove(search.id).map(drop))
}

/// Searches to the end, and fills `path`. That is empty if there is not even a partial one.
///
/// Threads: needs `search` and `path` alone, and shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_search_run(
    search: NbSearch,
    world: NbWorld,
    request: *const NbPathRequest,
    path: NbPath,
    status: *mut NbStatus,
) -> NbResult {
    call(|| {
        let status = Out::new(status, "status")?;
        let own = &mut *SEARCHES.alone(search.id)?;
        let path = &mut *PATHS.alone(path.id)?;
        let WorldObject { world, map, scope, .. } = &*world.shared()?;
        let ending = own.search.run(world, &request_in(map, request)?);
        own.world = scope.id;
        path.path.clone_from(own.search.path());
        path.scope = *scope;
        status.put(status_out(ending))
    })
}

/// Drops any earlier request, and sets up one for `nb_search_advance`.
///
/// Threads: needs `search` alone, and shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_search_start(
    search: NbSearch,
    world: NbWorld,
    request: *const NbPathRequest,
) -> NbResult {
    call(|| {
        let own = &mut *SEARCHES.alone(search.id)?;
        own.search.start(&request_in(&world.shared()?.map, request)?);
        own.world = world;
        Ok(())
    })
}

/// Does about `budget` nodes of the work. 75 suits a frame, and any slicing gives the same path. The world may change
/// between steps. `path` is filled once the search has ended, and until then stays as it is.
///
/// Threads: needs `search` and `path` alone, and shares the world of the request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_search_advance(
    search: NbSearch,
    budget: u32,
    path: NbPath,
    status: *mut NbStatus,
) -> NbResult {
    call(|| {
        let status = Out::new(status, "status")?;
        let SearchObject { search, world, .. } = &mut *SEARCHES.alone(search.id)?;
        let path = &mut *PATHS.alone(path.id)?;
        if search.status() != Status::Idle {
            let world = world.shared()?;
            if search.advance(&world.world, budget) != Status::Searching {
                path.path.clone_from(search.path());
                path.scope = world.scope;
            }
        }
        status.put(status_out(search.status()))
    })
}

/// Makes a search idle.
///
/// Threads: needs `search` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_search_cancel(search: NbSearch) -> NbResult {
    call(|| {
        SEARCHES.alone(search.id)?.search.cancel();
        Ok(())
    })
}
