use std::fs;
use std::path::Path;

use bevy::prelude::*;
use bevy_navbake::navbake_bake::{Compression, to_bytes};
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::assert_one_error;
use crate::yard::{self, EAST, WEST, guard, map_with, options, plug};

fn bytes(map: &NavMap) -> Vec<u8> {
    to_bytes(map.map(), Compression::None).unwrap()
}

/// As the `navbake` command does: beside the file, and then over it.
fn replace(file: &Path, bytes: &[u8]) {
    let beside = file.with_extension("partial");
    fs::write(&beside, bytes).unwrap();
    fs::rename(beside, file).unwrap();
}

fn open(folder: &Path, file: &'static str) -> (Game, Entity) {
    let mut game = Game::with(folder, NavbakePlugin::default());
    game.listen::<NavMapLoaded>();
    game.listen::<NavMapFailed>();
    let map = game.resource::<AssetServer>().load(file);
    let world = game.add((NavWorld::new(map), Name::new(file)));
    game.build_yard(world);
    (game, world)
}

#[test]
fn agents_and_obstacles_wait_for_a_map_that_comes_late() {
    let mut game = Game::new();
    let agent = game.send(guard(), WEST, EAST);
    let plug = game.add(plug());
    game.play(1);
    let handle = game.resource::<Assets<NavMap>>().reserve_handle();
    let world = game.add(NavWorld::new(handle.clone()));
    game.build_yard(world);
    game.play(1);
    assert_eq!((game.state(agent), game.position(agent)), (NavState::Inactive, WEST));
    assert!(matches!(game.nav(world).path(&guard(), WEST, EAST), Err(NavError::NotLoaded)));

    game.resource_mut::<Assets<NavMap>>().insert(&handle, yard::map()).unwrap();
    game.play_until(agent, NavState::CutOff);
    game.despawn(plug);
    game.assert_arrives(agent, EAST);
}

#[test]
fn a_missing_or_damaged_map_is_one_error_that_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let whole = bytes(&yard::map());
    let mut flipped = whole.clone();
    flipped[whole.len() / 2..][..64].iter_mut().for_each(|byte| *byte ^= 0xff);
    let files = [
        ("empty.navmap", &[][..]),
        ("cut.navmap", &whole[..whole.len() / 2]),
        ("flipped.navmap", &flipped),
        ("text.navmap", &[b'a'; 4096]),
    ];
    for (file, bytes) in files {
        fs::write(folder.path().join(file), bytes).unwrap();
    }
    for file in files.map(|(file, _)| file).into_iter().chain(["missing.navmap"]) {
        let (mut game, world) = open(folder.path(), file);
        let agent = game.send(guard(), WEST, EAST);
        game.wait_for(|game| !game.heard::<NavMapFailed>().is_empty());
        game.play(1);
        let [failed] = game.heard::<NavMapFailed>() else { panic!("{file} failed more than once") };
        assert!(failed.entity == world && failed.error.contains(file), "{failed:?}");
        assert_one_error(&format!("NavWorld \"{file}\""), failed.error.lines().next().unwrap());
        assert!(!game.nav(world).is_ready() && game.state(agent) == NavState::Inactive);
    }
}

#[test]
fn a_file_that_is_rebaked_is_reloaded_with_the_changes_carried_over() {
    let shed = |game: &mut Game, root, name: &'static str, z| {
        let prop = game.block(root, [9.0, 0.0, z], [10.0, 1.0, z + 1.0]);
        game.entity_mut(prop).insert((Name::new(name), NavTag::Obstacle));
    };
    let before = map_with(options(), |game, root| {
        game.build_gate(root);
        shed(game, root, "Kept", 4.0);
        shed(game, root, "Lost", 6.0);
    });
    // It has a pillar more and a prop less, and its agents have other numbers.
    let mut reordered = options();
    reordered.agents.insert(0, AgentSpec::flyer("bat", 0.1));
    let after = map_with(reordered, |game, root| {
        game.build_gate(root);
        shed(game, root, "Kept", 4.0);
        game.block(root, [0.5, 0.0, 6.5], [1.5, 3.0, 7.5]);
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rebaked.navmap");
    fs::write(&file, bytes(&before)).unwrap();
    let (mut game, world) = open(folder.path(), "rebaked.navmap");
    game.wait_for(|game| game.nav(world).is_ready());

    let gate = game.doors("Gate")[0];
    game.edit::<NavDoor>(gate).open();
    let ball = game.add((NavObstacle(NavShape::Sphere(0.5)), Transform::from_xyz(4.0, 2.0, 1.0)));
    let mut nav = game.edit::<NavWorld>(world);
    for prop in ["Kept", "Lost"] {
        nav.runtime_mut().unwrap().remove(before.map().obstacle(prop).unwrap()).unwrap();
    }
    let agent = game.send(guard(), WEST, EAST);
    game.play(1);
    let (pillar, speed) = (Vec3::new(1.5, 1.0, 7.0), game.read::<NavSteering>(agent).velocity.length());
    assert!(game.is_air_free(world, pillar) && speed > 2.0);

    game.resource_mut::<Time<Virtual>>().pause();
    replace(&file, &bytes(&after));
    game.wait_for(|game| game.heard::<NavMapLoaded>().len() > 1);
    game.resource_mut::<Time<Virtual>>().unpause();
    game.tick();
    assert!(game.read::<NavSteering>(agent).velocity.length() > 0.8 * speed);
    assert_eq!(game.heard::<NavMapLoaded>()[1].missing, ["Lost"]);
    assert!(!game.is_air_free(world, pillar) && !game.is_air_free(world, Vec3::new(4.0, 2.0, 1.0)));
    assert!(game.is_air_free(world, Vec3::new(9.5, 0.5, 4.5)));
    assert_eq!((game.doors("Gate"), game.read::<NavDoor>(gate).state()), (vec![gate], NavDoorState::Open));
    game.assert_arrives(agent, EAST);
    game.despawn(ball);
    game.tick();
    assert!(game.is_air_free(world, Vec3::new(4.0, 2.0, 1.0)));
}

#[test]
fn a_damaged_reload_keeps_the_old_map_and_a_mended_file_loads() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("spoilt.navmap");
    fs::write(&file, bytes(&yard::map())).unwrap();
    let (mut game, world) = open(folder.path(), "spoilt.navmap");
    game.wait_for(|game| game.nav(world).is_ready());
    replace(&file, b"no map");
    game.wait_for(|game| !game.heard::<NavMapFailed>().is_empty());
    let agent = game.send(guard(), WEST, EAST);
    game.assert_arrives(agent, EAST);
    replace(&file, &bytes(&yard::map()));
    game.wait_for(|game| game.heard::<NavMapLoaded>().len() > 1);
}

#[test]
fn another_handle_starts_a_fresh_world_that_has_only_what_components_add() {
    let gated = map_with(options(), |game, root| _ = game.build_gate(root));
    let mut game = Game::new();
    let world = game.yard_on(gated.clone());
    let gate = game.doors("Gate")[0];
    game.edit::<NavDoor>(gate).open();
    game.add((NavObstacle(NavShape::Sphere(0.5)), Transform::from_xyz(4.0, 2.0, 1.0)));
    game.tick();
    assert!(game.is_yard_open(world));

    game.edit::<NavWorld>(world).map = game.resource_mut::<Assets<NavMap>>().add(gated);
    game.tick();
    assert!(!game.is_yard_open(world) && !game.is_air_free(world, Vec3::new(4.0, 2.0, 1.0)));
    assert_eq!(game.read::<NavDoor>(gate).state(), NavDoorState::Closed);

    game.edit::<NavWorld>(world).map = game.resource_mut::<Assets<NavMap>>().add(yard::map());
    game.tick();
    assert!(game.is_yard_open(world) && game.doors("Gate").is_empty());
}
