use std::path::Path;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_navbake::navbake_runtime::Map;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::{assert_one_error, warnings_about};
use crate::yard::{EAST, GAP, PLUG, WEST, agents, drone, guard, options};

#[test]
fn the_house_has_all_that_its_file_tags() {
    let mut game = Game::new();
    let world = game.fixture("house.glb", agents());
    let nav = game.nav(world);
    let map = nav.runtime().unwrap().map();
    assert_eq!((map.obstacles().len(), map.markers().len()), (17, 9));
    assert!(["Crate", "Barrel", "Chair", "MainBedroomDoor"].iter().all(|name| map.obstacle(name).is_some()));
    let spot = |room: &str| nav.marker(&format!("{room}Spot")).unwrap();
    for room in ["Hall", "Kitchen", "Vault", "LivingRoom", "Landing", "MainBedroom"] {
        assert_eq!(nav.room_at(spot(room)), Some(room));
    }
    let reaches =
        |agent: &NavAgent, room| nav.is_reachable(agent, nav.marker("Spawn").unwrap(), spot(room)).unwrap();
    let burglar = guard().with_may_open(NavAllowed::All);
    // The living room lies behind a curtain that is tagged `ignore`.
    assert!(reaches(&burglar, "LivingRoom") && reaches(&burglar, "Bathroom"));
    assert!(!reaches(&burglar, "Vault") && !reaches(&drone(), "Hall"));
}

#[test]
fn the_garden_has_its_areas_and_traversals() {
    let mut game = Game::new();
    let world = game.fixture("garden.glb", agents());
    let map = game.nav(world).runtime().unwrap().map();
    let mut areas: Vec<_> = map.areas().map(|area| (area.area, area.is_floor)).collect();
    areas.sort();
    assert_eq!(areas, [("Pond", false), ("Road", true)]);
    let mut ladders: Vec<_> =
        map.traversals().into_iter().map(|(_, it)| (it.name, it.kind, it.agents)).collect();
    ladders.sort();
    assert_eq!(
        ladders,
        ["Ladder", "Ladder.001"].map(|name| (name.into(), "ladder".into(), vec!["guard".to_owned()]))
    );

    let (pond, from, to) = (game.named("Pond-navarea"), Vec3::new(2.0, 0.0, 6.0), Vec3::new(12.0, 0.0, 6.0));
    let length = |game: &Game| game.nav(world).path(&guard().with_avoid("Pond"), from, to).unwrap().length;
    assert!(length(&game) > 12.0);
    game.edit::<Transform>(pond).translation.z -= 4.0;
    game.play(1);
    assert!(length(&game) < 10.1);
}

#[test]
fn blenders_export_has_its_doors() {
    let mut game = Game::new();
    game.fixture("workshop.glb", agents());
    game.tick();
    for name in ["Front", "Slider"] {
        let [door] = game.doors(name)[..] else { panic!("{name} is not bound once") };
        assert!(game.read::<Name>(door).starts_with(name) && !game.entity(door).contains::<Mesh3d>());
    }
}

#[test]
fn the_app_goes_on_while_it_bakes_and_a_rebake_keeps_the_changes() {
    let mut game = Game::new();
    game.listen::<NavMapLoaded>();
    let world = game.add(NavBake::new(options()));
    game.build_yard(world);
    let gate = game.build_gate(world);
    game.tick();
    assert!(game.read::<NavBake>(world).is_busy() && !game.nav(world).is_ready());
    game.wait_for_bake(world);
    game.edit::<NavDoor>(gate).open();
    game.tick();

    game.block(world, [3.0, 0.0, 3.0], [4.0, 2.0, 4.0]);
    game.edit::<NavBake>(world).rebake();
    game.tick();
    assert!(game.is_air_free(world, Vec3::new(3.0, 1.0, 3.5)));
    game.wait_for_bake(world);
    assert!(!game.is_air_free(world, Vec3::new(3.0, 1.0, 3.5)) && game.is_yard_open(world));
    assert_eq!(game.heard::<NavMapLoaded>().len(), 2);
}

#[test]
fn it_waits_for_a_mesh_and_leaves_out_what_moves() {
    let mut game = Game::new();
    let world = game.add(NavBake::new(options()));
    game.build_yard(world);
    let late = game.resource::<Assets<Mesh>>().reserve_handle();
    game.add((Mesh3d(late.clone()), Transform::from_xyz(9.0, 1.0, 4.0), ChildOf(world)));
    let [agent, obstacle, ignored] =
        [(); 3].map(|()| game.block(world, (GAP - PLUG / 2.0).into(), (GAP + PLUG / 2.0).into()));
    game.entity_mut(agent).insert(drone().with_motion(NavMotion::Unsteered));
    game.entity_mut(obstacle).insert(NavObstacle(NavShape::Sphere(0.01)));
    game.entity_mut(ignored).insert(NavTag::Ignore);
    game.play(1);
    assert!(game.read::<NavBake>(world).progress().is_none() && !game.nav(world).is_ready());
    game.resource_mut::<Assets<Mesh>>().insert(&late, Sphere::new(0.5).into()).unwrap();
    game.wait_for_bake(world);
    assert!(game.is_yard_open(world) && !game.is_air_free(world, Vec3::new(9.5, 1.0, 4.0)));
}

#[test]
fn a_level_in_centimetres_with_a_strip_for_a_wall_is_baked_in_metres() {
    let mut game = Game::new();
    let root = Transform::from_xyz(50.0, 0.0, 0.0).with_scale(Vec3::splat(0.01));
    let world = game.add((NavBake::new(options()), root));
    game.block(world, [0.0, -20.0, 0.0], [1200.0, 0.0, 800.0]);
    let corners =
        vec![[600.0, -50.0, -50.0], [600.0, 400.0, -50.0], [600.0, -50.0, 600.0], [600.0, 400.0, 600.0]];
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::MAIN_WORLD);
    let strip = game
        .resource_mut::<Assets<Mesh>>()
        .add(strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners));
    game.add((Mesh3d(strip), ChildOf(world)));
    game.wait_for_bake(world);
    let [from, to] = [WEST, EAST].map(|point| point + root.translation + Vec3::Y * 2.5);
    assert!(game.nav(world).path(&drone(), from, to).unwrap().length > 11.0);
}

#[test]
fn a_mirrored_door_opens_as_its_mirror_image() {
    let mut game = Game::new();
    let world = game.add(NavBake::new(options()));
    game.build_yard(world);
    let extras = bevy::gltf::GltfExtras { value: r#"{"nav": "door", "open_angle": 1.5708}"#.into() };
    let hinge = Transform::from_xyz(3.0, 0.0, 4.0).with_scale(Vec3::new(-2.0, 1.0, 1.0));
    let door = game.add((Name::new("Mirrored"), extras, hinge, ChildOf(world)));
    let leaf = game.block(door, [0.0, 0.0, -0.02], [1.0, 2.0, 0.02]);
    game.wait_for_bake(world);
    let [closed, open] = [Vec3::new(2.0, 1.0, 4.0), Vec3::new(3.0, 1.0, 3.0)];
    assert!(!game.is_air_free(world, closed) && game.is_air_free(world, open));
    game.edit::<NavDoor>(door).open();
    game.play(1);
    assert!(game.is_air_free(world, closed) && !game.is_air_free(world, open));
    assert!(game.position(leaf).distance(open) < 0.01);
}

#[test]
fn a_bake_that_fails_is_one_error_that_names_the_cause() {
    let mut game = Game::new();
    game.listen::<NavMapFailed>();
    let mut fail = |name: &'static str, options, cause, spoil: &dyn Fn(&mut Game, Entity)| {
        let world = game.add((NavBake::new(options), Name::new(name)));
        game.build_yard(world);
        spoil(&mut game, world);
        game.wait_for_bake(world);
        game.play(1);
        assert_one_error(&format!("NavWorld \"{name}\""), cause);
        assert!(game.heard::<NavMapFailed>().last().unwrap().entity == world && !game.nav(world).is_ready());
    };
    fail("Bad size", options().voxel_size(-1.0), "voxel_size", &|_, _| {});
    fail("Bad index", options(), "uses vertex 99", &|game, world| {
        let mesh = Mesh::from(Cuboid::default()).with_inserted_indices(Indices::U16(vec![0, 1, 99]));
        let mesh = game.resource_mut::<Assets<Mesh>>().add(mesh);
        game.add((Mesh3d(mesh), Name::new("Torn"), ChildOf(world)));
    });
    fail("Lone end", options(), r#""Rope" needs one start and one end"#, &|game, world| {
        game.add((Name::new("Rope"), NavTag::From, Transform::default(), ChildOf(world)));
    });
    fail("No scene", options(), "absent.glb", &|game, world| {
        let scene = WorldAssetRoot(game.resource::<AssetServer>().load("absent.glb#Scene0"));
        game.add((scene, ChildOf(world)));
    });
}

#[test]
fn a_scene_that_is_edited_is_baked_again() {
    let folder = tempfile::tempdir().unwrap();
    let put = |fixture: &str| {
        let beside = folder.path().join("level.partial");
        std::fs::copy(format!("{}/{fixture}", crate::game::FIXTURES), &beside).unwrap();
        std::fs::rename(beside, folder.path().join("level.glb")).unwrap();
    };
    put("workshop.glb");
    let mut game = Game::with(folder.path(), NavbakePlugin::default());
    let world = game.fixture("level.glb", agents());
    assert!(game.nav(world).marker("Lookout").is_none());
    put("garden.glb");
    game.wait_for(|game| game.nav(world).marker("Lookout").is_some());
    game.tick();
    assert!(game.doors("Front").is_empty());
}

#[test]
fn a_door_keeps_its_name_and_state_when_a_namesake_is_gone_from_a_rebake() {
    let mut game = Game::new();
    let world = game.add(NavBake::new(options()));
    game.build_yard(world);
    let first = game.block(world, [1.0, 0.0, 1.0], [1.1, 2.0, 2.0]);
    game.entity_mut(first).insert((Name::new("Gate"), NavTag::Door));
    let second = game.build_gate(world);
    game.wait_for_bake(world);
    game.despawn(first);
    game.tick();
    game.edit::<NavBake>(world).rebake();
    game.wait_for_bake(world);
    assert_eq!(game.doors("Gate#2"), [second]);
    assert!(!game.is_yard_open(world));
}

#[test]
fn a_bake_with_no_level_under_it_says_so_once() {
    let mut game = Game::new();
    game.add((NavBake::new(options()), Name::new("Childless")));
    game.play(5);
    assert_eq!(warnings_about("Childless"), 0);
    game.play(10);
    assert_eq!(warnings_about("Childless"), 1);
}

/// All that a map has by its level's tags, with places to the centimetre.
fn tagged_things(map: &Map) -> Vec<String> {
    let mut things: Vec<_> = map.markers().map(|it| format!("{} at {:.2?}", it.name, it.position)).collect();
    things.extend(map.obstacles().map(|it| format!("{:?} {} at {:.2?}", it.kind, it.name, it.pose.position)));
    things.extend(map.areas().map(|it| format!("{} of {}, floor {}", it.name, it.area, it.is_floor)));
    things.extend(map.traversals().into_iter().map(|(_, it)| format!("{it:.2?}")));
    things.sort();
    things
}

#[test]
fn a_tagged_level_bakes_as_it_does_with_the_command() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime/tests/released/format_2");
    let by_command = Map::open(folder.join("yard.navmap")).unwrap();
    let mut game = Game::with(&folder, NavbakePlugin::default());
    let world = game.fixture("yard.gltf", agents());
    let nav = game.nav(world);
    assert_eq!(tagged_things(nav.runtime().unwrap().map()), tagged_things(&by_command));
    assert_eq!([2.5, 0.8].map(|z| nav.room_at(vec3(2.0, 1.0, z))), [Some("Hut"), Some("Nook")]);
}

#[test]
fn a_door_with_a_suffix_of_godots_is_named_as_the_command_names_it() {
    for name in ["Gate-door-col", "Gate-col-door.001", "Gate-DOOR-colonly_002"] {
        let mut game = Game::new();
        let world = game.add(NavBake::new(options()));
        game.build_yard(world);
        let gate = game.build_gate(world);
        game.entity_mut(gate).remove::<NavTag>().insert(Name::new(name));
        game.wait_for_bake(world);
        game.tick();
        assert_eq!(game.doors("Gate"), [gate], "{name}");
    }
}

#[test]
fn a_copy_of_a_prefab_names_its_door_and_opens_as_the_prefab_says() {
    let mut game = Game::new();
    let world = game.add(NavBake::new(options()));
    game.build_yard(world);
    let copy = game.add((Name::new("Gate-door"), Transform::from_xyz(6.0, 0.0, 6.0), ChildOf(world)));
    let extras = bevy::gltf::GltfExtras { value: r#"{"open_angle": "90"}"#.into() };
    let prefab = game.add((Name::new("Leaf-door"), extras, Transform::default(), ChildOf(copy)));
    let leaf = game.block(prefab, [-0.05, 0.0, 0.0], [0.05, 3.0, 2.0]);
    game.wait_for_bake(world);
    assert_eq!([game.doors("Gate"), game.doors("Leaf")], [vec![copy], vec![]]);
    game.edit::<NavDoor>(copy).open();
    game.play(1);
    let swung = vec3(7.0, 1.5, 6.0);
    assert!(game.position(leaf).distance(swung) < 0.01 && !game.is_air_free(world, swung));
}
