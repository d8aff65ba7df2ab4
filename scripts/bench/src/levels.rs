//! The levels that the suites measure on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level, read_gltf, read_level};
use navbake_cli::scene::Scene;
use navbake_runtime::{Change, Map, ObstacleKind, World};
use navbake_scenes::{Building, Model, building};

/// The folder of outside data.
pub struct Data(PathBuf);

impl Data {
    pub fn find() -> Self {
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
        Self(std::env::var_os("NAVBAKE_DATA").map_or(beside, PathBuf::from))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.join(file)
    }

    pub fn level(&self, file: &str) -> Result<Level> {
        read_level(&self.path(file), &ImportOptions::default())
            .context("set NAVBAKE_DATA to the folder of outside data")
    }

    pub fn scene(&self, name: &str) -> Result<Scene> {
        match self.level(&format!("levels/{name}.glb"))? {
            Level::Scene(scene) => Ok(scene),
            _ => bail!("{name} is not a glTF scene"),
        }
    }
}

pub fn options(voxel_size: f64, radius: f32) -> BakeOptions {
    BakeOptions::new().voxel_size(voxel_size).agent(AgentSpec::flyer("drone", radius))
}

pub fn baked(level: &Level, options: &BakeOptions) -> Result<Map> {
    Ok(bake(level, options, &Progress::hidden())?.map)
}

pub fn level_of(model: &Model) -> Result<Level> {
    Ok(Level::Scene(read_gltf(&model.to_glb(), Path::new("."), &ImportOptions::default())?))
}

/// A furnished building at 0.1 m, for a flyer of radius 0.3 m, with its doors open.
pub fn open_building(rooms: u32) -> Result<(Building, World)> {
    let building = building(rooms, 1);
    let map = baked(&level_of(&building.model)?, &options(0.1, 0.3))?;
    let mut world = World::new(&map);
    world.apply(
        map.obstacles().filter(|door| door.kind == ObstacleKind::Door).map(|door| Change::Open(door.id)),
    )?;
    Ok((building, world))
}

/// Runs `work` on a pool of this many threads.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> Result<R> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work))
}
