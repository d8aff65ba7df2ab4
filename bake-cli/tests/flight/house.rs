//! The house of `fixtures/README.md`, baked once.

use std::sync::LazyLock;

use navbake_cli::import::{ImportOptions, read_gltf};
use navbake_cli::scene::Scene;
use navbake_runtime::{Map, ObstacleId, PathRequest, World};
use navbake_scenes::Model;

use crate::build::{Point, bake, options};
use crate::checks::request;

pub const RADIUS: f32 = 0.2;

pub fn import(model: &Model) -> Scene {
    read_gltf(&model.to_glb(), ".".as_ref(), &ImportOptions::default()).unwrap()
}

/// The first agent has [`RADIUS`], and the second fits through no door.
pub fn bake_model(model: &Model) -> Map {
    bake(&import(model), &options(0.1, None, &[RADIUS, 0.6]))
}

pub fn map() -> &'static Map {
    static MAP: LazyLock<Map> = LazyLock::new(|| bake_model(&navbake_scenes::house()));
    &MAP
}

pub fn world() -> World {
    World::new(map())
}

pub fn id(name: &str) -> ObstacleId {
    map().obstacle(name).unwrap()
}

pub fn spot(marker: &str) -> Point {
    map().marker(marker).unwrap()
}

/// From one marker to another.
pub fn trip(from: &str, to: &str) -> PathRequest {
    request(Default::default(), spot(from), spot(to))
}
