use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::assert_one_error;
use crate::yard::{self, EAST, WEST, guard, map_with, options, plug};

#[test]
fn two_matches_on_one_map_share_neither_obstacles_nor_doors_nor_crowds() {
    let mut game = Game::new();
    let gated = map_with(options(), |game, root| _ = game.build_gate(root));
    let map = game.resource_mut::<Assets<NavMap>>().add(gated);
    let worlds = [(); 3].map(|()| game.add(NavWorld::new(map.clone())));
    game.build_yard(worlds[0]);
    game.open_doors_when_reached();
    game.add((plug(), InNavWorld(worlds[1]), Name::new("Foreign")));
    let squad = game.add((Transform::default(), InNavWorld(worlds[1])));
    let agents = [worlds[0], squad].map(|parent| {
        let agent = game.send(guard().opening(Allowed::All), WEST, EAST);
        game.entity_mut(agent).insert(ChildOf(parent)).id()
    });
    game.assert_arrives(agents[0], EAST);
    game.play_until(agents[1], NavState::CutOff);
    assert!(game.position(agents[1]).x < 6.0);
    assert_eq!(worlds.map(|world| game.is_yard_open(world)), [true, false, false]);
    assert_eq!(worlds.map(|world| game.bots(world)), [1, 1, 0]);

    game.entity_mut(agents[1]).insert(InNavWorld(worlds[2]));
    game.assert_arrives(agents[1], EAST);
    assert_eq!(worlds.map(|world| game.bots(world)), [1, 0, 1]);
    game.despawn(worlds[2]);
    game.play_until(agents[1], NavState::Inactive);

    // Each has gone in and out of the obstacle of a world that was not its own.
    let crossings = game.take_crossings();
    assert!(crossings.len() == 4 && crossings.iter().all(|it| it.contains("Foreign")), "{crossings:?}");
}

#[test]
fn what_names_no_world_among_several_is_one_error() {
    let mut game = Game::new();
    let worlds = [game.yard(), game.yard()];
    let agent = game.send(guard(), WEST, EAST);
    game.entity_mut(agent).insert(Name::new("Stray"));
    game.add((plug(), Name::new("Stray")));
    game.play(1);
    assert_one_error("NavAgent \"Stray\"", "InNavWorld");
    assert_one_error("NavObstacle \"Stray\"", "InNavWorld");
    assert!(game.state(agent) == NavState::Inactive && worlds.iter().all(|&world| game.is_yard_open(world)));
}

#[test]
fn a_map_stands_where_its_entity_does_and_carries_its_children_along() {
    let mut game = Game::new();
    let ship = Transform::from_xyz(500.0, 20.0, -300.0).with_rotation(Quat::from_rotation_y(2.0));
    let map = game.resource_mut::<Assets<NavMap>>().add(yard::map());
    let world = game.add((NavWorld::new(map), ship));
    game.build_yard(world);
    let agent = game.send(guard(), ship * WEST, ship * EAST);
    game.assert_arrives(agent, ship * EAST);
    let path = game.nav(world).path(&guard(), ship * EAST, ship * WEST).unwrap();
    assert!(path.length > 11.0 && path.points.last().unwrap().distance(ship * WEST) < 0.05);
    game.despawn(agent);

    // The referee knows no moving walls, so this one is judged in the ship's own space.
    let post = game.add((Transform::from_translation(EAST), ChildOf(world)));
    let sailor =
        game.add((guard(), Transform::from_translation(WEST), NavTarget::Entity(post), ChildOf(world)));
    for _ in 0..160 {
        let mut ship = game.edit::<Transform>(world);
        ship.translation.x += 0.5;
        ship.rotate_y(0.01);
        game.tick();
        let on_deck = game.read::<Transform>(sailor).translation;
        assert!((on_deck.x - 6.0).abs() > 0.3 || on_deck.z > 6.0);
    }
    game.take_crossings();
    assert!(game.read::<Transform>(sailor).translation.distance(EAST) < 0.5);
}
