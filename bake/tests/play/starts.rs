//! A start overrules what the bake would find.

use navbake_bake::{AgentSpec, Bake, BakeError, Node, Setting, Start, Warning};
use navbake_runtime::{MainSource, Map, World};

use crate::regions::two_rooms;
use crate::sketch::{Faces, Sketch, all_play_at, bytes, options, seeds, terrain};

const SMALL_ROOM: [f32; 3] = [2.0, 1.0, 3.0];
const LARGE_ROOM: [f32; 3] = [9.0, 1.0, 3.0];

fn sources(map: &Map) -> Vec<MainSource<'_>> {
    map.agents().map(|agent| map.main_region(agent.id).unwrap().source).collect()
}

#[test]
fn a_point_overrules_start_markers_and_those_overrule_the_level() {
    let mut sketch = two_rooms();
    assert!(all_play_at(&sketch.bake(Faces::AsDrawn, &options()).map, LARGE_ROOM));

    sketch.nodes.extend([Node::start("Spawn", SMALL_ROOM), Node::marker("Boss", LARGE_ROOM)]);
    for (start, room, source) in [
        (None, SMALL_ROOM, MainSource::Marker("Spawn")),
        (Some(Start::Marker("Boss".into())), LARGE_ROOM, MainSource::Marker("Boss")),
        (Some(Start::Point(LARGE_ROOM)), LARGE_ROOM, MainSource::Point),
    ] {
        let mut options = options();
        options.start = start;
        let baked = sketch.bake(Faces::AsDrawn, &options);
        let map = Map::from_bytes(bytes(&baked.map)).unwrap();
        assert!(all_play_at(&map, room) && baked.warnings.is_empty());
        assert_eq!(sources(&map), [source; 2]);
        assert_eq!(map.marker("Spawn"), Some(SMALL_ROOM));
    }
}

#[test]
fn a_start_marker_alone_makes_no_pocket_of_the_other_rooms() {
    let has_large_room = |node| {
        let mut sketch = two_rooms();
        sketch.nodes.push(node);
        World::new(&sketch.bake(Faces::AsDrawn, &options()).map).sector_at(LARGE_ROOM).is_some()
    };
    assert!(has_large_room(Node::start("Spawn", SMALL_ROOM)));
    assert!(!has_large_room(Node::marker("Spawn", SMALL_ROOM)));
}

#[test]
fn the_region_with_the_most_starts_wins() {
    let mut sketch = two_rooms();
    sketch.nodes.extend([
        Node::start("A", LARGE_ROOM),
        Node::start("B", SMALL_ROOM),
        Node::start("C", [1.0; 3]),
    ]);
    let map = sketch.bake(Faces::AsDrawn, &options()).map;
    assert!(all_play_at(&map, SMALL_ROOM));
    assert_eq!(sources(&map), [MainSource::Marker("B"); 2]);
}

#[test]
fn a_start_on_a_floor_of_no_thickness_is_above_it_and_one_in_the_air_falls() {
    for seed in seeds(8) {
        let mut sketch = Sketch::new(seed);
        sketch.add(terrain(8.0, |_, _| 0.0));
        for height in [-0.01, 0.0, 1.9] {
            let start = Start::Point(sketch.placed([4.0, height, 4.0]));
            let map = sketch.bake(Faces::AsDrawn, &options().start(start)).map;
            let [drone, guard] = ["drone", "guard"]
                .map(|name| sketch.as_drawn(map.main_point(map.agent(name).unwrap()).unwrap()));
            assert!(
                (0.15..height + 0.5).contains(&drone.y) && guard.y.abs() < 0.01,
                "seed {seed}: {drone} {guard}"
            );
            assert_eq!(sources(&map), [MainSource::Point; 2]);
        }
    }
}

#[test]
fn an_agent_that_does_not_fit_at_the_start_is_warned_of_and_plays_elsewhere() {
    let mut sketch = two_rooms();
    sketch.nodes.push(Node::start("Spawn", SMALL_ROOM));
    let baked = sketch.bake(Faces::AsDrawn, &options().agent(AgentSpec::flyer("blimp", 1.5)));
    let [warning @ Warning::UnusableStart { agent, .. }] = &baked.warnings[..] else {
        panic!("{:?}", baked.warnings)
    };
    assert!(agent == "blimp" && warning.to_string().contains("\"Spawn\" at 2.00,1.00,3.00"));
    assert_eq!(sources(&baked.map)[1..], [MainSource::Marker("Spawn"), MainSource::Found]);

    let far = two_rooms().bake(Faces::AsDrawn, &options().start(Start::Point([500.0; 3])));
    assert_eq!((far.warnings.len(), sources(&far.map)), (2, vec![MainSource::Found; 2]));
}

#[test]
fn a_start_that_is_no_place_is_refused() {
    let scene = two_rooms().scene(Faces::AsDrawn);
    let refusal = |start| Bake::new(&scene, &options().start(start)).run().unwrap_err();
    assert!(
        matches!(refusal(Start::Marker("Spwan".into())), BakeError::UnknownStart { marker, .. } if marker == "Spwan")
    );
    assert!(matches!(
        refusal(Start::Point([f32::NAN; 3])),
        BakeError::InvalidSetting { setting: Setting::Start, .. }
    ));
}

#[test]
fn a_start_makes_a_room_of_a_block_in_a_rebake_too() {
    let mut sketch = two_rooms();
    sketch.block([0.0, 0.0, 8.0], [4.0, 3.0, 12.0]);
    let (scene, inside) = (sketch.scene(Faces::AsDrawn), [2.0, 1.0, 10.0]);
    let mut previous = Bake::new(&scene, &options()).run().unwrap().map;
    for start in [inside, SMALL_ROOM] {
        let options = options().start(Start::Point(start));
        let again = Bake::new(&scene, &options).reuse(&previous).run().unwrap().map;
        assert!(bytes(&again) == bytes(&Bake::new(&scene, &options).run().unwrap().map));
        let world = World::new(&again);
        assert!(all_play_at(&again, start) && world.sector_at(LARGE_ROOM).is_some());
        assert_eq!(world.sector_at(inside).is_some(), start == inside);
        previous = again;
    }
}
