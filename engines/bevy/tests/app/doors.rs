use std::sync::OnceLock;

use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::assert_one_error;
use crate::yard::{EAST, WEST, agents, drone, guard, map_with, options};

const LAWN: Vec3 = Vec3::new(5.0, -0.15, 12.5);
const BEDROOM: Vec3 = Vec3::new(1.5, 2.7, 6.6);

fn gated_yard(game: &mut Game) -> Entity {
    static MAP: OnceLock<NavMap> = OnceLock::new();
    game.yard_on(MAP.get_or_init(|| map_with(options(), |game, root| _ = game.build_gate(root))).clone())
}

/// The house's map, as a file would give it, with the scene spawned apart from the world and later.
fn house(game: &mut Game) -> (Entity, Entity) {
    static MAP: OnceLock<NavMap> = OnceLock::new();
    let map = MAP.get_or_init(|| {
        let mut game = Game::new();
        let world = game.fixture("house.glb", agents());
        game.resource::<Assets<NavMap>>().get(&game.nav(world).map).unwrap().clone()
    });
    let map = game.resource_mut::<Assets<NavMap>>().add(map.clone());
    let world = game.add(NavWorld::new(map));
    game.tick();
    (world, spawn_house(game))
}

fn spawn_house(game: &mut Game) -> Entity {
    let scene = WorldAssetRoot(game.resource::<AssetServer>().load("house.glb#Scene0"));
    let level = game.add(scene);
    game.wait_for(|game| game.query::<&NavLeaf>().iter(game).len() > 0);
    level
}

#[test]
fn each_door_of_the_house_is_bound_to_its_node() {
    let mut game = Game::new();
    house(&mut game);
    let pairs = [
        ("Front", "Front"),
        ("MainBedroomDoor", "MainBedroomDoor-door.001"),
        ("GuestBedroomDoor", "GuestBedroomDoor-DOOR"),
        ("HallWindow", "HallWindow-window"),
    ];
    for (door, node) in pairs {
        assert_eq!(game.doors(door), [game.named(node)]);
    }
    assert_eq!(game.query::<(&NavDoor, &Name)>().iter(&game).len(), 14);
    assert_eq!(game.query::<&NavDoor>().iter(&game).len(), 14);
}

#[test]
fn agents_have_doors_opened_and_touch_no_leaf() {
    let mut game = Game::new();
    house(&mut game);
    game.listen::<NavDoorReached>();
    game.listen::<NavDoorChanged>();
    game.open_doors_when_reached();
    let walker = game.send(guard().with_may_open(NavAllowed::All), LAWN, BEDROOM);
    game.assert_arrives(walker, BEDROOM);
    let reached: Vec<_> =
        game.heard::<NavDoorReached>().iter().map(|it| (it.entity, it.door, it.name.clone())).collect();
    let [front, bedroom] =
        ["Front", "MainBedroomDoor"].map(|name| (walker, game.doors(name)[0], name.to_owned()));
    assert_eq!(reached, [front.clone(), bedroom.clone()]);
    let changed = game.heard::<NavDoorChanged>().iter().map(|it| (it.entity, it.state));
    assert!(changed.eq([front.1, bedroom.1].map(|door| (door, NavDoorState::Open))));

    let kitchen = Vec3::new(2.0, 1.2, 4.0);
    let flyer =
        game.send(drone().with_may_open(NavAllowed::only(["KitchenWindow"])), LAWN + Vec3::Y, kitchen);
    game.assert_arrives(flyer, kitchen);
    let window = game.named("KitchenWindow");
    assert!(game.position(window).distance(1.2 * Vec3::X) < 1e-4);
}

#[test]
fn a_leaf_swings_to_where_the_map_has_it_and_the_way_is_open_only_then() {
    let mut game = Game::new();
    let (world, _) = house(&mut game);
    let (front, knob) = (game.named("Front"), game.named("FrontKnob"));
    let is_open =
        |game: &Game| game.nav(world).is_reachable(&guard(), LAWN, Vec3::new(4.4, 0.0, 4.0)).unwrap();
    game.edit::<NavDoor>(front).open();
    game.tick();
    assert!(!is_open(&game));
    game.play(1);
    let in_leaf = game.read::<GlobalTransform>(knob).transform_point(Vec3::new(1.0, 1.0, 0.0));
    assert!(is_open(&game) && in_leaf.z < 7.0 && !game.is_air_free(world, in_leaf));
    game.edit::<NavDoor>(front).close();
    game.tick();
    assert!(!is_open(&game) && game.is_air_free(world, in_leaf));
}

#[test]
fn a_scene_that_is_spawned_anew_finds_its_doors_as_they_were() {
    let mut game = Game::new();
    let (_, level) = house(&mut game);
    let front = game.named("Front");
    game.edit::<NavDoor>(front).open();
    game.play(1);
    let open = *game.read::<Transform>(front);
    game.despawn(level);
    game.play(1);
    spawn_house(&mut game);
    game.play(1);
    let [front, kitchen] = ["Front", "KitchenDoor"].map(|name| game.doors(name)[0]);
    assert_eq!(
        [front, kitchen].map(|door| game.read::<NavDoor>(door).state()),
        [NavDoorState::Open, NavDoorState::Closed]
    );
    assert_eq!(*game.read::<Transform>(front), open);
}

#[test]
fn despawning_a_door_destroys_it() {
    let mut game = Game::new();
    let world = gated_yard(&mut game);
    let gate = game.build_gate(world);
    let agent = game.send(guard(), WEST, EAST);
    game.play_until(agent, NavState::CutOff);
    game.despawn(gate);
    game.assert_arrives(agent, EAST);

    let stand_in = game.doors("Gate")[0];
    assert_eq!(game.read::<NavDoor>(stand_in).state(), NavDoorState::Destroyed);
    game.entity_mut(stand_in).insert(Name::new("Ruin"));
    game.edit::<NavDoor>(stand_in).close();
    game.play(1);
    assert_one_error("NavDoor \"Ruin\"", "was destroyed");
}

#[test]
fn a_server_without_the_scene_works_its_doors_and_hears_of_one_that_is_slammed() {
    let mut game = Game::new();
    gated_yard(&mut game);
    game.listen::<NavDoorReached>();
    let agent = game.send(guard().with_may_open(NavAllowed::All), WEST, EAST);
    game.play_until(agent, NavState::AtDoor);
    game.play(1);
    let [NavDoorReached { door, .. }] = *game.heard::<NavDoorReached>() else {
        panic!("it was not told once")
    };
    game.edit::<NavDoor>(door).open();
    game.edit::<NavDoor>(door).close();
    game.play(1);
    assert_eq!(game.heard::<NavDoorReached>().len(), 2);
    game.edit::<NavDoor>(door).destroy();
    game.assert_arrives(agent, EAST);
}

#[test]
fn the_game_can_bind_a_door_itself_and_is_told_of_a_wrong_name() {
    let mut game = Game::new();
    let world = gated_yard(&mut game);
    let mut door = NavDoor::new("Gate");
    door.open();
    let own = game.add((door, Name::new("Portcullis")));
    game.add((NavDoor::new("Gaet"), Name::new("Wrong door")));
    game.add((NavProp::new("Gate"), Name::new("Wrong prop")));
    game.play(1);
    assert!(game.is_yard_open(world) && game.doors("Gate") == [own]);
    assert_one_error("NavDoor \"Wrong door\"", r#"no door or window named "Gaet""#);
    assert_one_error("NavProp \"Wrong prop\"", r#"no obstacle or area named "Gate""#);
}
