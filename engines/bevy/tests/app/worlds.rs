use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::{assert_one_error, warnings_about};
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
        let agent = game.send(guard().with_may_open(NavAllowed::All), WEST, EAST);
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

#[test]
fn what_names_no_world_stays_in_its_own_when_a_second_is_spawned() {
    let mut game = Game::new();
    let first = game.yard();
    let agent = game.send(guard(), WEST, WEST + 4.0 * Vec3::Z);
    let wall = game.add(plug());
    let lift = game.add((NavTraversal::new("lift", EAST - WEST), Transform::from_translation(WEST)));
    game.tick();
    let second = game.yard();
    game.assert_arrives(agent, WEST + 4.0 * Vec3::Z);
    assert_eq!([first, second].map(|world| game.bots(world)), [1, 0]);
    assert_eq!([first, second].map(|world| game.is_yard_open(world)), [false, true]);
    assert!(game.nav(first).is_reachable(&guard().with_may_use(NavAllowed::All), WEST, EAST).unwrap());

    // As when the next level has loaded, and the last one goes.
    for entity in [first, wall, lift] {
        game.despawn(entity);
    }
    game.entity_mut(agent).insert(NavTarget::Point(EAST));
    game.assert_arrives(agent, EAST);
    assert_eq!(game.bots(second), 1);
}

#[test]
fn a_world_that_is_scaled_or_mirrored_even_by_a_parent_is_one_warning() {
    let mut game = Game::new();
    let map = game.resource_mut::<Assets<NavMap>>().add(yard::map());
    let turned = Transform::from_rotation(Quat::from_rotation_y(1.0));
    for (name, scale, warnings) in [
        ("Only turned", Vec3::ONE, 0),
        ("Doubled", Vec3::splat(2.0), 1),
        ("Flipped", vec3(1.0, 1.0, -1.0), 1),
    ] {
        let parent = game.add(turned.with_scale(scale));
        game.add((NavWorld::new(map.clone()), Name::new(name), turned, ChildOf(parent)));
        game.play(1);
        assert_eq!(warnings_about(name), warnings, "{name}");
    }
}

#[test]
fn a_scale_is_no_warning_while_it_is_the_one_that_was_baked() {
    let mut game = Game::new();
    let mirrored = Transform::from_scale(vec3(-1.0, 1.0, 1.0));
    let world = game.add((NavBake::new(yard::agents()), Name::new("Resized"), mirrored));
    game.build_yard(world);
    game.wait_for_bake(world);
    game.play(1);
    let warnings = || warnings_about(&format!("\"Resized\" ({world}) is scaled"));
    assert_eq!(warnings(), 0);
    game.edit::<Transform>(world).scale *= 0.5;
    game.play(1);
    assert_eq!(warnings(), 1);
}
