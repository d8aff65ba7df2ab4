//! `dodgy_3d` in open air. It knows no level.

use std::borrow::Cow;

use dodgy_3d::{Agent, AvoidanceOptions};
use glam::Vec3;

use super::neighbours::Neighbours;
use super::{HORIZON, preferred};
use crate::movers::{Movers, RADIUS, SPEED, TICK};

pub struct DodgyFlyers {
    agents: Vec<Agent>,
    targets: Vec<Vec3>,
    velocities: Vec<dodgy_3d::Vec3>,
    neighbours: Neighbours,
    random: fastrand::Rng,
}

fn position_of(agent: &Agent) -> Vec3 {
    agent.position.to_array().into()
}

impl DodgyFlyers {
    pub fn new(starts: &[Vec3]) -> Self {
        let agent = |start: &Vec3| Agent {
            position: start.to_array().into(),
            velocity: dodgy_3d::Vec3::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        Self {
            agents: starts.iter().map(agent).collect(),
            targets: starts.to_vec(),
            velocities: Vec::new(),
            neighbours: Neighbours::default(),
            random: fastrand::Rng::with_seed(1),
        }
    }
}

impl Movers for DodgyFlyers {
    fn set_target(&mut self, bot: usize, target: Vec3) {
        self.targets[bot] = target;
    }

    fn tick(&mut self) {
        self.neighbours.fill(self.agents.iter().map(position_of));
        let options = AvoidanceOptions { time_horizon: HORIZON };
        let mut near = Vec::new();
        for (bot, agent) in self.agents.iter().enumerate() {
            let at = position_of(agent);
            near.clear();
            near.extend(self.neighbours.around(bot, at).map(|other| Cow::Borrowed(&self.agents[other])));
            let wish = preferred(self.targets[bot] - at, &mut self.random).to_array().into();
            self.velocities.push(agent.compute_avoiding_velocity(&near, wish, SPEED, TICK, &options));
        }
        for (agent, velocity) in self.agents.iter_mut().zip(self.velocities.drain(..)) {
            agent.velocity = velocity;
            agent.position += velocity * TICK;
        }
    }

    fn position(&self, bot: usize) -> Vec3 {
        position_of(&self.agents[bot])
    }
}
