//! Changes
//!
//! Every query sees every change at once, for every agent.

use std::ffi::c_char;

use bytemuck::CheckedBitPattern;
use navbake_runtime::PathfindingObstacle;

use crate::boundary::{Out, init, mesh, options, read, text};
use crate::ids::{NbObstacle, NbWorld};
use crate::objects::WorldObject;
use crate::results::{NbResult, Outcome, call};
use crate::values::{NbHeader, NbMesh, NbPose, NbVec3};

/// The form of a shape. Closed ones are solid inside.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbShapeKind {
    /// A box of `size`, centred on its position.
    Box = 0,
    /// A sphere of `radius`.
    Sphere = 1,
    /// A capsule of `radius` and `length`, centred on its position. With no rotation it is upright.
    Capsule = 2,
    /// The triangles of `mesh`, relative to its position.
    Mesh = 3,
    /// A copy of the baked prop, door or window `original`. For its pose, ask `nb_world_obstacle_info`.
    Copy = 4,
}

/// A shape to add, to carve or to paint with.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbShape {
    /// Set by the init function.
    pub header: NbHeader,
    /// Which of the members after `pose` count. By default a box.
    pub kind: NbShapeKind,
    /// By default the origin, with no rotation.
    pub pose: NbPose,
    /// The full lengths of a box's sides.
    pub size: NbVec3,
    /// Of a sphere or a capsule.
    pub radius: f32,
    /// Between the centres of a capsule's caps.
    pub length: f32,
    /// Its triangles.
    pub mesh: NbMesh,
    /// What it is a copy of.
    pub original: NbObstacle,
}

options!(NbShape, original, kind);

impl Default for NbShape {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            kind: NbShapeKind::Box,
            pose: NbPose::default(),
            size: NbVec3::default(),
            radius: 0.0,
            length: 0.0,
            mesh: NbMesh::default(),
            original: NbObstacle::default(),
        }
    }
}

pub(super) unsafe fn shape_in(world: &WorldObject, shape: *const NbShape) -> Outcome<PathfindingObstacle> {
    let (shape, frame) = (read(shape, "shape")?, world.frame());
    let obstacle = match shape.kind {
        NbShapeKind::Box => PathfindingObstacle::cuboid(frame.size_in(shape.size)),
        NbShapeKind::Sphere => PathfindingObstacle::sphere(frame.length_in(shape.radius)),
        NbShapeKind::Capsule => {
            PathfindingObstacle::capsule(frame.length_in(shape.radius), frame.length_in(shape.length))
        }
        NbShapeKind::Mesh => {
            let (vertices, triangles) = mesh(&shape.mesh, &frame)?;
            PathfindingObstacle::mesh(&vertices, &triangles)?
        }
        NbShapeKind::Copy => {
            PathfindingObstacle::copy_of(&world.map.map, world.scope.obstacle_in(shape.original)?)?
        }
    };
    let pose = frame.pose_in(shape.pose);
    Ok(obstacle.at(pose.position).rotated(pose.rotation))
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_shape_init(shape: *mut NbShape, size: i32) -> NbResult {
    call(|| init(shape, size))
}

/// Places an obstacle. It may overlap others, and may lie out of bounds.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_add(
    world: NbWorld,
    shape: *const NbShape,
    obstacle: *mut NbObstacle,
) -> NbResult {
    call(|| {
        let obstacle = Out::new(obstacle, "obstacle")?;
        let world = &mut *world.alone()?;
        let id = world.world.add(shape_in(world, shape)?)?;
        obstacle.put(world.scope.obstacle_out(id))
    })
}

/// Cuts a hole in the static geometry. Let the shape reach two voxels past both faces of a wall.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_carve(
    world: NbWorld,
    shape: *const NbShape,
    hole: *mut NbObstacle,
) -> NbResult {
    call(|| {
        let hole = Out::new(hole, "hole")?;
        let world = &mut *world.alone()?;
        let id = world.world.carve(shape_in(world, shape)?)?;
        hole.put(world.scope.obstacle_out(id))
    })
}

/// Makes the space within a shape part of the area with this name.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_paint(
    world: NbWorld,
    area: *const c_char,
    shape: *const NbShape,
    painted: *mut NbObstacle,
) -> NbResult {
    call(|| {
        let area = text(area, "area")?;
        let painted = Out::new(painted, "painted")?;
        let world = &mut *world.alone()?;
        let id = world.world.paint(area, shape_in(world, shape)?)?;
        painted.put(world.scope.obstacle_out(id))
    })
}

/// Gives anything but a door or a window a new pose.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_move(world: NbWorld, obstacle: NbObstacle, pose: NbPose) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.move_to(scope.obstacle_in(obstacle)?, scope.frame.pose_in(pose))?)
    })
}

/// Removes an obstacle or a shape of an area, destroys a prop, a door or a window, or mends a hole.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_remove(world: NbWorld, obstacle: NbObstacle) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.remove(scope.obstacle_in(obstacle)?)?)
    })
}

/// Opens a door or a window: frees its opening, and blocks where its leaf then stands.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_open(world: NbWorld, door: NbObstacle) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.open(scope.obstacle_in(door)?)?)
    })
}

/// Closes a door or a window.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_close(world: NbWorld, door: NbObstacle) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.close(scope.obstacle_in(door)?)?)
    })
}
