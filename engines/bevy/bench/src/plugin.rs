//! The same crowd as entities that move themselves.

use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_navbake::prelude::*;
use bevy_transform::components::Transform;

use crate::level::{Level, SPEED};
use crate::{Contestant, Navigate, server};

pub struct Plugin {
    app: App,
    target: Entity,
}

impl Plugin {
    pub fn new(level: &Level, kind: &str) -> Self {
        let mut app = server();
        app.add_plugins(NavbakePlugin::in_schedule(Navigate));
        let world = app.world_mut();
        let map = world.resource_mut::<Assets<NavMap>>().add(level.map.clone());
        world.spawn(NavWorld::new(map));
        let target = world.spawn(Transform::default()).id();
        for start in level.starts(kind) {
            let agent = NavAgent::new(kind).with_speed(SPEED);
            world.spawn((agent, NavTarget::Entity(target), Transform::from_translation(start)));
        }
        // No time passes in the first.
        app.update();
        Self { app, target }
    }
}

impl Contestant for Plugin {
    fn prepare(&mut self, target: Vec3) {
        self.app.world_mut().get_mut::<Transform>(self.target).expect("it has one").translation = target;
        self.app.update();
    }

    fn tick(&mut self) {
        self.app.world_mut().run_schedule(Navigate);
    }

    fn positions(&mut self) -> Vec<Vec3> {
        let mut agents = self.app.world_mut().query_filtered::<&Transform, With<NavAgent>>();
        agents.iter(self.app.world()).map(|transform| transform.translation).collect()
    }
}
