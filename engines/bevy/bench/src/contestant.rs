//! What is timed: a crowd, bare or in a Bevy app.

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

pub const TICK: Duration = Duration::from_micros(16_667);

pub trait Contestant {
    /// Moves the target, and does the rest of a frame. This is not timed.
    fn prepare(&mut self, target: Vec3);
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec3>;
}

/// All of a plugin's systems are in this schedule, so that it can be timed apart from Bevy's own.
#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Navigate;

pub struct Game {
    pub app: App,
    pub target: Entity,
    agents: Vec<Entity>,
}

impl Game {
    pub fn new() -> Self {
        let mut app = App::new();
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..AssetPlugin::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        let target = app.world_mut().spawn(Transform::default()).id();
        Self { app, target, agents: Vec::new() }
    }

    pub fn start<B: Bundle>(mut self, starts: Vec<Vec3>, agent: impl Fn() -> B) -> Self {
        for start in starts {
            self.agents.push(self.app.world_mut().spawn((agent(), Transform::from_translation(start))).id());
        }
        // No time passes in the first.
        self.app.update();
        self
    }
}

impl Contestant for Game {
    fn prepare(&mut self, target: Vec3) {
        self.app.world_mut().get_mut::<Transform>(self.target).expect("it has one").translation = target;
        self.app.update();
    }

    fn tick(&mut self) {
        self.app.world_mut().run_schedule(Navigate);
    }

    fn positions(&mut self) -> Vec<Vec3> {
        let transforms = self.agents.iter().filter_map(|&agent| self.app.world().get::<Transform>(agent));
        transforms.map(|transform| transform.translation).collect()
    }
}
