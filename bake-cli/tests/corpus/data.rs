//! Finds the corpus and bakes from it.

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level, read_level};
use navbake_runtime::{AgentId, PathRequest, World};
use serde_json::Value;

pub fn path(file: &str) -> PathBuf {
    let data = std::env::var_os("NAVBAKE_DATA").unwrap_or("../shared/data".into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data).join(file);
    assert!(path.exists(), "{} is missing; set NAVBAKE_DATA to the corpus", path.display());
    path
}

pub fn text(file: &str) -> String {
    std::fs::read_to_string(path(file)).unwrap()
}

pub fn json(file: &str) -> Value {
    serde_json::from_str(&text(file)).unwrap()
}

pub fn level(file: &str, options: &ImportOptions) -> Level {
    read_level(&path(file), options).unwrap()
}

/// For one flyer.
pub fn world(level: &Level, voxel_size: f64, radius: f32) -> World {
    let agents = vec![AgentSpec::flyer("drone", radius)];
    let mut options = BakeOptions::new().voxel_size(voxel_size);
    options.agents = agents;
    World::new(&bake(level, &options, &Progress::hidden()).unwrap().map)
}

/// With no node limit.
pub fn request(from: [f32; 3], to: [f32; 3]) -> PathRequest {
    PathRequest::new(AgentId::default(), from, to).max_nodes(u32::MAX)
}

pub fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}
