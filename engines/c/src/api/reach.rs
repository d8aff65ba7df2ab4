//! What can be reached
//!
//! These go by the start and the rules of a request, and need no search.

use navbake_runtime::Area;

use super::changes::{NbShape, shape_in};
use super::searches::{NbPathRequest, request_in};
use crate::boundary::{List, Out, growing};
use crate::ids::{NbObstacle, NbSector, NbWorld};
use crate::objects::WorldObject;
use crate::results::{NbResult, answer, call};
use crate::values::{NbBool, NbVec3};

/// One sector of a route.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbRouteInfo {
    /// The sector.
    pub sector: NbSector,
    /// The door or window that it is entered by, open or not, or else all zeros.
    pub door: NbObstacle,
}

growing!(NbRouteInfo, door);

/// Tells whether a search with no limit would find a path.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_is_reachable(
    world: NbWorld,
    request: *const NbPathRequest,
    is_reachable: *mut NbBool,
) -> NbResult {
    call(|| {
        let is_reachable = Out::new(is_reachable, "is_reachable")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        is_reachable.put(world.is_reachable(&request_in(map, request)?))
    })
}

/// Tells whether adding a shape would leave no path for a request that has one now, as building rules must know.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_would_cut(
    world: NbWorld,
    request: *const NbPathRequest,
    shape: *const NbShape,
    would_cut: *mut NbBool,
) -> NbResult {
    call(|| {
        let would_cut = Out::new(would_cut, "would_cut")?;
        let world = world.shared()?;
        would_cut.put(world.world.would_cut(&shape_in(&world, shape)?, &request_in(&world.map, request)?)?)
    })
}

/// Picks a point that can be reached, `within` this straight distance of the start. The same seed gives the same
/// point. NB_NO_ANSWER if none is found.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_random_point(
    world: NbWorld,
    request: *const NbPathRequest,
    within: f32,
    seed: u64,
    point: *mut NbVec3,
) -> NbResult {
    call(|| {
        let point = Out::new(point, "point")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let area = Area::Within(map.frame.checked_in(within, "within")?);
        point.put(map.frame.point_out(answer(world.random_point_for(
            &request_in(map, request)?,
            area,
            seed,
        ))?))
    })
}

/// The same, in a sector.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_random_point_in(
    world: NbWorld,
    request: *const NbPathRequest,
    sector: NbSector,
    seed: u64,
    point: *mut NbVec3,
) -> NbResult {
    call(|| {
        let point = Out::new(point, "point")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let area = Area::Sector(map.sector_in(sector)?);
        point.put(map.frame.point_out(answer(world.random_point_for(
            &request_in(map, request)?,
            area,
            seed,
        ))?))
    })
}

/// Lists the fewest sectors that lead from the start to the goal, both included. NB_NO_ANSWER if there is no path
/// without traversals. It looks at every sector that is nearer than the goal.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_sector_route(
    world: NbWorld,
    request: *const NbPathRequest,
    route: *mut NbRouteInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let route = List::of_infos(route, size, capacity, count, "route")?;
        let WorldObject { world, map, scope, .. } = &*world.shared()?;
        let steps = answer(world.sector_route(&request_in(map, request)?))?;
        route.fill(steps.into_iter().map(|step| NbRouteInfo {
            sector: map.sector_out(Some(step.sector)),
            door: scope.obstacle_out(step.door),
        }))
    })
}
