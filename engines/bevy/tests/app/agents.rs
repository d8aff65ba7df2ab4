use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_navbake::navbake_runtime::{self, BotOptions, Crowd};
use bevy_navbake::prelude::*;

use crate::game::{FIXTURES, Game, TICKS_A_SECOND};
use crate::log::{assert_one_error, warnings_about};
use crate::yard::{self, EAST, WEST, drone, guard, plug};

#[test]
fn the_referee_sees_an_agent_go_through_a_wall() {
    let mut game = Game::new();
    game.yard();
    let ghost = game.send(guard().with_motion(NavMotion::Unsteered), WEST, WEST);
    game.tick();
    game.edit::<Transform>(ghost).translation = EAST;
    game.tick();
    assert_eq!(game.take_crossings().len(), 1);
}

#[test]
fn a_walker_and_a_flyer_go_round_a_wall_and_tell_once_that_they_have_arrived() {
    let mut game = Game::new();
    game.yard();
    game.listen::<NavArrived>();
    let walker = game.send(guard(), WEST, EAST);
    let flyer = game.send(drone(), WEST + 2.5 * Vec3::Y, EAST + 2.5 * Vec3::Y);
    let track = game.assert_arrives(walker, EAST);
    assert!(track.iter().all(|point| point.y.abs() < 0.05));
    game.assert_arrives(flyer, EAST + 2.5 * Vec3::Y);
    game.play(1);
    let heard: Vec<_> = game.heard::<NavArrived>().iter().map(|arrived| arrived.entity).collect();
    assert!(heard.len() == 2 && heard.contains(&walker) && heard.contains(&flyer));
}

#[test]
fn a_patrol_hears_of_each_point_even_if_it_stands_there_already() {
    let mut game = Game::new();
    game.yard();
    game.listen::<NavArrived>();
    let mut points = vec![WEST + Vec3::Z, WEST + 0.01 * Vec3::X];
    game.add_observer(move |arrived: On<NavArrived>, mut targets: Query<&mut NavTarget>| {
        if let Some(point) = points.pop() {
            *targets.get_mut(arrived.entity).unwrap() = NavTarget::Point(point);
        }
    });
    game.send(guard(), WEST, WEST);
    game.play(3);
    assert_eq!(game.heard::<NavArrived>().len(), 3);
}

#[test]
fn it_follows_an_entity_under_a_moving_parent_and_stands_once_that_is_despawned() {
    let mut game = Game::new();
    game.yard();
    let cart = game.add(Transform::from_xyz(2.0, 0.0, 4.0));
    let rider = game.add((Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(cart)));
    let agent = game.add((guard(), Transform::from_translation(WEST), NavTarget::Entity(rider)));
    game.assert_arrives(agent, Vec3::new(3.0, 0.0, 4.0));
    game.edit::<Transform>(cart).translation.x = 9.0;
    game.assert_arrives(agent, Vec3::new(10.0, 0.0, 4.0));
    game.despawn(cart);
    game.play_until(agent, NavState::Idle);
}

#[test]
fn under_a_turned_and_scaled_parent_it_goes_the_same_way_and_faces_it() {
    let tracks = [
        Transform::IDENTITY,
        Transform::from_xyz(3.0, 1.0, -7.0)
            .with_rotation(Quat::from_rotation_y(1.0))
            .with_scale(Vec3::splat(2.0)),
    ]
    .map(|squad| {
        let mut game = Game::new();
        game.yard();
        let start = squad.compute_affine().inverse().transform_point3(WEST + Vec3::Y);
        let parent = game.add(squad);
        let agent = game.send(guard().with_origin_height(1.0), start, EAST);
        game.entity_mut(agent).insert(ChildOf(parent));
        game.play(1);
        let heading = game.read::<NavSteering>(agent).velocity.normalize();
        assert!(game.read::<GlobalTransform>(agent).forward().dot(heading) > 0.99);
        game.assert_arrives(agent, EAST + Vec3::Y)
    });
    assert!(tracks[0].iter().zip(&tracks[1]).all(|(a, b)| a.distance(*b) < 0.02));
}

#[test]
fn it_keeps_the_rotation_that_it_was_spawned_with_until_it_sets_off_and_then_turns_at_its_rate() {
    let mut game = Game::new();
    game.yard();
    let mut slow = guard();
    slow.turn_rate = 180.0;
    let agent =
        game.add((slow, Transform::from_translation(WEST).with_rotation(Quat::from_rotation_y(FRAC_PI_2))));
    game.play(1);
    let mut before = game.read::<Transform>(agent).rotation;
    assert_eq!(before, Quat::from_rotation_y(FRAC_PI_2));
    game.entity_mut(agent).insert(NavTarget::Point(WEST + 5.0 * Vec3::Z));
    for _ in 0..TICKS_A_SECOND {
        game.tick();
        let now = game.read::<Transform>(agent).rotation;
        assert!(now.angle_between(before).to_degrees() < 10.0);
        before = now;
    }
    assert!((before * Vec3::NEG_Z).z > 0.99);
}

#[test]
fn a_body_that_the_game_moves_is_only_given_a_velocity() {
    let mut game = Game::with(Path::new(FIXTURES), NavbakePlugin::in_schedule(FixedUpdate));
    game.yard();
    let agent = game.send(guard().with_motion(NavMotion::Physics), WEST, EAST);
    game.play(1);
    assert_eq!(game.position(agent), WEST);
    assert!(game.read::<NavSteering>(agent).velocity.length() > 1.0);

    let physics = |mut bodies: Query<(&NavSteering, &mut NavBodyVelocity, &mut Transform)>,
                   time: Res<Time>| {
        for (steering, mut velocity, mut transform) in &mut bodies {
            velocity.0 = velocity.0.move_towards(steering.velocity, 12.0 * time.delta_secs());
            transform.translation += velocity.0 * time.delta_secs();
        }
    };
    game.0.add_systems(FixedUpdate, physics.after(NavbakeSystems::Output));
    game.entity_mut(agent).insert(NavBodyVelocity::default());
    game.assert_arrives(agent, EAST);
}

#[test]
fn a_body_need_not_tell_its_velocity() {
    let mut game = Game::new();
    game.yard();
    let physics = |mut bodies: Query<(&NavSteering, &mut Transform)>, time: Res<Time>| {
        for (steering, mut transform) in &mut bodies {
            transform.translation += steering.velocity * time.delta_secs();
        }
    };
    game.0.add_systems(Update, physics.after(NavbakeSystems::Output));
    let agent = game.send(drone().with_motion(NavMotion::Physics), WEST + Vec3::Y, EAST + Vec3::Y);
    game.assert_arrives(agent, EAST + Vec3::Y);
}

#[test]
fn others_avoid_a_player_and_do_not_move_it() {
    let mut game = Game::new();
    game.yard();
    let middle = WEST + 2.0 * Vec3::Z;
    let player = game.send(guard().with_motion(NavMotion::Unsteered), middle, EAST);
    let agent = game.send(guard(), WEST, WEST + 4.0 * Vec3::Z);
    let track = game.assert_arrives(agent, WEST + 4.0 * Vec3::Z);
    assert!(track.iter().all(|point| point.distance(middle) > 0.45));
    assert_eq!(game.position(player), middle);
}

#[test]
fn writing_its_transform_teleports_it() {
    let mut game = Game::new();
    game.yard();
    let agent = game.send(guard(), WEST, WEST);
    game.assert_arrives(agent, WEST);
    game.edit::<Transform>(agent).translation = WEST + 4.0 * Vec3::Z;
    let track = game.assert_arrives(agent, WEST);
    assert!(track[0].z > 5.5 && track.len() > 20);
}

#[test]
fn it_tells_that_it_is_cut_off_and_goes_on_when_a_way_opens() {
    let mut game = Game::new();
    game.yard();
    game.listen::<NavCutOff>();
    let plug = game.add(plug());
    let agent = game.send(guard(), WEST, EAST);
    game.play_until(agent, NavState::CutOff);
    assert_eq!(game.heard::<NavCutOff>().len(), 1);
    game.despawn(plug);
    game.assert_arrives(agent, EAST);
}

#[test]
fn an_agent_that_is_despawned_disabled_or_no_longer_one_leaves_no_bot() {
    let mut game = Game::new();
    let world = game.yard();
    let agents = [0.0, 1.0, 2.0, 3.0].map(|z| game.send(guard(), WEST + z * Vec3::Z, EAST));
    game.tick();
    assert_eq!(game.bots(world), 4);
    game.despawn(agents[0]);
    game.entity_mut(agents[1]).insert(Disabled);
    game.entity_mut(agents[2]).remove::<NavAgent>();
    // As many come as go, so that no count could tell.
    let newcomers = [0.0, 1.0, 2.0].map(|z| game.send(guard(), EAST + z * Vec3::Z, EAST));
    game.tick();
    assert_eq!(game.bots(world), 4);
    for agent in newcomers.into_iter().chain([agents[3]]) {
        game.despawn(agent);
    }
    game.tick();
    assert_eq!(game.bots(world), 0);
    game.entity_mut(agents[1]).remove::<Disabled>();
    game.assert_arrives(agents[1], EAST);
}

#[test]
fn a_bad_agent_is_one_error_and_works_once_it_is_mended() {
    let mut game = Game::new();
    let world = game.yard();
    let cases = [
        ("Misspelt", NavAgent::new("gaurd"), WEST, EAST, r#"no agent named "gaurd"; it was baked for"#),
        ("Backwards", guard().with_max_speed(-1.0), WEST, EAST, "the speed must be"),
        ("Nowhere", guard(), Vec3::NAN, EAST, "the position must be"),
        ("Aimless", guard(), WEST, Vec3::INFINITY, "the target must be"),
        ("Free", guard().with_cost("Mud", 0.0), WEST, EAST, "Mud"),
        (
            "Locked",
            guard().with_may_open(NavAllowed::only(["Back"])),
            WEST,
            EAST,
            r#"no door or window named "Back""#,
        ),
    ];
    for (name, agent, from, to, cause) in cases {
        let agent = game.send(agent, from, to);
        game.entity_mut(agent).insert(Name::new(name));
        game.play(1);
        assert_one_error(&format!("NavAgent \"{name}\""), cause);
        assert_eq!((game.state(agent), game.bots(world)), (NavState::Inactive, 0));
    }
    let agent = game.named("Misspelt");
    game.edit::<NavAgent>(agent).agent_type = "guard".into();
    game.assert_arrives(agent, EAST);
}

#[test]
fn settings_change_in_play_and_nothing_moves_while_time_is_paused() {
    let mut game = Game::new();
    game.yard();
    let agent = game.send(guard(), WEST, EAST);
    game.play(1);
    game.edit::<NavAgent>(agent).max_speed = 0.5;
    game.play(1);
    assert!((game.read::<NavSteering>(agent).velocity.length() - 0.5).abs() < 0.1);
    game.resource_mut::<Time<Virtual>>().pause();
    let before = game.position(agent);
    game.play(1);
    assert_eq!(game.position(agent), before);
}

#[test]
fn the_search_budget_spreads_paths_over_ticks() {
    let ticks = [None, Some(1)].map(|search_nodes| {
        let mut game = Game::new();
        let world = game.yard();
        game.edit::<NavBudget>(world).search_nodes = search_nodes;
        let agent = game.send(drone(), WEST + Vec3::Y, EAST + Vec3::Y);
        game.play_until(agent, NavState::Moving).len()
    });
    assert!(ticks[0] <= 3 && ticks[1] > 2 * ticks[0], "{ticks:?}");
}

#[test]
fn a_crowd_on_the_task_pool_moves_just_as_the_bare_one_does() {
    let mut game = Game::new();
    game.yard();
    let map = yard::map();
    let world = navbake_runtime::World::new(map.map());
    let mut crowd = Crowd::new();
    let mut options = BotOptions::new(map.map().agent("drone").unwrap()).speed(3.0);
    options.pilot.close_in = true;
    let target = EAST + Vec3::Y;
    let agents: Vec<_> = (0..400)
        .map(|number| {
            let start = 0.7
                + 0.6
                    * UVec3::new(number % 8, number / 8 % 4, number / 32).as_vec3()
                    * Vec3::new(1.0, 0.9, 0.9);
            let bot = crowd.add(&world, options.clone(), start.into()).unwrap();
            crowd.set_target(bot, target.to_array()).unwrap();
            game.send(drone(), start, target)
        })
        .collect();
    for _ in 0..TICKS_A_SECOND {
        game.tick();
        crowd.tick(&world, 1.0 / TICKS_A_SECOND as f32);
    }
    assert!(crowd.bots().filter(|bot| bot.velocity != [0.0; 3]).count() > 200);
    for (bot, agent) in crowd.bots().zip(agents) {
        assert_eq!(game.position(agent), Vec3::from(bot.position));
    }
}

#[test]
fn a_name_that_means_nothing_is_one_warning_for_all_agents_and_queries() {
    let mut game = Game::new();
    let world = game.yard();
    let wary = guard().with_cost("Swamp", 2.0).with_avoid("Swmap");
    let wary = wary.with_may_use(NavAllowed::only(["drop", "laddre"]));
    let agents = [0.0, 1.0].map(|z| game.send(wary.clone(), WEST + z * Vec3::Z, EAST + z * Vec3::Z));
    game.tick();
    game.add((NavArea::new("Swamp", NavShape::Sphere(1.0)), Transform::from_xyz(10.0, 0.0, 6.0)));
    assert!(game.nav(world).is_reachable(&wary.with_avoid("Quicksnad"), WEST, EAST).unwrap());
    game.assert_arrives(agents[0], EAST);
    let names = ["Swamp", "Swmap", "drop", "laddre", "Quicksnad"];
    assert_eq!(names.map(|name| warnings_about(&format!("{name:?} so far"))), [0, 1, 0, 1, 1]);
}

#[test]
fn a_chaser_waits_under_a_player_in_the_air_and_arrives_only_when_that_lands() {
    let mut game = Game::new();
    game.yard();
    game.listen::<NavArrived>();
    let player = game.add(Transform::from_translation(EAST + 3.5 * Vec3::Y));
    let chaser = game.add((guard(), Transform::from_translation(WEST), NavTarget::Entity(player)));
    game.play(10);
    assert!(game.position(chaser).distance(EAST) < 0.5, "it is at {}", game.position(chaser));
    assert_eq!((game.state(chaser), game.heard::<NavArrived>().len()), (NavState::CutOff, 0));
    game.edit::<Transform>(player).translation = EAST;
    game.assert_arrives(chaser, EAST);
    assert_eq!(game.heard::<NavArrived>().len(), 1);
}
