//! The scheduler and the pilot, in the house.

mod allocations;
mod pilot;
mod scheduler;

use std::path::Path;
use std::sync::LazyLock;

use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level, read_gltf};
use navbake_runtime::{AgentId, Change, Map, ObstacleKind, PathRequest, World};

static HOUSE: LazyLock<Map> = LazyLock::new(|| {
    let scene =
        read_gltf(&navbake_scenes::house().to_glb(), Path::new("."), &ImportOptions::default()).unwrap();
    let agents = vec![AgentSpec::flyer("drone", 0.2), AgentSpec::walker("guard", 0.25, 1.7, 0.3)];
    let mut options = BakeOptions::new().voxel_size(0.1);
    options.agents = agents;
    bake(&Level::Scene(scene), &options, &Progress::hidden()).unwrap().map
});

const ROOMS: [&str; 8] = [
    "Spawn",
    "HallSpot",
    "KitchenSpot",
    "LivingRoomSpot",
    "LandingSpot",
    "MainBedroomSpot",
    "GuestBedroomSpot",
    "BathroomSpot",
];

fn spot(name: &str) -> [f32; 3] {
    HOUSE.marker(name).unwrap()
}

fn open_house() -> World {
    let mut world = World::new(&HOUSE);
    let doors = HOUSE.obstacles().filter(|door| door.kind == ObstacleKind::Door);
    world.apply(doors.map(|door| Change::Open(door.id))).unwrap();
    world
}

fn trip(from: &str, to: &str) -> PathRequest {
    PathRequest::new(AgentId::default(), spot(from), spot(to))
}

/// Between every two rooms.
fn all_trips() -> Vec<PathRequest> {
    ROOMS.iter().flat_map(|from| ROOMS.iter().map(move |to| trip(from, to))).collect()
}
