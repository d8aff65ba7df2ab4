//! The bake: from a level to the tables of a map.

mod agents;
mod cells;
mod concat;
mod error;
mod grid;
mod layer;
pub mod level;
mod limits;
mod options;
mod plan;
mod previous;
mod progress;
mod rooms;
pub mod scene;
mod sources;
mod tagged;
mod voxelize;

use navbake_core::grid::Span;
use navbake_core::kernels::ShapeVoxels;
use navbake_core::tables::{CheckedTables, Directory};
use navbake_formats::records::{Settings, StampOwner};
use navbake_formats::{FORMAT_VERSION, LayerTables, MapTables};
use navbake_runtime::Map;
use navbake_runtime::internals::map_from_tables;
use rayon::prelude::*;

pub use error::BakeError;
pub use options::{AgentSpec, BakeOptions};
pub use plan::Plan;
pub use progress::{Progress, Timings};
pub use sources::{NodeKind, SourceNode, same_settings, source_nodes, stored_nodes, voxel_node};
pub use voxelize::voxelize;

use self::previous::Previous;
use self::tagged::{Volumes, record_tagged};
use crate::level::Level;
use crate::scene::Scene;

/// Raise this whenever the same input bakes to other bytes, so that no rebake mixes old blocks with new.
const BAKE_REVISION: u64 = 3;

/// A finished bake.
pub struct Baked {
    /// Ready for queries.
    pub map: Map,
    /// The number of blocks that were built.
    pub blocks_rebuilt: usize,
    pub timings: Timings,
    pub warnings: Vec<String>,
}

pub fn bake(level: &Level, options: &BakeOptions, progress: &Progress) -> Result<Baked, BakeError> {
    rebake(level, options, None, progress)
}

/// Gives the same map as [`bake`], and builds only the blocks that differ from those of `previous`.
pub fn rebake(
    level: &Level,
    options: &BakeOptions,
    previous: Option<&Map>,
    progress: &Progress,
) -> Result<Baked, BakeError> {
    let (mut timings, no_scene) = (Timings::new(), Scene::default());
    let scene = match level {
        Level::Scene(scene) => scene,
        Level::Grid(grid) if options.agents.is_empty() => return grid::build(grid, options, progress),
        _ => &no_scene,
    };
    let (plan, nodes) = progress.stage(&mut timings, "plan", 1, || plan_and_nodes(level, options))?;
    let previous = previous.and_then(|map| Previous::of(map, &plan, &nodes));
    let solids =
        progress.stage(&mut timings, "voxelize", 1, || Statics::of(level, &nodes, &plan, previous.as_ref()));
    let (mut tables, volumes) = progress
        .stage(&mut timings, "obstacles", 1, || source_tables(scene, &plan, solids, previous.as_ref()))?;
    sources::record_nodes(&nodes, &mut tables.scene);
    let changes =
        previous.map(|previous| previous.compare(&Directory::new(&plan.layout, &tables.grid), &nodes));
    let cells = tables.grid.cells.len();
    let rooms = progress.stage(&mut timings, "sectors", 2 * cells, || {
        rooms::find_rooms(&checked(&tables), &plan, &volumes, changes.as_ref(), progress)
    });
    (tables.cores, tables.rooms, tables.sectors) = (rooms.cores, rooms.layer, rooms.sectors);
    tables.scene.text = rooms.text.into();
    let mut built = rooms.built;
    progress.stage(&mut timings, "agents", plan.bodies.len() * cells, || {
        let map = checked(&tables);
        for (agent, body) in plan.bodies.iter().enumerate() {
            let layer = agents::free_space(&map, agent, body, changes.as_ref(), progress);
            built.extend(&layer.built);
            tables.agents[agent] = layer.into_tables();
        }
        tables.sectors.openings = agents::fit_openings(&checked(&tables)).into();
    });
    built.sort();
    built.dedup();
    let blocks_rebuilt = built.iter().filter(|&&index| tables.grid.cells[index].merged == 0).count();
    let mut warnings = [&scene.warnings[..], &plan.warnings, &rooms.warnings].concat();
    if tables.scene.settings[0].solid_voxels == 0 && !scene.statics.is_empty() {
        warnings.push("none of the scene's static geometry lies within the bounds".into());
    }
    Ok(Baked { map: as_map(&tables), blocks_rebuilt, timings, warnings })
}

/// The settings that a level would be baked with, and the nodes that would go in.
pub fn plan_and_nodes<'a>(
    level: &'a Level,
    options: &BakeOptions,
) -> Result<(Plan, Vec<SourceNode<'a>>), BakeError> {
    let plan = match level {
        Level::Scene(scene) => Plan::for_scene(scene, options)?,
        Level::Voxels(voxels) => Plan::for_voxels(voxels.size, options)?,
        Level::Grid(grid) => grid::plan(grid, options)?,
    };
    let nodes = match level {
        Level::Scene(scene) => source_nodes(scene, &plan.layout),
        Level::Voxels(voxels) => vec![voxel_node(&voxels.blocked, &plan.layout)],
        Level::Grid(grid) => {
            let blocked = (0..).zip(&grid.blocked).filter(|&(_, &blocked)| blocked);
            let blocked: Vec<_> =
                blocked.map(|(index, _)| [index % grid.width, 0, index / grid.width]).collect();
            vec![voxel_node(&blocked, &plan.layout)]
        }
    };
    Ok((plan, nodes))
}

/// The static voxels within some boxes of blocks. Elsewhere the last bake's are right.
struct Statics {
    within: Vec<Span>,
    voxels: ShapeVoxels,
}

impl Statics {
    fn of(level: &Level, nodes: &[SourceNode], plan: &Plan, previous: Option<&Previous>) -> Self {
        let everywhere = |voxels| Self { within: vec![plan.layout.extent], voxels };
        match (level, previous.map(Previous::changed_statics)) {
            (Level::Scene(scene), Some(within)) => Self {
                voxels: voxelize::voxelize_again(&scene.statics, nodes, &plan.layout, &within),
                within,
            },
            (Level::Scene(scene), None) => everywhere(voxelize(&scene.statics, &plan.layout)),
            (Level::Voxels(voxels), _) => everywhere(voxelize::from_voxels(&voxels.blocked)),
            (Level::Grid(grid), _) => everywhere(grid::solids(grid, plan)),
        }
    }
}

/// Everything but the derived data.
fn source_tables(
    scene: &Scene,
    plan: &Plan,
    statics: Statics,
    previous: Option<&Previous>,
) -> Result<(MapTables, Volumes), BakeError> {
    let mut tagged = record_tagged(scene, plan, previous)?;
    tagged.stamps.push((StampOwner::Static, statics.voxels));
    let kept =
        previous.into_iter().flat_map(Previous::stamps).filter(|&(block, owner, _)| match owner.obstacle() {
            None => !statics.within.iter().any(|span| span.overlaps(Span::of_block(block))),
            Some(index) => tagged.kept.get(index as usize) == Some(&true),
        });
    let new = tagged
        .stamps
        .iter()
        .flat_map(|(owner, voxels)| voxels.iter().map(|(block, bricks)| (*block, *owner, bricks.view())));
    let solids: Vec<_> = kept.chain(new).collect();
    let solid_voxels =
        solids.par_iter().filter(|solid| solid.1 == StampOwner::Static).map(|solid| solid.2.count()).sum();
    tagged.tables.settings =
        vec![Settings { solid_voxels, bake_revision: BAKE_REVISION, ..plan.settings }].into();
    let tables = MapTables {
        version: FORMAT_VERSION,
        grid: cells::lay_out_cells(plan, &solids, &tagged.volumes),
        scene: tagged.tables,
        agents: vec![LayerTables::default(); plan.agents.len()],
        ..MapTables::default()
    };
    Ok((tables, tagged.volumes))
}

fn checked(tables: &MapTables) -> CheckedTables {
    CheckedTables::new(tables.clone()).expect("the plan checked the settings and the agents")
}

fn as_map(tables: &MapTables) -> Map {
    map_from_tables(tables.clone()).expect("the plan checked the settings and the agents")
}
