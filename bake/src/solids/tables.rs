//! Records all that a map holds before its layers are built.

use navbake_core::kernels::ShapeVoxels;
use navbake_core::tables::name_key;
use navbake_formats::records::{self, Settings, StampOwner};
use navbake_formats::{FORMAT_VERSION, LayerTables, MapTables, SceneTables, append};
use navbake_runtime::internals::traversal_record;

use super::areas::area_records;
use super::cells::{BlockSolid, lay_out_grid};
use super::handles::sorted_by_key;
use super::obstacles::{Voxelized, voxelize_obstacles};
use super::volumes::Volumes;
use super::voxelize::Statics;
use crate::input::Level;
use crate::plan::Plan;
use crate::rebake::{BAKE_REVISION, Previous};
use crate::report::BakeError;
use crate::work::Tasks;

/// The tables of the settings, the tagged nodes and the grid. The layers are left empty.
pub fn solid_tables(
    level: &Level,
    plan: &Plan,
    statics: Statics,
    previous: Option<&Previous>,
    tasks: &Tasks,
) -> Result<(MapTables, Volumes), BakeError> {
    let obstacles = voxelize_obstacles(level, plan, previous, tasks)?;
    let volumes = Volumes::of(&level.sectors, &plan.layout, tasks)?;
    let solids = all_solids(&statics, &obstacles, previous);
    let count =
        |(_, owner, bricks): &BlockSolid| if *owner == StampOwner::Static { bricks.count() } else { 0 };
    let solid_voxels = tasks.fold(&solids, |sum: &mut u64, solid| *sum += count(solid))?.into_iter().sum();
    let tables = MapTables {
        version: FORMAT_VERSION,
        grid: lay_out_grid(plan, &solids, &volumes, tasks)?,
        scene: scene_tables(level, plan, &obstacles, solid_voxels)?,
        agents: vec![LayerTables::default(); plan.agents.len()],
        meshes: vec![Default::default(); plan.agents.len()],
        ..MapTables::default()
    };
    Ok((tables, volumes))
}

/// What the previous map still has right, and what was voxelized anew.
fn all_solids<'a>(
    statics: &'a Statics,
    obstacles: &'a [Voxelized],
    previous: Option<&Previous<'a>>,
) -> Vec<BlockSolid<'a>> {
    let mut solids = Vec::new();
    if let Some(previous) = previous {
        solids.extend(previous.stamps().filter(|&(block, owner, _)| match owner.obstacle() {
            None => !statics.covers(block),
            Some(index) => obstacles.get(index as usize).is_some_and(|obstacle| obstacle.is_kept),
        }));
    }
    let mut add = |owner, voxels: &'a ShapeVoxels| {
        solids.extend(voxels.iter().map(|(block, bricks)| (*block, owner, bricks.view())));
    };
    for (owner, voxels) in obstacles.iter().flat_map(Voxelized::stamps) {
        add(owner, voxels);
    }
    add(StampOwner::Static, &statics.voxels);
    solids
}

fn scene_tables(
    level: &Level,
    plan: &Plan,
    obstacles: &[Voxelized],
    solid_voxels: u64,
) -> Result<SceneTables, BakeError> {
    let (mut text, mut triangles, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let agents = plan.agent_records(&mut text).into();
    let markers = level.markers.iter().map(|marker| records::Marker {
        name: append(&mut text, marker.name.as_bytes()),
        position: marker.position,
    });
    let markers = markers.collect();
    let obstacles = obstacles.iter().map(|obstacle| obstacle.record(&mut text, &mut triangles)).collect();
    let areas = area_records(level, &mut text, &mut triangles)?.into();
    let traversals = sorted_by_key(&level.traversals, |(name, _)| name, name_key)?
        .into_iter()
        .map(|(name, traversal)| traversal_record(traversal, name_key(name), &mut text, &mut names))
        .collect();
    let aliases = alias_records(level, &mut text).into();
    Ok(SceneTables {
        settings: vec![Settings { solid_voxels, bake_revision: BAKE_REVISION, ..plan.settings }].into(),
        text: text.into(),
        agents,
        leap_limits: plan.leap_limits().into(),
        obstacles,
        triangles: triangles.into(),
        markers,
        areas,
        traversals,
        names: names.into(),
        aliases,
        ..SceneTables::default()
    })
}

fn alias_records(level: &Level, text: &mut Vec<u8>) -> Vec<records::Alias> {
    let aliases = level.obstacles.iter().filter_map(|obstacle| Some((obstacle.alias?, obstacle.closed.name)));
    let mut aliases: Vec<_> = aliases.collect();
    aliases.sort_unstable();
    let record = |(alias, name): (&str, &str)| records::Alias {
        key: name_key(name),
        name: append(text, alias.as_bytes()),
    };
    aliases.into_iter().map(record).collect()
}
