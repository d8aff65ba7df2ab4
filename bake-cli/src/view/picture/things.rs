//! Doors, windows and obstacles, as triangles.

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_core::grid::BLOCK_SHIFT;
use navbake_formats::records::Triangle;
use navbake_runtime::internals::{Owner, directory_of, solids_of, space_of, tables_of};
use navbake_runtime::{DoorState, ObstacleId, ObstacleKind, World};
use serde::Serialize;

use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame, Labelled, boxes_of, faces};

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

/// The baked obstacles that have not left their places.
fn baked(world: &World) -> Vec<Thing> {
    let (scene, gates) = (&tables_of(world.map()).scene, solids_of(world).obstacles);
    let all = (0..).zip(world.map().obstacles().zip(scene.obstacles.iter()));
    let things = all.filter_map(|(index, (info, record))| {
        let is_open = world.door_state(info.id) == Some(DoorState::Open);
        let kind = match info.kind {
            ObstacleKind::Door => Kind::Door,
            ObstacleKind::Window => Kind::Window,
            _ => Kind::Obstacle,
        };
        let poses = record.triangles.map(|run| {
            let is_finite = |triangle: &Triangle| triangle.as_flattened().iter().all(|at| at.is_finite());
            scene.triangles.run(run).iter().copied().filter(is_finite).collect()
        });
        (is_open || gates.is_as_exported(index)).then(|| Thing {
            name: info.name.into(),
            kind,
            poses,
            is_open,
        })
    });
    things.collect()
}

/// What was added or moved in play, as the voxels that it blocks.
fn placed(world: &World, frame: &Frame) -> BTreeMap<ObstacleId, Vec<Triangle>> {
    let (solids, layout) = (solids_of(world), directory_of(world.map()).layout);
    let mut boxes: BTreeMap<ObstacleId, Vec<Labelled>> = BTreeMap::new();
    for block in changed_blocks(world, frame) {
        solids.for_each(block, |owner, bricks| {
            if let Owner::Added(id) = owner {
                let spans = boxes_of(&bricks.to_rows(), block << BLOCK_SHIFT).into_iter();
                boxes.entry(id).or_default().extend(spans.map(|span| Labelled { span, label: 1 }));
            }
        });
    }
    let halves = |face: &Face| {
        let [a, b, c, d] = face.corners().map(|corner| layout.to_metres(corner.as_dvec3()));
        if face.labels[0] == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] }
    };
    boxes.into_iter().map(|(id, boxes)| (id, faces(&boxes).iter().flat_map(halves).collect())).collect()
}

/// The blocks of every region in which some agent's free space has changed.
fn changed_blocks(world: &World, frame: &Frame) -> Vec<glam::IVec3> {
    let directory = directory_of(world.map());
    let spaces: Vec<_> = world.map().agents().filter_map(|agent| space_of(world, agent.id)).collect();
    let cells = (0..directory.cells.len()).filter_map(|index| directory.place(index));
    let changed = cells.filter(|cell| spaces.iter().any(|space| space.patches.page(cell.id).is_some()));
    changed.flat_map(|cell| cell.span.intersection(frame.crop).blocks().points()).collect()
}
