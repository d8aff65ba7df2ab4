//! Records and voxelizes what was tagged: obstacles, markers and sector volumes.

use glam::{IVec3, Vec3};
use navbake_core::grid::{Layout, OwnedBricks, Span};
use navbake_core::kernels::{Cover, MAX_OBSTACLE_BLOCKS, Mesh, ShapeVoxels};
use navbake_core::tables::name_key;
use navbake_formats::records::{Gate, StampOwner};
use navbake_formats::{SceneTables, append, records};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::BakeError;
use super::plan::Plan;
use super::previous::Previous;
use crate::scene::{Obstacle, ObstacleKind, Part, Scene, Triangle, bounds_of};

/// The most blocks that the box around one sector volume may overlap.
const MAX_VOLUME_BLOCKS: u64 = 1 << 20;

pub struct Tagged {
    /// The settings are left out.
    pub tables: SceneTables,
    /// The voxels of each pose of each obstacle, with its owner.
    pub stamps: Vec<(StampOwner, ShapeVoxels)>,
    /// For each obstacle, whether its voxels are left out because the last bake has them.
    pub kept: Vec<bool>,
    pub volumes: Volumes,
}

/// The `sector` volumes, smallest first. Where they overlap, the earlier one wins.
#[derive(Default)]
pub struct Volumes {
    pub names: Vec<String>,
    pub blocks: FxHashMap<IVec3, Vec<(u32, OwnedBricks)>>,
}

pub fn record_tagged(scene: &Scene, plan: &Plan, previous: Option<&Previous>) -> Result<Tagged, BakeError> {
    let mut obstacles: Vec<_> = scene.obstacles.iter().collect();
    obstacles.sort_by_cached_key(|obstacle| name_key(&obstacle.part.name));
    if let Some(pair) =
        obstacles.windows(2).find(|pair| name_key(&pair[0].part.name) == name_key(&pair[1].part.name))
    {
        return Err(BakeError::HandleClash(pair[0].part.name.clone(), pair[1].part.name.clone()));
    }
    let kept = |(index, obstacle): (usize, &&Obstacle)| previous?.obstacle(index, &obstacle.part.name);
    let kept: Vec<_> = obstacles.iter().enumerate().map(kept).collect();
    let poses = obstacles.par_iter().zip(&kept).map(|(obstacle, kept)| match kept {
        Some(old) => Ok(old.corners.map(|corners| (Span::from_corners(corners), ShapeVoxels::new()))),
        None => voxelize_poses(obstacle, &plan.layout),
    });
    let poses = poses.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    let (mut text, mut triangles, mut stamps) = (Vec::new(), Vec::new(), Vec::new());
    let agents = agent_records(plan, &mut text).into();
    let mut name = |name: &str| append(&mut text, name.as_bytes());
    let markers = scene
        .markers
        .iter()
        .map(|marker| records::Marker { name: name(&marker.name), position: marker.position });
    let markers = markers.collect();
    let obstacles =
        obstacles.into_iter().zip(poses).enumerate().map(|(index, (obstacle, [closed, open]))| {
            let is_prop = obstacle.kind == ObstacleKind::Prop;
            stamps.extend([
                (
                    if is_prop {
                        StampOwner::Prop(index as u32)
                    } else {
                        StampOwner::Leaf(Gate::closed(index as u32))
                    },
                    closed.1,
                ),
                (StampOwner::Leaf(Gate::open(index as u32)), open.1),
            ]);
            records::Obstacle {
                key: name_key(&obstacle.part.name),
                name: name(&obstacle.part.name),
                kind: obstacle.kind as u32,
                position: obstacle.position,
                rotation: obstacle.rotation,
                triangles: [&obstacle.part.triangles, &obstacle.open]
                    .map(|mesh| append(&mut triangles, mesh)),
                corners: [closed.0, open.0].map(Span::corners),
            }
        });
    let obstacles = obstacles.collect();
    let tables = SceneTables {
        text: text.into(),
        agents,
        obstacles,
        triangles: triangles.into(),
        markers,
        ..Default::default()
    };
    let kept = kept.iter().map(Option::is_some).collect();
    Ok(Tagged { tables, stamps, kept, volumes: voxelize_volumes(&scene.sectors, &plan.layout)? })
}

/// The agents' names come first in a map's text.
pub fn agent_records(plan: &Plan, text: &mut Vec<u8>) -> Vec<records::Agent> {
    let agents = plan.agents.iter();
    agents.map(|agent| agent.record(append(text, agent.name.as_bytes()))).collect()
}

fn voxelize_poses(obstacle: &Obstacle, layout: &Layout) -> Result<[(Span, ShapeVoxels); 2], BakeError> {
    let pose = |triangles: &[Triangle]| {
        voxelize_solid(&obstacle.part.name, &Mesh::new(triangles.to_vec()), layout, MAX_OBSTACLE_BLOCKS)
    };
    Ok([pose(&obstacle.part.triangles)?, pose(&obstacle.open)?])
}

fn voxelize_solid(
    name: &str,
    mesh: &Mesh,
    layout: &Layout,
    limit: u64,
) -> Result<(Span, ShapeVoxels), BakeError> {
    let solid = mesh.place(layout, |corner| corner);
    let blocks = solid.span().intersection(layout.extent).blocks().volume();
    if blocks > limit {
        return Err(BakeError::TooLarge {
            excess: format!(
                "node {name:?} spans {blocks} blocks of 32 voxels, and the limit for its tag is {limit}"
            ),
            advice: "split it, or raise --voxel-size".into(),
        });
    }
    Ok((solid.span(), solid.voxels(layout.extent, Cover::Touched)))
}

fn voxelize_volumes(parts: &[Part], layout: &Layout) -> Result<Volumes, BakeError> {
    let volumes = parts.par_iter().map(|part| {
        let (_, voxels) = voxelize_solid(&part.name, &closed_volume(part), layout, MAX_VOLUME_BLOCKS)?;
        Ok((voxels.iter().map(|(_, bricks)| bricks.view().count()).sum::<u64>(), &part.name, voxels))
    });
    let mut sorted = volumes.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, BakeError>>()?;
    sorted.sort_by_key(|&(size, ..)| size);
    let mut volumes = Volumes::default();
    for (index, (_, name, voxels)) in (0..).zip(sorted) {
        volumes.names.push(name.clone());
        voxels
            .into_iter()
            .for_each(|(block, bricks)| volumes.blocks.entry(block).or_default().push((index, bricks)));
    }
    Ok(volumes)
}

/// A volume that is not watertight stands for the box around it.
fn closed_volume(part: &Part) -> Mesh {
    let mesh = Mesh::new(part.triangles.clone());
    let Some([min, max]) = bounds_of(&part.triangles).filter(|_| mesh.shells.is_empty()) else { return mesh };
    let (min, max, mut cuboid) = (Vec3::from(min), Vec3::from(max), Mesh::cuboid([1.0; 3]));
    for corner in cuboid.triangles.as_flattened_mut() {
        *corner = Vec3::select(Vec3::from(*corner).cmplt(Vec3::ZERO), min, max).into();
    }
    cuboid
}
