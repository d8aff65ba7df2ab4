//! Maps and saves that are cut short, damaged, foreign or from a later release.

use navbake_cli::scene::{Marker, ObstacleKind};
use navbake_formats::Compression;
use navbake_runtime::{LoadError, Map, OpenOptions, PathfindingObstacle, Status, World};

use crate::build::{bake, bytes_of, cuboid, options, pierced, scene_of, tagged};
use crate::checks::{find, request};
use crate::frame;

/// Two rooms and a door, a prop and a marker, in one block.
fn small_map() -> Map {
    let hole = [[1.5, 1.0, 1.0], [1.5, 2.0, 2.0]];
    let mut scene = scene_of(pierced([[1.5, 0.0, 0.0], [1.5, 3.2, 3.2]], 0, hole));
    scene.obstacles.push(tagged("Door", ObstacleKind::Door, cuboid(hole[0], hole[1]), Vec::new()));
    scene.obstacles.push(tagged("Prop", ObstacleKind::Prop, cuboid([0.1; 3], [0.3; 3]), Vec::new()));
    scene.markers.push(Marker { name: "Spot".into(), position: [0.7; 3], is_start: false });
    bake(&scene, &options(0.1, Some([[0.0; 3], [3.2; 3]]), &[0.0]))
}

/// A save with something in each of its tables.
fn full_save(map: &Map) -> Vec<u8> {
    let mut world = World::new(map);
    for baked in map.obstacles() {
        world.add(PathfindingObstacle::copy_of(map, baked.id).unwrap().at([0.5; 3])).unwrap();
        world.open(baked.id).or_else(|_| world.move_to(baked.id, [0.2; 3])).unwrap();
    }
    world.carve(PathfindingObstacle::capsule(0.5, 1.0)).unwrap();
    world.add(PathfindingObstacle::cuboid([0.3; 3])).unwrap();
    world
        .add(PathfindingObstacle::mesh(&[[0.0; 3], [0.4; 3], [0.0, 0.3, 0.0]], &[[0, 1, 2]]).unwrap())
        .unwrap();
    world.save().unwrap()
}

fn assert_all_damage_is_refused(bytes: &[u8], open: impl Fn(Vec<u8>) -> Result<(), LoadError>) {
    open(bytes.to_vec()).unwrap();
    for length in 0..bytes.len() {
        let result = open(bytes[..length].to_vec());
        assert!(matches!(result, Err(LoadError::WrongLength { .. })), "{length} bytes gave {result:?}");
    }
    assert!(matches!(open([bytes, &[0]].concat()), Err(LoadError::WrongLength { .. })));
    for bit in 0..bytes.len() * 8 {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(open(flipped).is_err(), "bit {bit} went unnoticed");
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_of_a_map_is_refused() {
    for compression in [Compression::None, Compression::Zstd { threads: 1 }] {
        assert_all_damage_is_refused(&bytes_of(&small_map(), compression), |bytes| {
            Map::from_bytes(bytes).map(drop)
        });
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_of_a_save_is_refused() {
    let map = small_map();
    assert_all_damage_is_refused(&full_save(&map), |bytes| World::restore(&map, &bytes).map(drop));
}

#[track_caller]
fn assert_is_the_small_map(map: &Map) {
    let mut world = World::new(map);
    let request = request(Default::default(), map.marker("Spot").unwrap(), [2.8, 0.5, 0.5]);
    assert_eq!(find(&world, &request).0, Status::Unreachable);
    world.open(map.obstacle("Door").unwrap()).unwrap();
    assert_eq!(find(&world, &request).0, Status::Found);
    assert!(bytes_of(map, Compression::None) == bytes_of(&small_map(), Compression::None));
}

#[test]
fn bytes_open_at_any_alignment() {
    for compression in [Compression::None, Compression::Zstd { threads: 1 }] {
        for offset in 0..9 {
            let padded = [vec![0; offset], bytes_of(&small_map(), compression)].concat();
            let bytes = navbake_formats::Bytes::from(padded).slice(offset..);
            assert_is_the_small_map(&OpenOptions::new().verify(offset % 2 == 0).from_bytes(bytes).unwrap());
        }
    }
}

#[test]
fn a_newer_file_and_a_foreign_one_have_their_own_errors() {
    let map = small_map();
    let (mut bytes, mut save) = (bytes_of(&map, Compression::None), full_save(&map));
    for foreign in [save.clone(), navbake_scenes::Model::new().to_glb(), b"no".to_vec()] {
        assert!(matches!(Map::from_bytes(foreign), Err(LoadError::Foreign { .. })));
    }
    assert!(matches!(World::restore(&map, &bytes), Err(LoadError::Foreign { .. })));
    for file in [&mut bytes, &mut save] {
        file[frame::VERSION] = 200;
        frame::reseal(file);
    }
    assert!(matches!(Map::from_bytes(bytes), Err(LoadError::Newer { found: 200, .. })));
    assert!(matches!(World::restore(&map, &save), Err(LoadError::Newer { found: 200, .. })));
}

#[test]
fn a_section_of_an_unknown_kind_is_skipped() {
    let (map, save) = (small_map(), full_save(&small_map()));
    assert_is_the_small_map(
        &Map::from_bytes(frame::with_unknown_section(&bytes_of(&map, Compression::None))).unwrap(),
    );
    assert!(World::restore(&map, &frame::with_unknown_section(&save)).unwrap().world.save().unwrap() == save);
}

#[test]
fn a_mapped_file_outlives_being_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.navmap");
    assert!(matches!(Map::open(&path), Err(LoadError::Io(_))));
    navbake_cli::output::write_map(&small_map(), &path, false).unwrap();
    let mapped = Map::open(&path).unwrap();
    navbake_cli::output::write_map(crate::house::map(), &path, true).unwrap();
    assert_is_the_small_map(&mapped);
    assert!(Map::open(&path).unwrap().marker("Spawn").is_some());
}

#[test]
fn a_mapped_file_is_verified_to_its_last_byte() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.navmap");
    // Its tables are longer than what is read at a time.
    let mut tables = navbake_runtime::internals::tables_of(&small_map()).clone();
    tables.scene.triangles = vec![[[1.0; 3]; 3]; 10_000].into();
    let length =
        tables.write(Compression::None, &mut std::fs::File::create(&path).unwrap()).unwrap() as usize;
    let sound = std::fs::read(&path).unwrap();
    Map::open(&path).unwrap();
    for at in (64..length).step_by(2999).chain((length - 2048..length).step_by(64)).chain([length - 1]) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert!(matches!(Map::open(&path), Err(LoadError::Damaged { .. })), "byte {at} went unnoticed");
    }
}
