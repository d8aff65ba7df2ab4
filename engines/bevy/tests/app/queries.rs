use bevy::prelude::*;
use bevy_navbake::navbake_runtime::Status;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::yard::{EAST, WEST, drone, guard, plug};

#[test]
fn queries_answer_in_global_space() {
    let mut game = Game::new();
    let world = game.yard();
    let shift = Vec3::new(100.0, 10.0, 0.0);
    game.edit::<Transform>(world).translation = shift;
    game.tick();
    let (nav, west, east) = (game.nav(world), WEST + shift, EAST + shift);

    // Round the end of the wall is twice the way to (6, 0, 6), and a little.
    let path = nav.path(&guard(), west, east).unwrap();
    assert!((11.3..12.3).contains(&path.length) && path.points.iter().any(|point| point.z > 6.2));
    assert!(!nav.line_of_sight(&guard(), west, east).unwrap());
    assert!(nav.line_of_sight(&guard(), west, west + Vec3::Z).unwrap());
    let hit = nav.ray_cast(west + Vec3::Y, east + Vec3::Y).unwrap().unwrap();
    assert!((105.7..=105.91).contains(&hit.x));
    let stop = nav.slide(&guard(), west, east).unwrap().unwrap();
    assert!((105.3..=105.66).contains(&stop.x));
    let by_wall = Vec3::new(105.85, 11.0, 2.0);
    assert!(!nav.is_free(&drone(), by_wall).unwrap());
    assert!((105.4..=105.71).contains(&nav.nearest_free(&drone(), by_wall, 1.0).unwrap().unwrap().x));
    let stroll = nav.random_point(&guard(), west, 1.5, 7).unwrap().unwrap();
    assert!(stroll != west && stroll.distance(west) <= 1.5);
}

#[test]
fn a_query_that_fails_says_why() {
    let mut game = Game::new();
    let world = game.yard();
    game.add(plug());
    game.tick();
    let nav = game.nav(world);
    assert!(matches!(nav.path(&guard(), WEST, EAST), Err(NavError::NoPath(Status::Unreachable))));
    assert!(matches!(nav.path(&guard(), WEST, Vec3::NAN), Err(NavError::NoPath(Status::OutOfBounds))));
    assert!(matches!(nav.is_free(&NavAgent::new("cat"), WEST), Err(NavError::UnknownAgentType { .. })));
}
