//! The stages of a bake, in order.

use navbake_core::assemble::{OldMesh, build_mesh, fit_openings};
use navbake_core::tables::{BakedLayer, CheckedTables, Directory};
use navbake_formats::MapTables;
use navbake_runtime::Map;
use navbake_runtime::internals::{leap_tables, map_from_tables, tables_of};

use super::audit::audit;
use crate::input::{BakeOptions, Level, Scene, Source};
use crate::layers::free_space;
use crate::misses::missed_openings;
use crate::plan::Plan;
use crate::play::add_main_regions;
use crate::rebake::{Changes, NodeKind, Previous, SourceNode, record_nodes, source_nodes};
use crate::report::{BakeError, Warning};
use crate::rooms::find_rooms;
use crate::solids::{Statics, solid_tables};
use crate::surfaces::{Clues, Surfaces, surfaces_of};
use crate::work::{Cancelled, Stage, Tasks, threads};

const SETTINGS_WERE_CHECKED: &str = "the plan checked the settings and the agents";

/// A finished bake.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Baked {
    /// Ready for a [`World`](navbake_runtime::World), and for [`to_bytes`](crate::to_bytes).
    pub map: Map,
    /// What looks wrong in the scene or the options.
    pub warnings: Vec<Warning>,
    /// How many blocks of 32³ voxels were built, and not reused from an earlier map.
    pub blocks_rebuilt: usize,
}

pub fn bake(
    scene: &Scene,
    options: &BakeOptions,
    previous: Option<&Map>,
    tasks: &Tasks,
) -> Result<Baked, BakeError> {
    if let Source::Grid { size, blocked } = scene.source()
        && options.agents.is_empty()
    {
        let level = Level::of(scene, options.start.as_ref(), &Tasks::default())?;
        Plan::new(&level, options, tasks)?;
        let baked = tasks.stage(Stage::Voxelize, 1, || plain_grid(size, blocked))?;
        if level.starts.is_empty() {
            return Ok(baked);
        }
        return with_main_regions(baked, &level, &surfaces_of(&level, 1.0, tasks)?, tasks);
    }
    let (level, plan, nodes) = tasks.stage(Stage::Plan, 1, || {
        let level = Level::of(scene, options.start.as_ref(), tasks)?;
        let plan = Plan::new(&level, options, tasks)?;
        let nodes = source_nodes(&level, &plan.layout, tasks)?;
        Ok::<_, BakeError>((level, plan, nodes))
    })?;
    let surfaces = surfaces_of(&level, plan.layout.voxel_size, tasks)?;
    let baked = build(&level, &plan, &nodes, &surfaces, previous, tasks)?;
    let tables = checked(tables_of(&baked.map));
    // Each of these has stretches in which only one thread has work.
    let (baked, missed) = threads::join(
        || with_main_regions(baked, &level, &surfaces, tasks),
        || missed_openings(&level, &plan, &tables, tasks, trial_bake),
    );
    let mut baked = baked?;
    baked.warnings.extend(audit(&baked.map, &level, &nodes, plan.layout.bounds)?);
    baked.warnings.extend(missed?);
    Ok(baked)
}

fn with_main_regions(
    baked: Baked,
    level: &Level,
    surfaces: &Surfaces,
    tasks: &Tasks,
) -> Result<Baked, BakeError> {
    let (map, warnings) = tasks
        .stage(Stage::MainRegions, 1, || add_main_regions(&baked.map, &level.starts, surfaces, tasks))?;
    Ok(Baked { map, warnings: [baked.warnings, warnings].concat(), ..baked })
}

/// The map of a small part of a level. It is soon done, so nobody watches it.
fn trial_bake(level: &Level, options: &BakeOptions) -> Option<Map> {
    let tasks = Tasks::default();
    let plan = Plan::new(level, options, &tasks).ok()?;
    let surfaces = surfaces_of(level, plan.layout.voxel_size, &tasks).ok()?;
    Some(build(level, &plan, &[], &surfaces, None, &tasks).ok()?.map)
}

/// The stages after the plan.
fn build(
    level: &Level,
    plan: &Plan,
    nodes: &[SourceNode],
    surfaces: &Surfaces,
    previous: Option<&Map>,
    tasks: &Tasks,
) -> Result<Baked, BakeError> {
    let previous = previous.and_then(|map| Previous::of(map, plan, nodes));

    let statics = tasks.stage(Stage::Voxelize, 2, || match &previous {
        Some(previous) => Statics::again(level, nodes, plan, previous.changed_statics(), tasks),
        None => Statics::of(level, plan, tasks),
    })?;

    let (mut tables, volumes) =
        tasks.stage(Stage::Obstacles, 2, || solid_tables(level, plan, statics, previous.as_ref(), tasks))?;
    record_nodes(nodes, &mut tables.scene);
    let directory = Directory::new(&plan.layout, &tables.grid);
    let obstacles = nodes.iter().filter(|node| node.kind == NodeKind::Obstacle);
    let clues = Clues {
        surfaces,
        starts: level.starts.iter().map(|start| start.position).collect(),
        props: obstacles.map(|node| node.span.centre() * plan.layout.voxel_size).collect(),
    };
    let changes =
        previous.map(|previous| Changes::since(&previous, &directory, nodes, &clues, tasks)).transpose()?;

    let rooms = tasks.stage(Stage::Sectors, 2, || {
        find_rooms(&checked(&tables), plan, &volumes, changes.as_ref(), &clues, tasks)
    })?;
    tables.cache = rooms.cache;
    tables.labels = rooms.labels;
    tables.sectors = rooms.sectors.tables;
    tables.scene.text = rooms.sectors.text.into();

    let mut built = rooms.built;
    built.extend(
        tasks.stage(Stage::Agents, plan.agents.len(), || add_agents(&mut tables, changes.as_ref(), tasks))?,
    );

    let mut warnings = [plan.warnings.clone(), rooms.sectors.warnings].concat();
    if tables.scene.settings[0].solid_voxels == 0 && !level.statics.is_empty() {
        warnings.push(Warning::NothingInBounds);
    }
    let blocks_rebuilt = count_blocks(&tables, built);
    Ok(Baked { map: map_from_tables(tables).expect(SETTINGS_WERE_CHECKED), warnings, blocks_rebuilt })
}

/// Fills in the layer and the mesh of each agent, and which openings it fits. Returns the indices of the cells built.
fn add_agents(
    tables: &mut MapTables,
    changes: Option<&Changes>,
    tasks: &Tasks,
) -> Result<Vec<usize>, Cancelled> {
    let with_rooms = checked(tables);
    let mut built = Vec::new();
    for (agent, slot) in tables.agents.iter_mut().enumerate() {
        let layer = free_space(&with_rooms, agent, changes, tasks)?;
        if let Some(gait) = &with_rooms.bodies[agent].gait {
            let cells = BakedLayer { directory: with_rooms.directory(), layer: layer.view() };
            let old =
                changes.map(|changes| OldMesh { mesh: changes.old_mesh(agent), changed_cells: &layer.built });
            tables.meshes[agent] = build_mesh(tasks, &cells, gait, old)?;
        }
        built.extend(&layer.built);
        *slot = layer.into_tables();
    }
    tables.sectors.openings = fit_openings(tasks, &checked(tables))?.into();
    add_leaps(tables, tasks)?;
    Ok(built)
}

/// Finds the drops, climbs and jumps of the walkers that have limits for them.
fn add_leaps(tables: &mut MapTables, tasks: &Tasks) -> Result<(), Cancelled> {
    if !tables.scene.leap_limits.is_empty() {
        let map = map_from_tables(tables.clone()).expect(SETTINGS_WERE_CHECKED);
        for (agent, mesh) in tables.meshes.iter_mut().enumerate() {
            *mesh = leap_tables(tasks, &map, agent)?;
        }
    }
    Ok(())
}

/// A view of the map so far. Clones of tables share their memory.
fn checked(tables: &MapTables) -> CheckedTables {
    CheckedTables::new(tables.clone()).expect(SETTINGS_WERE_CHECKED)
}

/// How many different cells of one block are among these indices.
fn count_blocks(tables: &MapTables, mut cells: Vec<usize>) -> usize {
    cells.sort();
    cells.dedup();
    cells.iter().filter(|&&index| tables.grid.cells[index].merged == 0).count()
}

/// Without agents of the user's own, a 2D grid gives the map that a game would build from it.
fn plain_grid(size: [u32; 2], blocked: &[bool]) -> Result<Baked, BakeError> {
    let is_blocked = |x: u32, z: u32| blocked[z as usize * size[0] as usize + x as usize];
    let map = Map::from_grid(size, 1.0, is_blocked).map_err(|_| BakeError::MarginTooLarge)?;
    let blocks_rebuilt = tables_of(&map).grid.cells.len();
    Ok(Baked { map, warnings: Vec::new(), blocks_rebuilt })
}
