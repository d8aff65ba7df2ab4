//! One pilot, and a body with inertia that it steers.

use glam::Vec3;
use navbake_runtime::{AgentId, Pilot, PilotState, Scheduler, Steering, World};

use super::{Body, Colliders, RADIUS, Stage};

const TICK: f32 = 1.0 / 60.0;

pub struct Trip {
    pub world: World,
    pub colliders: Colliders,
    pub scheduler: Scheduler,
    pub pilot: Pilot,
    pub body: Body,
    pub speed: f32,
    pub budget: u32,
}

impl Trip {
    pub fn new(stage: &Stage, agent: AgentId, from: Vec3, to: Vec3) -> Self {
        let (mut colliders, mut pilot) = (Colliders::default(), Pilot::new(agent));
        colliders.add(&stage.scene.statics[0].triangles);
        pilot.set_target(to.into());
        let body = Body::new(from, RADIUS, agent == stage.walker);
        Self {
            world: stage.world(),
            colliders,
            scheduler: Scheduler::new(),
            pilot,
            body,
            speed: 3.0,
            budget: 500,
        }
    }

    pub fn steer(&mut self) -> Steering {
        let steering = self.pilot.update(&self.world, &mut self.scheduler, self.body.position.into());
        self.scheduler.tick(&self.world, self.budget);
        steering
    }

    pub fn tick(&mut self) -> Steering {
        let steering = self.steer();
        self.body.drive(&self.colliders, steering.velocity(self.speed, 8.0).into(), 8.0, TICK);
        assert!(self.body.dropped < 0.5, "it fell at {}", self.body.position);
        steering
    }

    /// Returns every steering on the way.
    #[track_caller]
    pub fn go_until(&mut self, state: PilotState, seconds: f32) -> Vec<Steering> {
        let mut all = vec![self.tick()];
        while all[all.len() - 1].state != state {
            assert!(all.len() as f32 * TICK < seconds, "{:?} at {}", all.last(), self.body.position);
            all.push(self.tick());
        }
        all
    }
}
