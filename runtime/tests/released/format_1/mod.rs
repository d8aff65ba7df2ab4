//! Files of format version 1, as the first release wrote them. NEVER REGENERATE THEM.
//!
//! The maps are the house fixture at 0.2 m, with `--flyer drone:0.1 --walker guard:0.1:1.6:0.4`. The answers
//! are facts of that level, not of one search, so a later release may find other waypoints.

mod map;
mod save;

use navbake_runtime::*;

use crate::Point;

const RAW: &[u8] = include_bytes!("house.navmap");
const COMPRESSED: &[u8] = include_bytes!("house-zstd.navmap");
const SAVE: &[u8] = include_bytes!("house.navsave");

/// The house, from each file and by each way to open it.
fn maps() -> Vec<Map> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/format_1/house.navmap");
    let mut maps = vec![Map::open(file), OpenOptions::new().verify(false).open(file), Map::from_bytes(RAW)];
    if cfg!(feature = "zstd") {
        maps.push(Map::from_bytes(COMPRESSED));
    }
    maps.into_iter().map(Result::unwrap).collect()
}

fn request(map: &Map, agent: &str, from: &str, to: &str) -> PathRequest {
    PathRequest::new(map.agent(agent).unwrap(), map.marker(from).unwrap(), map.marker(to).unwrap())
}

/// The path's length, and the doors that it opens.
fn way(world: &World, request: &PathRequest) -> Option<(f32, Vec<String>)> {
    let mut search = Search::new();
    let status = search.run(world, request);
    assert_eq!(status, if world.is_reachable(request) { Status::Found } else { Status::Unreachable });
    let doors = search.path().waypoints().iter().filter_map(|waypoint| waypoint.door);
    let doors = doors.map(|door| world.map().obstacle_info(door).unwrap().name.to_owned()).collect();
    assert_eq!(world.is_path_clear(search.path()), status == Status::Found);
    (status == Status::Found).then(|| (search.path().length(), doors))
}

/// The height at which a ray straight down from `from` hits, and what.
fn below(world: &World, from: Point) -> (f32, Option<ObstacleId>) {
    let hit = world.ray_cast(from, [from[0], -1.0, from[2]]).unwrap();
    ((hit.position[1] * 100.0).round() / 100.0, hit.obstacle)
}

/// The header's checksum covers those of the sections, and so every byte.
#[test]
fn the_files_are_the_ones_that_were_released() {
    let identity = |file: &[u8]| (file.len(), u32::from_le_bytes(file[28..32].try_into().unwrap()));
    assert_eq!(
        [RAW, COMPRESSED, SAVE].map(identity),
        [(176_064, 0xe5f5_fc09), (37_760, 0x0021_c39b), (1_088, 0x4492_31e8)]
    );
}

#[cfg(not(feature = "zstd"))]
#[test]
fn a_compressed_map_asks_for_the_feature() {
    assert!(matches!(Map::from_bytes(COMPRESSED), Err(LoadError::CompressionUnsupported)));
}
