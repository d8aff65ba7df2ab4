//! `dodgy_2d` on a level floor. It finds no paths, so each bot asks Detour for its next corner in every tick.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Obstacle, Vec2};
use glam::Vec3;

use super::neighbours::Neighbours;
use super::{HORIZON, preferred};
use crate::movers::{Movers, RADIUS, SPEED, TICK};
use crate::peers::recast::Query;

/// The seconds ahead in which bots avoid walls. With more, fewer get through the corridor.
const WALL_HORIZON: f32 = 0.1;

pub struct DodgyWalkers<'a> {
    agents: Vec<Agent>,
    targets: Vec<Vec3>,
    walls: Vec<Cow<'static, Obstacle>>,
    query: Query<'a>,
    neighbours: Neighbours,
    random: fastrand::Rng,
}

fn in_plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

fn position_of(agent: &Agent) -> Vec3 {
    Vec3::new(agent.position.x, 0.0, agent.position.y)
}

impl<'a> DodgyWalkers<'a> {
    /// `walls` are boxes, each by its least and its greatest corner.
    pub fn new(query: Query<'a>, walls: &[[Vec3; 2]], starts: &[Vec3]) -> Self {
        let agent = |&start: &Vec3| Agent {
            position: in_plan(start),
            velocity: Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let wall = |corners: &[Vec3; 2]| {
            let [min, max] = corners.map(in_plan);
            Cow::Owned(Obstacle::Closed { vertices: vec![min, min.with_x(max.x), max, min.with_y(max.y)] })
        };
        Self {
            agents: starts.iter().map(agent).collect(),
            targets: starts.to_vec(),
            walls: walls.iter().map(wall).collect(),
            query,
            neighbours: Neighbours::default(),
            random: fastrand::Rng::with_seed(1),
        }
    }
}

/// The first corner that a bot at `from` would not pass within this tick.
fn next_corner(query: &mut Query, from: Vec3, target: Vec3) -> Vec3 {
    query.run(from.into(), target.into());
    let mut corners = query.corners().iter().skip(1).map(|&corner| Vec3::from(corner).with_y(0.0));
    corners.find(|corner| corner.distance(from) > SPEED * TICK).unwrap_or(target)
}

impl Movers for DodgyWalkers<'_> {
    fn set_target(&mut self, bot: usize, target: Vec3) {
        self.targets[bot] = target;
    }

    fn tick(&mut self) {
        self.neighbours.fill(self.agents.iter().map(position_of));
        let options = AvoidanceOptions {
            obstacle_margin: RADIUS,
            time_horizon: HORIZON,
            obstacle_time_horizon: WALL_HORIZON,
        };
        let mut velocities = Vec::new();
        for (bot, agent) in self.agents.iter().enumerate() {
            let at = position_of(agent);
            let near: Vec<_> =
                self.neighbours.around(bot, at).map(|other| Cow::Borrowed(&self.agents[other])).collect();
            let corner = next_corner(&mut self.query, at, self.targets[bot]);
            let wish = in_plan(preferred(corner - at, &mut self.random));
            velocities.push(agent.compute_avoiding_velocity(&near, &self.walls, wish, SPEED, TICK, &options));
        }
        for (agent, velocity) in self.agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position += velocity * TICK;
        }
    }

    fn position(&self, bot: usize) -> Vec3 {
        position_of(&self.agents[bot])
    }
}
