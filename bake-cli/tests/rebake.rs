//! A rebake gives the bytes of a full bake, and builds little.

use std::io::Cursor;
use std::path::Path;

use navbake_bake::internals::{with_cache, write_cache};
use navbake_cli::bake::{AgentSpec, BakeOptions, Baked, Progress, rebake};
use navbake_cli::import::{ImportOptions, Level, read_gltf};
use navbake_formats::Compression;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;
use navbake_scenes::{Model, Node, building, house};

fn options(voxel_size: f64, bounds: Option<[[f64; 3]; 2]>) -> BakeOptions {
    let agents = vec![AgentSpec::flyer("drone", 0.3), AgentSpec::walker("guard", 0.25, 1.7, 0.3)];
    let mut options = BakeOptions::new().voxel_size(voxel_size);
    options.bounds = bounds;
    options.agents = agents;
    options
}

fn bake(model: &Model, options: &BakeOptions, previous: Option<&Map>) -> Baked {
    let scene = read_gltf(&model.to_glb(), Path::new("."), &ImportOptions::default()).unwrap();
    rebake(&Level::Scene(scene), options, previous, &Progress::hidden()).unwrap()
}

fn bytes(baked: &Baked, compression: Compression) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    tables_of(&baked.map).write(compression, &mut out).unwrap();
    out.into_inner()
}

fn cache_bytes(baked: &Baked) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    write_cache(&baked.map, &mut out).unwrap();
    out.into_inner()
}

/// Rebakes from the file of `previous`, without its cache and with it, and compares both with a full bake.
fn rebaked(model: &Model, options: &BakeOptions, previous: &Baked, what: &str) -> Baked {
    let alone = Map::from_bytes(bytes(previous, Compression::None)).unwrap();
    let cached = with_cache(&alone, cache_bytes(previous)).unwrap();
    let [slower, partial, full] = [Some(&alone), Some(&cached), None].map(|old| bake(model, options, old));
    let wanted = bytes(&full, Compression::None);
    assert!(bytes(&slower, Compression::None) == wanted, "other bytes without the cache after {what}");
    assert!(bytes(&partial, Compression::None) == wanted, "other bytes after {what}");
    assert!(cache_bytes(&partial) == cache_bytes(&full), "another cache after {what}");
    assert_eq!([&slower.warnings, &partial.warnings], [&full.warnings; 2], "after {what}");
    partial
}

/// Moves, removes or adds something. Walls, doors and volumes are among them, so rooms split and join.
fn edit(model: &mut Model, rng: &mut fastrand::Rng, turn: u32) -> String {
    let names: Vec<String> = model.nodes().iter().map(|node| node.name.clone()).collect();
    let name = rng.choice(names).unwrap();
    let at = [rng.f32() * 12.0 - 1.0, rng.f32() * 4.0, rng.f32() * 12.0 - 1.0];
    match rng.u32(..4) {
        0 => model.move_to(&name, at),
        1 => _ = model.remove(&name),
        _ => {
            let mut size = [rng.f32() * 6.0 + 0.1, 3.0, rng.f32() * 6.0 + 0.1];
            size[rng.usize(..3)] = 0.1;
            let tag = rng.choice(["", "", "", "-door", "-obstacle", "-sector"]).unwrap();
            model.add(Node::cuboid(format!("Added{turn}{tag}"), [0.0; 3], size).at(at));
        }
    }
    format!("turn {turn}, near {name} or at {at:?}")
}

#[test]
fn any_series_of_edits_rebakes_to_the_bytes_of_a_full_bake() {
    let mut partial = 0;
    for seed in 0..4 {
        let options = options([0.1, 0.17][seed as usize % 2], Some([[-7.0, -2.0, -7.0], [19.0, 14.0, 19.0]]));
        let (mut model, mut rng) = (house(), fastrand::Rng::with_seed(seed));
        let mut baked = bake(&model, &options, None);
        let all = baked.blocks_rebuilt;
        for turn in 0..12 {
            let what = format!("seed {seed}, {}", edit(&mut model, &mut rng, turn));
            baked = rebaked(&model, &options, &baked, &what);
            partial += u32::from((1..all / 2).contains(&baked.blocks_rebuilt));
        }
    }
    assert!(partial >= 20, "only {partial} rebakes kept most of their blocks");
}

#[test]
fn a_moved_prop_rebuilds_only_the_blocks_around_it() {
    let (mut level, options) = (building(200, 1), options(0.1, None));
    let before = bake(&level.model, &options, None);
    let chair = level.model.nodes().iter().find(|node| node.name.contains("Chair")).unwrap().name.clone();
    level.model.move_to(&chair, level.rooms[77].centre);
    let after = rebaked(&level.model, &options, &before, "moving a chair");
    assert!(
        before.blocks_rebuilt > 800 && (2..=54).contains(&after.blocks_rebuilt),
        "{}",
        after.blocks_rebuilt
    );
}

#[test]
fn an_unchanged_level_rebuilds_nothing_even_from_a_compressed_map() {
    let (model, options) = (house(), options(0.1, None));
    let first = bake(&model, &options, None);
    let again = bake(
        &model,
        &options,
        Some(&Map::from_bytes(bytes(&first, Compression::Zstd { threads: 1 })).unwrap()),
    );
    assert_eq!(again.blocks_rebuilt, 0);
    assert!(bytes(&again, Compression::None) == bytes(&first, Compression::None));
}

#[test]
fn a_moved_obstacle_needs_no_cache() {
    let (mut model, options) = (house(), options(0.1, None));
    let before = bake(&model, &options, None);
    model.move_to("Crate", [8.6, -0.15, 11.0]);
    let after = bake(&model, &options, Some(&Map::from_bytes(bytes(&before, Compression::None)).unwrap()));
    assert!(
        (1..=27).contains(&after.blocks_rebuilt),
        "{} of {}",
        after.blocks_rebuilt,
        before.blocks_rebuilt
    );
    assert!(bytes(&after, Compression::None) == bytes(&bake(&model, &options, None), Compression::None));
}

#[test]
fn a_marker_alone_makes_a_sector_of_a_pocket() {
    let (mut model, options) = (house(), options(0.1, None));
    let before = bake(&model, &options, None);
    model.move_to("Spawn", [5.0, 5.8, 4.0]);
    let after = rebaked(&model, &options, &before, "moving a marker into the attic");
    assert!(after.map.sectors().len() > before.map.sectors().len());
}

#[test]
fn other_settings_rebuild_everything() {
    let (model, mut options) = (house(), options(0.1, None));
    let before = bake(&model, &options, None);
    options.agents[0].radius = 0.2;
    let after = rebaked(&model, &options, &before, "a new radius");
    assert_eq!(after.blocks_rebuilt, bake(&model, &options, None).blocks_rebuilt);
}

/// A rebake trusts the blocks of any map with its own `BAKE_REVISION`. If this fails, raise that, then pin
/// the new pair. It also shows that every platform bakes the same bytes.
#[test]
fn the_house_bakes_to_the_bytes_of_this_bake_revision() {
    let baked = bake(&house(), &options(0.1, None), None);
    let revision = tables_of(&baked.map).scene.settings[0].bake_revision;
    assert_eq!(
        (revision, xxhash_rust::xxh3::xxh3_64(&bytes(&baked, Compression::None))),
        (13, 0xa33a_44ed_1163_db80)
    );
}
