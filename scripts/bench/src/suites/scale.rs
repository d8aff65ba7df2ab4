//! An open world of 2 km by 2 km at 0.25 m, against one with a tenth of the area.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use navbake_cli::survey::solid_voxels_of;
use navbake_runtime::{
    AgentId, Area, Map, OpenOptions, PathRequest, PathfindingObstacle, Search, Status, World,
};
use navbake_scenes::{ground_height, open_world};

use super::bake::{Cost, bake_once, memory};
use crate::levels::Data;
use crate::report::{best_of, row, table, timed};

const SIDE: f32 = 2000.0;
const SEED: u64 = 1;

/// The number of triangles, and the cost of the better of two bakes.
fn bake_world(side: f32, map: &Path) -> Result<(u64, Cost)> {
    let (model, scene) = (open_world(side, SEED), map.with_extension("glb"));
    std::fs::write(&scene, model.to_glb())?;
    let [first, second] = [bake_once(&scene, map, 0.25, 0.5, 2)?, bake_once(&scene, map, 0.25, 0.5, 2)?];
    Ok((model.triangle_count() as u64, if first.seconds < second.seconds { first } else { second }))
}

fn above_ground(world: &World, x: f32, z: f32) -> Result<[f32; 3]> {
    world
        .nearest_free(AgentId::default(), [x, ground_height(SEED, x, z) + 1.5, z], 10.0)
        .context("no free point near the ground")
}

/// A hundred flights of up to 30 m within one square of 100 m.
fn local_queries(world: &World) -> Result<()> {
    let (mut search, mut random) = (Search::new(), fastrand::Rng::with_seed(SEED));
    for seed in 0..100 {
        let from = above_ground(world, 950.0 + 100.0 * random.f32(), 950.0 + 100.0 * random.f32())?;
        let to = world
            .random_point(AgentId::default(), from, Area::Within(30.0), seed)
            .context("no point near")?;
        ensure!(
            search.run(world, &PathRequest::new(AgentId::default(), from, to)) == Status::Found,
            "no local path"
        );
    }
    Ok(())
}

fn report_queries(file: &Path) -> Result<()> {
    let [unverified, verified] =
        [false, true].map(|verify| best_of(3, || timed(|| OpenOptions::new().verify(verify).open(file)).1));
    row!("Open, verified / not | {:.0} ms / {:.0} µs |", verified * 1e3, unverified * 1e6);
    let before = memory("VmRSS");
    let map = OpenOptions::new().verify(false).open(file)?;
    local_queries(&World::new(&map))?;
    let one = memory("VmRSS");
    row!("Resident after 100 local queries, not verified | {:.1} MB |", one - before);
    let mut worlds = vec![World::new(&map); 20];
    for (world, x) in worlds.iter_mut().zip(950..) {
        let place = above_ground(world, x as f32, 1000.0)?;
        world.add(PathfindingObstacle::cuboid([1.0; 3]).at(place))?;
        local_queries(world)?;
    }
    let twenty = memory("VmRSS");
    row!("More for the same in 20 worlds, each with a crate of its own | {:.1} MB |", twenty - one);
    let verified = Map::open(file)?;
    row!("Resident once verified | {:.1} MB |", memory("VmRSS") - twenty);
    drop(verified);
    let (world, mut search) = (&worlds[0], Search::new());
    let across = PathRequest::new(
        AgentId::default(),
        above_ground(world, 5.0, 5.0)?,
        above_ground(world, SIDE - 5.0, SIDE - 5.0)?,
    );
    let seconds = best_of(3, || timed(|| search.run(world, &across.clone().max_nodes(u32::MAX))).1);
    ensure!(search.status() == Status::Found, "the flight across came to {:?}", search.status());
    row!(
        "Corner to corner, near the ground | {} nodes, {:.1} ms, {:.0} m |",
        search.expanded(),
        seconds * 1e3,
        search.path().length()
    );
    Ok(())
}

pub fn run(_: &Data) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [large, small] = ["large", "small"].map(|name| folder.path().join(name));
    let worlds = [bake_world(SIDE, &large)?, bake_world(SIDE / 10f32.sqrt(), &small)?];
    let maps = [Map::open(&large)?, Map::open(&small)?];
    let [(triangles, big), (few, little)] = worlds;
    let surface = solid_voxels_of(&maps[0]) as f64 / solid_voxels_of(&maps[1]) as f64;
    table(
        "An open world at 0.25 m for a flyer of radius 0.5 m, on two threads",
        "Measure | 2 km × 2 km | A tenth of the area",
    );
    row!("Triangles | {triangles} | {few}");
    row!("Bake, file to file | {:.1} s | {:.2} s", big.seconds, little.seconds);
    row!("Peak memory | {:.0} MB | {:.0} MB", big.peak_megabytes, little.peak_megabytes);
    let [time, peak] = [big.seconds / little.seconds, big.peak_megabytes / little.peak_megabytes]
        .map(|ratio| ratio / surface);
    row!("Time / memory per solid voxel | {time:.2}x / {peak:.2}x | 1x");
    let [map, cache] = [large.clone(), large.with_extension("navcache")].map(std::fs::metadata);
    row!("The map's file / its cache | {} MB / {} MB |", map?.len() / 1_000_000, cache?.len() / 1_000_000);
    drop(maps);
    report_queries(&large)
}
