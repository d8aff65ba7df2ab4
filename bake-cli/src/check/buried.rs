//! Whether a point lies inside an object.
//!
//! The map alone cannot tell: a marker in a hollow makes it a sector, and one on a floor is in a solid voxel.

use glam::{DVec3, IVec3, Vec3};
use navbake_core::grid::Span;
use navbake_runtime::{DoorState, Sector, World};

use super::Subject;
use super::changes::{corners_of, diagonal, distance_to};
use crate::bake::{NodeKind, SourceNode};
use crate::scene::Triangle;

/// A sealed hollow that is thinner than this many metres is the inside of a thing, and not a room.
const LEAST_ROOM: f32 = 1.5;
/// The least winding number of a point inside a mesh.
const ENCLOSED: f64 = 0.75;

/// The smallest node that a point is buried in.
pub fn inside<'a>(subject: &'a Subject, world: &World, point: [f32; 3]) -> Option<&'a str> {
    let scene = subject.scene()?;
    let is_roomy = is_in_room(world, point);
    if is_roomy && sector_at(world, point).is_some_and(|sector| is_surely_room(world, &sector)) {
        return None;
    }
    let around = subject.nodes.iter().map(|node| (node, corners_of(subject.map, node)));
    let mut around: Vec<_> = around.filter(|&(_, corners)| distance_to(corners, point) == 0.0).collect();
    around.sort_by(|a, b| diagonal(a.1).total_cmp(&diagonal(b.1)));
    let triangles_of = |kind, name: &str| match kind {
        NodeKind::Static => scene.statics.iter().find(|part| part.name == name).map(|part| &part.triangles),
        NodeKind::Obstacle => {
            let obstacle = scene.obstacles.iter().find(|obstacle| obstacle.part.name == name)?;
            let id = subject.map.obstacle(name).filter(|&id| world.pose(id).is_some())?;
            Some(if world.door_state(id) == Some(DoorState::Open) {
                &obstacle.open
            } else {
                &obstacle.part.triangles
            })
        }
        _ => None,
    };
    let mut nodes = around.into_iter().map(|(node, _)| node);
    let found = nodes.find(|node| {
        triangles_of(node.kind, node.name).is_some_and(|mesh| {
            if is_roomy {
                winding(mesh, point.into()) > ENCLOSED && is_lone_object(subject, node)
            } else {
                buries(mesh, world, point.into())
            }
        })
    });
    found.map(|node| node.name)
}

/// A closed box is still a room if it is furnished, or if it is the whole level.
fn is_lone_object(subject: &Subject, node: &SourceNode) -> bool {
    let is_solid = |other: &&SourceNode| matches!(other.kind, NodeKind::Static | NodeKind::Obstacle);
    let mut others = subject.nodes.iter().filter(is_solid).filter(|other| *other != node).peekable();
    others.peek().is_some() && others.all(|other| node.span.union(other.span) != node.span)
}

fn buries(mesh: &[Triangle], world: &World, point: Vec3) -> bool {
    let voxel = world.map().voxel_size();
    // On a surface is not inside it, and neither is a little sunk into a floor.
    let nudges = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y].map(|way| way * voxel / 20.0);
    let is_deep =
        nudges.into_iter().chain([Vec3::Y * voxel / 2.0]).all(|nudge| encloses(mesh, point + nudge));
    // A closed box can be a room, and the point may be in its wall's voxel.
    let mut near = Span::unit(IVec3::ZERO).grown(1).points().map(|way| point + way.as_vec3() * 2.0 * voxel);
    is_deep && !near.any(|probe| is_in_room(world, probe.into()) && encloses(mesh, probe))
}

fn sector_at(world: &World, point: [f32; 3]) -> Option<Sector<'_>> {
    // `World::sector_at` would lift a point in the floor into the room above.
    if world.solids_in([point; 2]).next().is_some() {
        return None;
    }
    world.map().sector_info(world.sector_at(point)?)
}

fn is_in_room(world: &World, point: [f32; 3]) -> bool {
    sector_at(world, point).is_some_and(|sector| {
        let thinnest = (Vec3::from(sector.bounds[1]) - Vec3::from(sector.bounds[0])).min_element();
        thinnest >= LEAST_ROOM || is_surely_room(world, &sector)
    })
}

fn is_surely_room(world: &World, sector: &Sector) -> bool {
    sector.named || sector.outdoors || world.map().openings_of(sector.id).next().is_some()
}

fn encloses(mesh: &[Triangle], point: Vec3) -> bool {
    winding(mesh, point).abs() > ENCLOSED
}

/// The generalized winding number (Jacobson, Kavan and Sorkine-Hornung, 2013), which forgives small gaps.
/// It is 1 inside a mesh that faces outward, and -1 inside one that faces inward.
fn winding(mesh: &[Triangle], point: Vec3) -> f64 {
    let solid_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (Vec3::from(corner) - point).as_dvec3());
        let [la, lb, lc] = [a, b, c].map(DVec3::length);
        2.0 * libm::atan2(a.dot(b.cross(c)), la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
    };
    mesh.iter().map(solid_angle).sum::<f64>() / (4.0 * std::f64::consts::PI)
}
