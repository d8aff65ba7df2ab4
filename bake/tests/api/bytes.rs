//! What a bake gives, and what may not change it.

use std::io::{Cursor, Write};

use navbake_bake::{Bake, Compression, Mesh, Node, Scene, Tag, to_bytes, write};
use navbake_runtime::{Map, ObstacleKind, PathRequest, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::level::{bytes_of, cube, options, place, rooms, scene, terrain};

fn map() -> Map {
    Bake::new(&scene(), &options()).run().unwrap().map
}

#[test]
fn every_tag_has_its_effect() {
    let map = Map::from_bytes(bytes_of(&scene())).unwrap();
    assert_eq!(map.bounds(), [[-2.0, -1.0, -2.0], [28.0, 7.0, 18.0]]);
    assert!(map.sectors().any(|sector| sector.name == "Study"));
    let kind_of = |name| map.obstacles().find(|obstacle| obstacle.name == name).unwrap().kind;
    assert_eq!(
        ["Crate", "Middle", "Pane"].map(kind_of),
        [ObstacleKind::Prop, ObstacleKind::Door, ObstacleKind::Window]
    );

    let drone = map.agent("drone").unwrap();
    let request = PathRequest::new(drone, map.marker("West").unwrap(), map.marker("East").unwrap());
    let mut world = World::new(&map);
    assert!(!world.is_reachable(&request));
    world.open(map.obstacle("Middle").unwrap()).unwrap();
    assert!(world.is_reachable(&request));
}

/// One hash holds with and without rayon, so the two builds agree. It changes only with `BAKE_REVISION`.
#[test]
fn the_bytes_are_the_same_in_every_build() {
    assert_eq!(xxh3_64(&bytes_of(&scene())), 18_086_339_124_479_591_222);
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_no_byte() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| bytes_of(&scene()))
    };
    assert!(on(1) == on(5));
}

#[test]
fn the_order_of_nodes_and_triangles_and_the_sign_of_zero_change_no_byte() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut triangles = terrain();
    random.shuffle(&mut triangles);
    for number in triangles.as_flattened_mut().as_flattened_mut() {
        if *number == 0.0 {
            *number = -0.0;
        }
    }
    let mut nodes = rooms();
    nodes.push(Node::new("Terrain", Tag::Static, Mesh::from_triangles(triangles)));
    random.shuffle(&mut nodes);
    assert!(bytes_of(&Scene::from_iter(nodes)) == bytes_of(&scene()));
}

#[test]
fn a_rebake_builds_few_blocks_and_equals_a_full_bake() {
    let (options, mut edited) = (options(), scene());
    let mut last = Bake::new(&edited, &options).run().unwrap();
    let all_blocks = last.blocks_rebuilt;
    for (name, tag) in [("Pillar", Tag::Static), ("Barrel", Tag::Obstacle), ("Hatch", Tag::Door)] {
        let corner = [name.as_bytes()[0] as f32 / 8.0, 0.0, 4.5];
        edited.add(Node::new(name, tag, cube(place(corner, [0.5, 1.0, 0.5]))));
        last = Bake::new(&edited, &options).reuse(&last.map).run().unwrap();
        assert!(
            (1..all_blocks / 2).contains(&last.blocks_rebuilt),
            "{} of {all_blocks}",
            last.blocks_rebuilt
        );
        assert!(to_bytes(&last.map, Compression::None).unwrap() == bytes_of(&edited), "after adding {name}");
    }
}

#[test]
fn a_rebake_sees_a_floor_lose_its_tag_or_move_within_its_voxels() {
    let with_deck = |tag, height| {
        let mut nodes = rooms();
        nodes.push(Node::new("Deck", tag, cube(place([2.0, 0.0, 1.5], [3.0, height, 3.0]))));
        Scene::from_iter(nodes)
    };
    let mut last = Bake::new(&with_deck(Tag::Static, 0.22), &options()).run().unwrap().map;
    for (tag, height) in
        [(Tag::NoFloor, 0.22), (Tag::Static, 0.22), (Tag::Static, 0.27), (Tag::NoFloor, 0.21)]
    {
        let before = to_bytes(&last, Compression::None).unwrap();
        last = Bake::new(&with_deck(tag, height), &options()).reuse(&last).run().unwrap().map;
        let after = to_bytes(&last, Compression::None).unwrap();
        assert!(after != before && after == bytes_of(&with_deck(tag, height)), "{tag:?} at {height}");
    }
}

#[test]
fn an_unrelated_map_is_not_reused() {
    let grid = Map::from_grid([4, 4], 0.1, |_, _| false).unwrap();
    let baked = Bake::new(&scene(), &options()).reuse(&grid).run().unwrap();
    assert!(to_bytes(&baked.map, Compression::None).unwrap() == bytes_of(&scene()));
}

#[test]
fn a_map_can_be_written_in_the_middle_of_a_file() {
    let (map, mut file) = (map(), Cursor::new(Vec::new()));
    file.write_all(b"before").unwrap();
    let length = write(&map, Compression::None, &mut file).unwrap();
    file.write_all(b"after").unwrap();
    let alone = to_bytes(&map, Compression::None).unwrap();
    assert_eq!(length, alone.len() as u64);
    assert!(file.into_inner() == [b"before", &alone[..], b"after"].concat());
}

#[test]
fn a_full_destination_is_an_error() {
    let error = write(&map(), Compression::None, Cursor::new([0; 100])).unwrap_err();
    assert!(matches!(error, navbake_bake::WriteError::Io(_)), "{error}");
}

#[cfg(feature = "compress")]
#[test]
fn a_compressed_map_is_smaller_and_holds_the_same() {
    let [plain, packed] = [Compression::None, Compression::Zstd].map(|how| to_bytes(&map(), how).unwrap());
    assert!(packed.len() < plain.len() / 2);
    assert!(to_bytes(&Map::from_bytes(packed).unwrap(), Compression::None).unwrap() == plain);
}
