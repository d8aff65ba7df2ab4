//! Doors, windows and obstacles, as triangles.

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_core::grid::BLOCK_SHIFT;
use navbake_formats::records::Triangle;
use navbake_runtime::internals::tables_of;
use navbake_runtime::{BakedObstacle, DoorState, ObstacleId, ObstacleKind, World};
use serde::Serialize;

use crate::survey::{layout_of, span_of, window};
use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame, Labelled, faces};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Door,
    Window,
    Obstacle,
}

pub struct Thing {
    pub name: String,
    pub kind: Kind,
    /// Closed or as placed, and open. A pose in which it is gone has no triangles.
    pub poses: [Vec<Triangle>; 2],
    pub is_open: bool,
}

/// All that stands in the frame, by name.
pub fn things(world: &World, frame: &Frame, names: &BTreeMap<ObstacleId, String>) -> Vec<Thing> {
    let mut things = baked(world);
    things.extend(placed(world, frame).into_iter().map(|(id, triangles)| {
        let name = names.get(&id).map(String::as_str).or(world.map().obstacle_info(id).map(|it| it.name));
        let name = name.map_or_else(|| format!("obstacle {}", id.to_bits()), String::from);
        Thing { name, kind: Kind::Obstacle, poses: [triangles, Vec::new()], is_open: false }
    }));
    things.retain(|thing| thing.poses.iter().any(|pose| !pose.is_empty() && frame.shows(bounds_of(pose))));
    things.sort_by(|a, b| a.name.cmp(&b.name));
    things
}

/// The least and the greatest corner.
pub fn bounds_of(triangles: &[Triangle]) -> [Point; 2] {
    let corners = triangles.as_flattened().iter().map(|&corner| Vec3::from(corner));
    [corners.clone().fold(Vec3::MAX, Vec3::min).into(), corners.fold(Vec3::MIN, Vec3::max).into()]
}

/// Whether a baked obstacle is neither moved nor removed. An open door is in its place.
fn is_in_place(world: &World, obstacle: &BakedObstacle) -> bool {
    world.pose(obstacle.id) == Some(obstacle.pose)
}

/// The baked obstacles that are in their places.
fn baked(world: &World) -> Vec<Thing> {
    let scene = &tables_of(world.map()).scene;
    let all = world.map().obstacles().zip(scene.obstacles.iter());
    let things = all.filter(|(info, _)| is_in_place(world, info)).map(|(info, record)| {
        let kind = match info.kind {
            ObstacleKind::Door => Kind::Door,
            ObstacleKind::Window => Kind::Window,
            _ => Kind::Obstacle,
        };
        let poses = record.triangles.map(|run| {
            let is_finite = |triangle: &Triangle| triangle.as_flattened().iter().all(|at| at.is_finite());
            scene.triangles.run(run).iter().copied().filter(is_finite).collect()
        });
        let is_open = world.door_state(info.id) == Some(DoorState::Open);
        Thing { name: info.name.into(), kind, poses, is_open }
    });
    things.collect()
}

/// What was added or moved in play, as the voxels that it blocks.
fn placed(world: &World, frame: &Frame) -> BTreeMap<ObstacleId, Vec<Triangle>> {
    let layout = layout_of(world.map());
    let mut boxes: BTreeMap<ObstacleId, Vec<Labelled>> = BTreeMap::new();
    for part in world.solids_in(window(&layout, frame.crop.blocks().scaled(BLOCK_SHIFT))) {
        let Some(id) = part.obstacle else { continue };
        if !world.map().obstacle_info(id).is_some_and(|baked| is_in_place(world, &baked)) {
            let labelled = part.boxes().map(|corners| Labelled { span: span_of(&layout, corners), label: 1 });
            boxes.entry(id).or_default().extend(labelled);
        }
    }
    let halves = |face: &Face| {
        let [a, b, c, d] = face.corners().map(|corner| layout.to_metres(corner.as_dvec3()));
        if face.labels[0] == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] }
    };
    boxes.into_iter().map(|(id, boxes)| (id, faces(&boxes).iter().flat_map(halves).collect())).collect()
}
