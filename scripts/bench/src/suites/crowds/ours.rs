//! navbake's crowd, with its default options.

use anyhow::Result;
use glam::Vec3;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Scene};
use navbake_runtime::{AgentId, BotId, BotOptions, Crowd, World};

use crate::movers::{ACCELERATION, Movers, RADIUS, SPEED, TICK};
use crate::suites::walkers::grounds::VOXEL_SIZE;

pub struct Ours<'a> {
    world: &'a World,
    crowd: Crowd,
    bots: Vec<BotId>,
}

impl<'a> Ours<'a> {
    pub fn new(world: &'a World, starts: &[Vec3]) -> Result<Self> {
        let (mut crowd, mut bots) = (Crowd::new(), Vec::new());
        let options = BotOptions::new(AgentId::default()).speed(SPEED).acceleration(ACCELERATION);
        for start in starts {
            bots.push(crowd.add(world, options.clone(), start.to_array())?);
        }
        Ok(Self { world, crowd, bots })
    }
}

impl Movers for Ours<'_> {
    fn set_target(&mut self, bot: usize, target: Vec3) {
        self.crowd.set_target(self.bots[bot], target.to_array()).expect("the bot and the target are valid");
    }

    fn tick(&mut self) {
        self.crowd.tick(self.world, TICK);
    }

    fn position(&self, bot: usize) -> Vec3 {
        self.crowd.bot(self.bots[bot]).expect("no bot is removed").position.into()
    }
}

/// Nothing but air, for a flyer, well beyond a box from the origin to `size`.
pub fn open_air(size: Vec3) -> Result<World> {
    let mut options = BakeOptions::new().voxel_size(VOXEL_SIZE).agent(AgentSpec::flyer("drone", RADIUS));
    options.bounds = Some([Vec3::splat(-10.0), size + 10.0].map(|corner| corner.as_dvec3().to_array()));
    Ok(World::new(&Bake::new(&Scene::new(), &options).run()?.map))
}
