//! The runtime's crowd with no engine: it is given the target, and ticked.

use bevy_math::Vec3;
use bevy_navbake::NavAgent;
use bevy_navbake::navbake_runtime::{BotId, BotOptions, Crowd, World};

use crate::contestant::{Contestant, TICK};
use crate::level::{Level, SPEED};

pub struct Bare {
    world: World,
    crowd: Crowd,
    bots: Vec<BotId>,
    target: Vec3,
}

impl Bare {
    pub fn new(level: &Level, kind: &str) -> Self {
        let world = World::new(&level.map);
        let mut options = BotOptions::new(level.map.agent(kind).expect("the kind is baked")).speed(SPEED);
        // The plugin's defaults, so that both crowds do the same work.
        let defaults = NavAgent::default();
        options.acceleration = defaults.acceleration;
        options.pilot.arrive_distance = defaults.arrive_distance;
        options.pilot.close_in = defaults.close_in;
        let mut crowd = Crowd::new();
        let add = |start: Vec3| crowd.add(&world, options.clone(), start.into()).expect("the bot is valid");
        let bots = level.starts(kind).into_iter().map(add).collect();
        Self { world, crowd, bots, target: Vec3::ZERO }
    }
}

impl Contestant for Bare {
    fn prepare(&mut self, target: Vec3) {
        self.target = target;
    }

    fn tick(&mut self) {
        for &bot in &self.bots {
            self.crowd.set_target(bot, self.target.to_array()).expect("the bot is there");
        }
        self.crowd.tick(&self.world, TICK.as_secs_f32());
    }

    fn positions(&mut self) -> Vec<Vec3> {
        self.crowd.bots().map(|bot| bot.position.into()).collect()
    }
}
