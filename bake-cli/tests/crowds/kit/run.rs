//! A crowd that moves its own bots, and what is seen of it from outside.

use std::collections::HashMap;

use glam::Vec3;
use navbake_runtime::{Bot, BotId, BotOptions, Crowd, Motion, PilotState, World};

use super::Stage;

pub const TICK: f32 = 0.05;

pub struct Run {
    pub world: World,
    pub crowd: Crowd,
    pub tick: f32,
    pub seconds: f32,
    /// The least distance between two bots so far, as a share of the sum of their radii.
    pub nearest: f32,
    /// How often a bot has swerved one way in one tick and the other way in the next.
    pub swerves: u32,
    /// The sum of the ticks in which each bot moved.
    pub moves: u32,
    /// Each bot's velocity in the last two ticks.
    velocities: HashMap<BotId, [Vec3; 2]>,
}

impl Run {
    pub fn new(stage: &Stage) -> Self {
        Self {
            world: stage.world(),
            crowd: Crowd::new(),
            tick: TICK,
            seconds: 0.0,
            nearest: f32::INFINITY,
            swerves: 0,
            moves: 0,
            velocities: HashMap::new(),
        }
    }

    pub fn add(&mut self, options: BotOptions, at: Vec3) -> BotId {
        self.crowd.add(&self.world, options, at.into()).unwrap()
    }

    pub fn send(&mut self, options: BotOptions, from: Vec3, to: Vec3) -> BotId {
        let bot = self.add(options, from);
        self.crowd.set_target(bot, to.to_array()).unwrap();
        bot
    }

    pub fn bot(&self, bot: BotId) -> Bot {
        self.crowd.bot(bot).unwrap()
    }

    pub fn position(&self, bot: BotId) -> Vec3 {
        self.bot(bot).position.into()
    }

    /// One tick, after which every bot that the crowd moves must be in free space, and must have kept
    /// to its acceleration.
    pub fn step(&mut self) {
        self.crowd.tick(&self.world, self.tick);
        self.move_bodies();
        self.seconds += self.tick;
        let mut bodies = Vec::new();
        for bot in self.crowd.bots() {
            let last = self.velocities.entry(bot.id).or_default();
            let options = self.crowd.bot_options(bot.id).unwrap();
            let agent = self.world.map().agents().nth(options.agent.index()).unwrap();
            let is_carried = matches!(bot.state, PilotState::AtTraversal { .. });
            let is_placed =
                options.motion == Motion::Crowd && bot.state != PilotState::Escaping && !is_carried;
            assert!(
                !is_placed || self.world.is_free(options.agent, bot.position),
                "{bot:?} after {} s",
                self.seconds
            );
            bodies.push((
                Vec3::from(bot.position),
                options.radius.unwrap_or(agent.radius),
                agent.walker.map(|walker| walker.height),
            ));

            let velocity = Vec3::from(bot.velocity);
            let [before, now] = [last[1] - last[0], velocity - last[1]].map(|change| change / self.tick);
            assert!(
                options.motion != Motion::Crowd || now.length() <= 1.001 * options.acceleration,
                "{bot:?} came from {} after {} s",
                last[1],
                self.seconds
            );
            self.swerves += u32::from(before.length() > 2.0 && now.length() > 2.0 && before.dot(now) < 0.0);
            self.moves += u32::from(velocity != Vec3::ZERO);
            *last = [last[1], velocity];
        }
        for (index, &(one, radius, height)) in bodies.iter().enumerate() {
            for &(other, other_radius, other_height) in &bodies[..index] {
                let mut offset = other - one;
                // A walker is a capsule. Two of them on one storey meet as discs.
                match (height, other_height) {
                    (Some(height), Some(_)) if offset.y.abs() < height - 0.1 => offset.y = 0.0,
                    (Some(height), None) => offset.y -= offset.y.clamp(radius, height - radius),
                    (None, Some(height)) => {
                        offset.y += (-offset.y).clamp(other_radius, height - other_radius)
                    }
                    _ => {}
                }
                self.nearest = self.nearest.min(offset.length() / (radius + other_radius));
            }
        }
    }

    /// Plays a game whose bodies have no inertia, and collide with nothing.
    fn move_bodies(&mut self) {
        for bot in Vec::from_iter(self.crowd.bots()) {
            if self.crowd.bot_options(bot.id).unwrap().motion == Motion::Physics {
                let position = Vec3::from(bot.position) + Vec3::from(bot.velocity) * self.tick;
                self.crowd.place(bot.id, position.into(), bot.velocity).unwrap();
            }
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / self.tick) as u32 {
            self.step();
        }
    }

    /// Runs until all have stood for 5 s. Each must then have arrived, or say that it is stalled. Returns how many
    /// say so.
    #[track_caller]
    pub fn assert_all_settle(&mut self, seconds: f32, what: &str) -> usize {
        let (end, mut calm_since) = (self.seconds + seconds, self.seconds);
        while self.seconds < calm_since + 5.0 {
            let moves = self.moves;
            self.step();
            if self.moves != moves {
                calm_since = self.seconds;
            }
            let moving = || Vec::from_iter(self.crowd.bots().filter(|bot| bot.velocity != [0.0; 3]));
            assert!(calm_since < end, "{what}: some still move: {:.2?}", moving());
        }
        for bot in self.crowd.bots() {
            assert!((bot.state == PilotState::Arrived) != bot.is_stalled, "{what}: {bot:.2?}");
        }
        assert!(self.nearest >= 0.95, "{what}: two came within {} of their radii", self.nearest);
        self.crowd.bots().filter(|bot| bot.is_stalled).count()
    }

    /// Runs until every bot that has a target has arrived, and none has come too near another.
    #[track_caller]
    pub fn assert_all_arrive(&mut self, seconds: f32, what: &str) {
        let is_late = |bot: &Bot| !matches!(bot.state, PilotState::Arrived | PilotState::Idle);
        let end = self.seconds + seconds;
        self.step();
        while self.crowd.bots().any(|bot| is_late(&bot)) {
            assert!(
                self.seconds < end,
                "{what}: {:#?}",
                Vec::from_iter(self.crowd.bots().filter(is_late).map(|bot| format!("{bot:.2?}")))
            );
            self.step();
        }
        assert!(self.nearest >= 0.95, "{what}: two came within {} of their radii", self.nearest);
    }
}
