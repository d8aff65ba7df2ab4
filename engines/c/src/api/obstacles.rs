//! Obstacles and areas

use std::ffi::c_char;

use navbake_runtime::{DoorState, ObstacleId, ObstacleKind};

use crate::boundary::{InfoOut, List, Out, growing, text};
use crate::ids::{NbObstacle, NbWorld};
use crate::objects::WorldObject;
use crate::results::{Failure, NbResult, call, found};
use crate::values::{NbBool, NbBox, NbPose};

/// What an obstacle is.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbObstacleKind {
    /// Something that the game added, carved or painted, or a baked part of an area.
    Shape = 0,
    /// A baked node that can be moved, copied and removed.
    Prop = 1,
    /// A baked leaf that can be opened, closed, copied and removed.
    Door = 2,
    /// Like a door, but `nb_filter_allow_all_doors` leaves it shut.
    Window = 3,
}

/// An obstacle as it is now.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbObstacleInfo {
    /// What changes call it.
    pub id: NbObstacle,
    /// The name of a prop, a door or a window, or else "".
    pub name: *const c_char,
    /// What it is.
    pub kind: NbObstacleKind,
    /// Where it is. A door, a window and whatever was removed have their exported pose.
    pub pose: NbPose,
    /// Whether it is a door or a window, and open.
    pub is_open: NbBool,
    /// Whether it is a prop, a door or a window that was removed.
    pub is_removed: NbBool,
}

growing!(NbObstacleInfo, is_removed);

/// One shape of an area, such as mud or a road. It is not solid: a filter says what it costs.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbAreaInfo {
    /// What moves and removes it.
    pub id: NbObstacle,
    /// The name that filters know it by. Many shapes can share one.
    pub area: *const c_char,
    /// The box around its voxels. All zeros if it is out of bounds.
    pub bounds: NbBox,
    /// Whether it is the ground on a baked mesh, and not the space within a shape.
    pub is_floor: NbBool,
}

growing!(NbAreaInfo, is_floor);

/// Lists the baked props, doors and windows.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_obstacles(
    world: NbWorld,
    obstacles: *mut NbObstacleInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let obstacles = List::of_infos(obstacles, size, capacity, count, "obstacles")?;
        let world = world.shared()?;
        obstacles
            .fill(Vec::from_iter(world.map.map.obstacles().filter_map(|baked| describe(&world, baked.id))))
    })
}

/// Finds a baked prop, door or window by its name.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_find_obstacle(
    world: NbWorld,
    name: *const c_char,
    obstacle: *mut NbObstacle,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let obstacle = Out::new(obstacle, "obstacle")?;
        let world = world.shared()?;
        obstacle.put(world.scope.obstacle_out(found(
            world.map.map.obstacle(name),
            "prop, door or window",
            name,
        )?))
    })
}

/// Describes any obstacle.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_obstacle_info(
    world: NbWorld,
    obstacle: NbObstacle,
    info: *mut NbObstacleInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let world = world.shared()?;
        let described = describe(&world, world.scope.obstacle_in(obstacle)?);
        info.put(
            described
                .ok_or_else(|| Failure::new(NbResult::StaleId, "the obstacle was removed, or never added"))?,
        )
    })
}

/// Lists the shapes of all areas, baked and painted.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_areas(
    world: NbWorld,
    areas: *mut NbAreaInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let areas = List::of_infos(areas, size, capacity, count, "areas")?;
        let world = world.shared()?;
        areas.fill(world.world.areas().into_iter().map(|shape| NbAreaInfo {
            id: world.scope.obstacle_out(shape.id),
            area: world.names.get(shape.area),
            bounds: world.frame().box_out(shape.bounds.unwrap_or_default()),
            is_floor: shape.is_floor.into(),
        }))
    })
}

/// Finds a baked shape of an area by the name of its node.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_find_area(
    world: NbWorld,
    name: *const c_char,
    shape: *mut NbObstacle,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let shape = Out::new(shape, "shape")?;
        let world = world.shared()?;
        shape.put(world.scope.obstacle_out(found(world.map.map.area(name), "part of an area", name)?.id))
    })
}

fn describe(world: &WorldObject, id: ObstacleId) -> Option<NbObstacleInfo> {
    let (baked, pose) = (world.map.map.obstacle_info(id), world.world.pose(id));
    Some(NbObstacleInfo {
        id: world.scope.obstacle_out(id),
        name: world.names.get(baked.map_or("", |baked| baked.name)),
        kind: match baked.map(|baked| baked.kind) {
            None => NbObstacleKind::Shape,
            Some(ObstacleKind::Prop) => NbObstacleKind::Prop,
            Some(ObstacleKind::Door) => NbObstacleKind::Door,
            Some(ObstacleKind::Window) => NbObstacleKind::Window,
            Some(other) => unreachable!("the C API lacks {other:?}"),
        },
        pose: world.frame().pose_out(pose.or(baked.map(|baked| baked.pose))?),
        is_open: (world.world.door_state(id) == Some(DoorState::Open)).into(),
        is_removed: pose.is_none().into(),
    })
}
