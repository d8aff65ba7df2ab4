//! The bake: from a level to the tables of a map.

mod agents;
mod cells;
mod error;
mod grid;
mod layer;
mod limits;
mod options;
mod plan;
mod progress;
mod rooms;
mod sources;
mod tagged;
mod voxelize;

use navbake_formats::records::{NONE, Settings};
use navbake_formats::{FORMAT_VERSION, LayerTables, MapTables};
use navbake_runtime::Map;
use navbake_runtime::internals::{ShapeVoxels, map_from_tables, tables_of};

pub use error::BakeError;
pub use options::{AgentSpec, BakeOptions};
pub use plan::Plan;
pub use progress::{Progress, Timings};
pub use sources::{NodeKind, SourceNode, same_settings, source_nodes, stored_nodes, voxel_node};
pub use voxelize::voxelize;

use self::tagged::{Volumes, record_tagged};
use crate::import::Level;
use crate::scene::Scene;

/// A finished bake.
pub struct Baked {
    /// Ready for queries, and for [`crate::output::write_map`].
    pub map: Map,
    /// The number of blocks that were built.
    pub blocks_rebuilt: usize,
    pub timings: Timings,
    pub warnings: Vec<String>,
}

pub fn bake(level: &Level, options: &BakeOptions, progress: &Progress) -> Result<Baked, BakeError> {
    rebake(level, options, None, progress)
}

/// Gives the same map as [`bake`].
pub fn rebake(
    level: &Level,
    options: &BakeOptions,
    _previous: Option<&Map>,
    progress: &Progress,
) -> Result<Baked, BakeError> {
    let mut timings = Timings::new();
    let no_scene = Scene::default();
    let (scene, plan, solids) = match level {
        Level::Scene(scene) => {
            let plan = progress.stage(&mut timings, "plan", 1, || Plan::for_scene(scene, options))?;
            let solids =
                progress.stage(&mut timings, "voxelize", 1, || voxelize(&scene.statics, &plan.layout));
            (scene, plan, solids)
        }
        Level::Voxels(voxels) => {
            let plan = Plan::for_voxels(voxels.size, options)?;
            (
                &no_scene,
                plan,
                progress.stage(&mut timings, "voxelize", 1, || voxelize::from_voxels(&voxels.blocked)),
            )
        }
        Level::Grid(grid) if options.agents.is_empty() => return grid::build(grid, options, progress),
        Level::Grid(grid) => {
            let plan = grid::plan(grid, options)?;
            let solids = progress.stage(&mut timings, "voxelize", 1, || grid::solids(grid, &plan));
            (&no_scene, plan, solids)
        }
    };
    let (mut tables, volumes) =
        progress.stage(&mut timings, "obstacles", 1, || source_tables(scene, &plan, solids))?;
    let nodes = match level {
        Level::Voxels(voxels) => vec![voxel_node(&voxels.blocked, &plan.layout)],
        _ => source_nodes(scene, &plan.layout),
    };
    sources::record_nodes(&nodes, &mut tables.scene);
    let cells = tables.grid.cells.len();
    let mut warnings = [&scene.warnings[..], &plan.warnings].concat();
    progress.stage(&mut timings, "sectors", 2 * cells, || {
        let rooms = rooms::find_rooms(&as_map(&tables), &plan, &volumes, progress);
        (tables.rooms, tables.sectors, tables.scene.text) = (rooms.layer, rooms.sectors, rooms.text.into());
        warnings.extend(rooms.warnings);
    });
    progress.stage(&mut timings, "agents", plan.bodies.len() * cells, || {
        let map = as_map(&tables);
        tables.agents =
            plan.bodies.iter().map(|body| agents::free_space(&map, body, progress).into_tables()).collect();
        tables.sectors.openings = agents::fit_openings(&as_map(&tables)).into();
    });
    let map = as_map(&tables);
    let blocks_rebuilt = tables_of(&map).grid.cells.iter().filter(|cell| cell.merged == 0).count();
    Ok(Baked { map, blocks_rebuilt, timings, warnings })
}

/// Everything but the derived data.
fn source_tables(scene: &Scene, plan: &Plan, solids: ShapeVoxels) -> Result<(MapTables, Volumes), BakeError> {
    let mut tagged = record_tagged(scene, plan)?;
    let solid_voxels = solids.iter().map(|(_, bricks)| bricks.view().count()).sum();
    tagged.tables.settings = vec![Settings { solid_voxels, ..plan.settings }].into();
    tagged.stamps.push((NONE, solids));
    let tables = MapTables {
        version: FORMAT_VERSION,
        grid: cells::lay_out_cells(plan, &tagged.stamps, &tagged.volumes),
        scene: tagged.tables,
        agents: vec![LayerTables::default(); plan.agents.len()],
        ..MapTables::default()
    };
    Ok((tables, tagged.volumes))
}

fn as_map(tables: &MapTables) -> Map {
    map_from_tables(tables.clone()).expect("the plan checked the settings and the agents")
}
