//! The same crowd as entities that move themselves.

use bevy_asset::Assets;
use bevy_navbake::prelude::*;

use crate::contestant::{Game, Navigate};
use crate::level::{Level, SPEED};

pub fn game(level: &Level, kind: &str) -> Game {
    let mut game = Game::new();
    game.app.add_plugins(NavbakePlugin::in_schedule(Navigate));
    let world = game.app.world_mut();
    let map = world.resource_mut::<Assets<NavMap>>().add(level.map.clone());
    world.spawn(NavWorld::new(map));
    let target = NavTarget::Entity(game.target);
    game.start(level.starts(kind), || (NavAgent::new(kind).with_max_speed(SPEED), target))
}
