//! Files of format version 2, as the second release wrote them. NEVER REGENERATE THEM.
//!
//! The maps are `yard.gltf`, and the save is what `changes.jsonl` made of them. The answers are facts of those
//! two, not of one search, so a later release may find other waypoints.

mod ground;
mod map;
mod save;
mod ways;

use navbake_runtime::*;

use crate::Point;

const RAW: &[u8] = include_bytes!("yard.navmap");
const COMPRESSED: &[u8] = include_bytes!("yard-zstd.navmap");
const SAVE: &[u8] = include_bytes!("yard.navsave");

/// The lawn's height, which lies inside a voxel.
const LAWN: f32 = 0.03;

/// The yard, from each file and by each way to open it.
fn maps() -> Vec<Map> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/format_2/yard.navmap");
    let mut maps = vec![Map::open(file), OpenOptions::new().verify(false).open(file), Map::from_bytes(RAW)];
    if cfg!(feature = "zstd") {
        maps.push(Map::from_bytes(COMPRESSED));
    }
    maps.into_iter().map(Result::unwrap).collect()
}

fn request(map: &Map, agent: &str, from: &str, to: &str) -> PathRequest {
    PathRequest::new(map.agent(agent).unwrap(), map.marker(from).unwrap(), map.marker(to).unwrap())
}

fn path(world: &World, request: &PathRequest) -> Option<Path> {
    let mut search = Search::new();
    let status = search.run(world, request);
    assert_eq!(status, if world.is_reachable(request) { Status::Found } else { Status::Unreachable });
    assert_eq!(world.is_path_clear(search.path()), status == Status::Found);
    (status == Status::Found).then(|| search.path().clone())
}

/// The kinds of the traversals on a path that may use these, with spaces between them.
fn taken(world: &World, agent: &str, [from, to]: [&str; 2], may_use: &[&str]) -> Option<String> {
    let path = path(world, &request(world.map(), agent, from, to).may_use(Traversals::only(may_use)))?;
    let kinds = path.waypoints().iter().filter_map(|waypoint| world.traversal_kind(waypoint.traversal?));
    Some(kinds.collect::<Vec<_>>().join(" "))
}

/// Whether forbidding the area keeps the agent from a point where it fits.
fn is_in(world: &World, agent: &str, area: &str, point: Point) -> bool {
    let stay = PathRequest::new(world.map().agent(agent).unwrap(), point, point).snap(0.15);
    assert!(world.is_reachable(&stay), "{point:?}");
    !world.is_reachable(&stay.costs(Costs::new().forbid(area)))
}

fn centimetres(metres: f32) -> f32 {
    (metres * 100.0).round() / 100.0
}

/// The height at which a ray down from over everything hits, and what.
fn top(world: &World, [x, z]: [f32; 2]) -> (f32, Option<ObstacleId>) {
    let hit = world.ray_cast([x, 6.38, z], [x, -1.0, z]).unwrap();
    (centimetres(hit.position[1]), hit.obstacle)
}

/// The header's checksum covers those of the sections, and so every byte.
#[test]
fn the_files_are_the_ones_that_were_released() {
    let identity = |file: &[u8]| (file.len(), u32::from_le_bytes(file[28..32].try_into().unwrap()));
    assert_eq!(
        [RAW, COMPRESSED, SAVE].map(identity),
        [(99_072, 0x0c77_228e), (20_288, 0x4ea3_0679), (1_728, 0x4a0d_c96e)]
    );
}

#[cfg(not(feature = "zstd"))]
#[test]
fn a_compressed_map_asks_for_the_feature() {
    assert!(matches!(Map::from_bytes(COMPRESSED), Err(LoadError::CompressionUnsupported)));
}
