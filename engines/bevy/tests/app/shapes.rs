use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::log::assert_one_error;
use crate::yard::{self, EAST, GAP, PLUG, WEST, guard, map_with, options, plug};

const AIR: Vec3 = Vec3::new(3.0, 1.5, 3.0);

#[test]
fn an_obstacle_counts_in_the_tick_that_it_is_spawned_and_follows_its_parent() {
    let mut game = Game::new();
    let world = game.yard();
    let truck =
        game.add(Transform::from_translation(GAP - Vec3::X).with_rotation(Quat::from_rotation_y(FRAC_PI_2)));
    let load =
        (NavObstacle(NavShape::Cuboid(Vec3::ONE)), Transform::from_xyz(0.0, 0.0, 1.0).with_scale(PLUG.zyx()));
    game.add((load, ChildOf(truck)));
    game.tick();
    assert!(!game.is_yard_open(world));
    let agent = game.send(guard(), WEST, EAST);
    game.play_until(agent, NavState::CutOff);
    game.edit::<Transform>(truck).translation = Vec3::new(0.0, 1.5, 6.0);
    game.assert_arrives(agent, EAST);
    assert!(!game.is_air_free(world, Vec3::new(1.0, 1.5, 6.0)));
}

#[test]
fn each_shape_is_scaled_with_its_entity() {
    let mut game = Game::new();
    let world = game.yard();
    let mesh = game.resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(0.6));
    let capsule = NavShape::Capsule { radius: 0.3, length: 0.2 };
    for shape in [NavShape::Cuboid(Vec3::splat(0.6)), NavShape::Sphere(0.3), capsule, NavShape::Mesh(mesh)] {
        let entity = game.add((NavObstacle(shape.clone()), Transform::from_translation(AIR)));
        game.tick();
        assert!(!game.is_air_free(world, AIR) && game.is_air_free(world, AIR + Vec3::X), "{shape:?}");
        game.edit::<Transform>(entity).scale = Vec3::new(-3.0, 3.0, 3.0);
        game.tick();
        assert!(
            !game.is_air_free(world, AIR + Vec3::X) && game.is_air_free(world, AIR + 1.6 * Vec3::X),
            "{shape:?}"
        );
        game.despawn(entity);
    }
}

#[test]
fn a_sheared_box_keeps_its_far_corners() {
    let mut game = Game::new();
    let world = game.yard();
    let stretcher = game.add(Transform::from_translation(AIR).with_scale(Vec3::new(3.0, 1.0, 1.0)));
    let turned = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_4));
    game.add((NavObstacle(NavShape::Cuboid(Vec3::ONE)), turned, ChildOf(stretcher)));
    game.tick();
    assert!([-2.0, 0.0, 2.0].iter().all(|&x| !game.is_air_free(world, AIR + x * Vec3::X)));
    assert!(game.is_air_free(world, AIR + Vec3::new(2.0, 0.0, 0.8)));
}

#[test]
fn a_mesh_counts_once_it_has_loaded_and_again_when_it_changes() {
    let mut game = Game::new();
    let world = game.yard();
    let mesh = game.resource::<Assets<Mesh>>().reserve_handle();
    game.add((NavObstacle(NavShape::Mesh(mesh.clone())), Transform::from_translation(GAP)));
    game.tick();
    assert!(game.is_yard_open(world));
    for (size, is_open) in [(PLUG, false), (Vec3::splat(0.1), true)] {
        game.resource_mut::<Assets<Mesh>>().insert(&mesh, Cuboid::from_size(size).into()).unwrap();
        game.play(1);
        assert_eq!(game.is_yard_open(world), is_open);
    }
}

#[test]
fn a_hole_lets_agents_through_a_wall() {
    let mut game = Game::new();
    let world = game.yard();
    game.add(plug());
    let hole =
        game.add((NavHole(NavShape::Cuboid(Vec3::new(1.0, 2.4, 1.4))), Transform::from_xyz(6.0, 1.2, 3.0)));
    let agent = game.send(guard(), WEST, EAST);
    game.assert_arrives(agent, EAST);
    game.entity_mut(hole).remove::<NavHole>();
    game.tick();
    assert!(!game.is_yard_open(world));
}

#[test]
fn an_agent_keeps_out_of_an_area_wherever_that_is_moved() {
    let mut game = Game::new();
    let world = game.yard();
    let fire = game.add((NavArea::new("Fire", NavShape::Sphere(1.0)), Transform::from_translation(EAST)));
    game.tick();
    let (middle, goal) = (Vec3::new(2.0, 0.0, 4.0), Vec3::new(2.0, 0.0, 6.0));
    let length = |game: &Game, agent: NavAgent| game.nav(world).path(&agent, WEST, goal).unwrap().length;
    assert!(length(&game, guard().with_avoid("Fire")) < 4.05);
    game.edit::<Transform>(fire).translation = middle;
    game.tick();
    assert!(length(&game, guard()) < 4.05 && length(&game, guard().with_cost("Fire", 10.0)) > 4.3);
    let agent = game.send(guard().with_avoid("Fire"), WEST, goal);
    assert!(game.assert_arrives(agent, goal).iter().all(|point| point.distance(middle) > 0.95));
}

#[test]
fn what_is_despawned_leaves_nothing_behind() {
    let mut game = Game::new();
    let world = game.yard();
    let before = game.solid_volume(world);
    let ball = NavShape::Sphere(0.8);
    let all = (
        NavObstacle(ball.clone()),
        NavHole(ball.clone()),
        NavArea::new("Mud", ball),
        NavTraversal::new("zip", Vec3::X),
    );
    for _ in 0..3 {
        let entity = game.add((all.clone(), Transform::from_xyz(6.0, 1.0, 3.0)));
        game.tick();
        game.edit::<Transform>(entity).translation.z += 1.0;
        game.tick();
        game.edit::<NavArea>(entity).name = "Tar".into();
        game.tick();
        let raw = game.nav(world).runtime().unwrap();
        assert!(raw.areas().iter().map(|shape| shape.area).eq(["Tar"]) && raw.traversals().len() == 1);
        assert_ne!(game.solid_volume(world), before);
        game.despawn(entity);
        game.tick();
        let raw = game.nav(world).runtime().unwrap();
        assert!(raw.areas().is_empty() && raw.traversals().len() == 0);
        assert_eq!(game.solid_volume(world), before);
    }
}

#[test]
fn a_bad_shape_is_one_error_and_holds_up_no_other() {
    let mut game = Game::new();
    let world = game.yard();
    let ball = NavObstacle(NavShape::Sphere(1.0));
    game.add((Name::new("Negative"), NavObstacle(NavShape::Sphere(-1.0))));
    game.add((Name::new("Nameless"), NavArea::new("", NavShape::Sphere(1.0))));
    game.add((Name::new("Cheap"), NavTraversal::new("zip", Vec3::X).with_cost(-1.0)));
    let lost = game.add((Name::new("Lost ball"), ball, Transform::from_translation(Vec3::NAN)));
    game.add(plug());
    game.tick();
    assert!(!game.is_yard_open(world));
    game.play(1);
    assert_one_error("NavObstacle \"Negative\"", "sizes must be finite and not negative");
    assert_one_error("NavArea \"Nameless\"", "an area needs a name");
    assert_one_error("NavTraversal \"Cheap\"", "its cost from 0");
    assert_one_error("NavObstacle \"Lost ball\"", "its transform is not finite");
    game.edit::<Transform>(lost).translation = AIR;
    game.tick();
    assert!(!game.is_air_free(world, AIR));
}

#[test]
fn a_budget_spreads_a_change_over_ticks_whatever_happens_meanwhile() {
    let mut game = Game::new();
    let world = game.yard();
    let before = game.solid_volume(world);
    game.edit::<NavBudget>(world).change_blocks = Some(1);
    let wall = game.add(plug());
    game.tick();
    assert!(game.is_yard_open(world));
    game.play(3);
    assert!(!game.is_yard_open(world));
    game.despawn(wall);

    // One is despawned before it is done, and the map is reloaded before another is.
    let short_lived = game.add((NavObstacle(NavShape::Sphere(1.0)), Transform::from_translation(AIR)));
    game.tick();
    game.despawn(short_lived);
    game.play(5);
    assert_eq!(game.solid_volume(world), before);
    let wall = game.add(plug());
    game.tick();
    game.reload(world, &yard::map());
    game.play(3);
    assert!(!game.is_yard_open(world));
    game.despawn(wall);
    game.play(3);
    assert_eq!(game.solid_volume(world), before);
}

#[test]
fn baked_props_of_one_name_follow_their_own_nodes() {
    let build = |game: &mut Game, root| {
        [1.0, 3.0].map(|x| {
            let node = game.block(root, [x, 0.0, 4.0], [x + 1.0, 1.0, 5.0]);
            game.entity_mut(node).insert(Name::new("Crate-obstacle")).id()
        })
    };
    let mut game = Game::new();
    let world = game.yard_on(map_with(options(), |game, root| _ = build(game, root)));
    let unchanged = game.nav(world).runtime().unwrap().state_hash();
    let crates = build(&mut game, world);
    game.play(1);
    assert_eq!(crates.map(|node| game.read::<NavProp>(node).name()), ["Crate", "Crate#2"]);
    assert_eq!(game.nav(world).runtime().unwrap().state_hash(), unchanged);

    let places = crates.map(|node| game.position(node));
    game.edit::<Transform>(crates[1]).translation = AIR;
    game.tick();
    assert!(
        !game.is_air_free(world, places[0])
            && game.is_air_free(world, places[1])
            && !game.is_air_free(world, AIR)
    );
    crates.into_iter().for_each(|node| _ = game.despawn(node));
    game.tick();
    assert!(places.iter().chain([&AIR]).all(|&place| game.is_air_free(world, place)));

    // The level is spawned anew.
    build(&mut game, world);
    game.play(1);
    assert!(places.iter().all(|&place| !game.is_air_free(world, place)));
}
