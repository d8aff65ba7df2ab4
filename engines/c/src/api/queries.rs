//! Questions about a place
//!
//! To snap a point is to move it to the nearest at which the agent fits, a short way and through no wall.

use crate::boundary::{InfoOut, Out, growing};
use crate::ids::{NbAgent, NbObstacle, NbSector, NbWorld};
use crate::objects::WorldObject;
use crate::results::{NbResult, answer, call};
use crate::values::{NbBool, NbVec3};

/// Where a ray first meets a solid voxel.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbHitInfo {
    /// What was hit. All zeros for the static geometry.
    pub obstacle: NbObstacle,
    /// On the voxel's surface.
    pub position: NbVec3,
    /// Of the voxel's face. All zeros if the ray starts inside a solid.
    pub normal: NbVec3,
    /// From the start of the ray.
    pub distance: f32,
}

growing!(NbHitInfo, distance);

/// The nearest edge of an agent's free space: a wall, a closed door, a drop or the map's bounds.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbWallInfo {
    /// The unit vector away from it. A walker's is level.
    pub normal: NbVec3,
    /// How far the agent can move before it gets there.
    pub distance: f32,
}

growing!(NbWallInfo, distance);

/// Tells whether the agent fits at a point.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_is_free(
    world: NbWorld,
    agent: NbAgent,
    point: NbVec3,
    is_free: *mut NbBool,
) -> NbResult {
    call(|| {
        let is_free = Out::new(is_free, "is_free")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        is_free.put(world.is_free(map.agent_in(agent)?, map.frame.point_in(point)))
    })
}

/// Snaps a point by at most `within`. NB_NO_ANSWER if the agent fits nowhere that near.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_nearest_free(
    world: NbWorld,
    agent: NbAgent,
    point: NbVec3,
    within: f32,
    nearest: *mut NbVec3,
) -> NbResult {
    call(|| {
        let nearest = Out::new(nearest, "nearest")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let (point, within) = (map.frame.point_in(point), map.frame.checked_in(within, "within")?);
        nearest.put(map.frame.point_out(answer(world.nearest_free(map.agent_in(agent)?, point, within))?))
    })
}

/// Tells whether the agent, with its radius, can go straight from one point to the other. They are not snapped.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_line_of_sight(
    world: NbWorld,
    agent: NbAgent,
    from: NbVec3,
    to: NbVec3,
    is_clear: *mut NbBool,
) -> NbResult {
    call(|| {
        let is_clear = Out::new(is_clear, "is_clear")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        is_clear.put(world.line_of_sight(
            map.agent_in(agent)?,
            map.frame.point_in(from),
            map.frame.point_in(to),
        ))
    })
}

/// Finds the first solid voxel on a segment. NB_NO_ANSWER if there is none.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_ray_cast(
    world: NbWorld,
    from: NbVec3,
    to: NbVec3,
    info: *mut NbHitInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let WorldObject { world, scope, .. } = &*world.shared()?;
        let hit = answer(world.ray_cast(scope.frame.point_in(from), scope.frame.point_in(to)))?;
        info.put(NbHitInfo {
            obstacle: scope.obstacle_out(hit.obstacle),
            position: scope.frame.point_out(hit.position),
            normal: scope.frame.direction_out(hit.normal),
            distance: scope.frame.length_out(hit.distance),
        })
    })
}

/// Finds the point on a walker's floor at or under a point. NB_NO_ANSWER if it could not stand on what is there, and
/// for a flyer.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_floor(
    world: NbWorld,
    agent: NbAgent,
    point: NbVec3,
    floor: *mut NbVec3,
) -> NbResult {
    call(|| {
        let floor = Out::new(floor, "floor")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let [x, y, z] = map.frame.point_in(point);
        floor.put(map.frame.point_out([x, answer(world.floor(map.agent_in(agent)?, [x, y, z]))?, z]))
    })
}

/// Finds where a body ends that moves towards `to`, and slides along the walls and edges in its way.
/// NB_NO_ANSWER if `from` cannot be snapped.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_slide(
    world: NbWorld,
    agent: NbAgent,
    from: NbVec3,
    to: NbVec3,
    end: *mut NbVec3,
) -> NbResult {
    call(|| {
        let end = Out::new(end, "end")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let slid = world.slide(map.agent_in(agent)?, map.frame.point_in(from), map.frame.point_in(to));
        end.put(map.frame.point_out(answer(slid)?))
    })
}

/// Finds the nearest edge of the agent's free space. NB_NO_ANSWER if none is `within` this distance, or if the point
/// cannot be snapped.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_wall(
    world: NbWorld,
    agent: NbAgent,
    point: NbVec3,
    within: f32,
    info: *mut NbWallInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let (point, within) = (map.frame.point_in(point), map.frame.checked_in(within, "within")?);
        let wall = answer(world.wall(map.agent_in(agent)?, point, within))?;
        info.put(NbWallInfo {
            normal: map.frame.direction_out(wall.normal),
            distance: map.frame.length_out(wall.distance),
        })
    })
}

/// Finds the sector at a point. NB_NO_ANSWER out of bounds, inside a solid, or in a sealed pocket.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_sector_at(
    world: NbWorld,
    point: NbVec3,
    sector: *mut NbSector,
) -> NbResult {
    call(|| {
        let sector = Out::new(sector, "sector")?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        sector.put(map.sector_out(Some(answer(world.sector_at(map.frame.point_in(point)))?)))
    })
}
