//! A small level: a floor of 12 m by 8, cut in two at x = 6 by a wall that ends 2 m short of the far side.

use std::sync::OnceLock;

use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;

pub const WEST: Vec3 = Vec3::new(2.0, 0.0, 2.0);
pub const EAST: Vec3 = Vec3::new(10.0, 0.0, 2.0);
/// The middle and the size of a box that shuts the gap.
pub const GAP: Vec3 = Vec3::new(6.0, 1.5, 7.0);
pub const PLUG: Vec3 = Vec3::new(0.4, 3.4, 2.4);

pub fn agents() -> BakeOptions {
    BakeOptions::new()
        .voxel_size(0.1)
        .agent(AgentSpec::walker("guard", 0.25, 1.8, 0.3))
        .agent(AgentSpec::flyer("drone", 0.2))
}

pub fn options() -> BakeOptions {
    agents().bounds([[0.0, -0.5, 0.0], [12.0, 3.0, 8.0]])
}

/// The tests' margins suit these settings.
fn agent(agent_type: &str) -> NavAgent {
    let mut agent = NavAgent::new(agent_type).with_max_speed(3.0).with_arrive_distance(0.25);
    agent.acceleration = 8.0;
    agent
}

pub fn guard() -> NavAgent {
    agent("guard")
}

pub fn drone() -> NavAgent {
    agent("drone")
}

pub fn plug() -> impl Bundle {
    (NavObstacle(NavShape::Cuboid(PLUG)), Transform::from_translation(GAP))
}

/// The plain yard's map, baked once.
pub fn map() -> NavMap {
    static MAP: OnceLock<NavMap> = OnceLock::new();
    MAP.get_or_init(|| map_with(options(), |_, _| {})).clone()
}

pub fn map_with(options: BakeOptions, furnish: impl FnOnce(&mut Game, Entity)) -> NavMap {
    let mut game = Game::new();
    let world = game.add(NavBake::new(options));
    game.build_yard(world);
    furnish(&mut game, world);
    game.wait_for_bake(world);
    game.resource::<Assets<NavMap>>().get(&game.nav(world).map).unwrap().clone()
}

impl Game {
    pub fn build_yard(&mut self, root: Entity) {
        self.block(root, [0.0, -0.2, 0.0], [12.0, 0.0, 8.0]);
        self.block(root, [5.9, 0.0, -0.2], [6.1, 3.2, 6.0]);
    }

    /// The door `Gate`, in the gap. It has no open pose.
    pub fn build_gate(&mut self, root: Entity) -> Entity {
        let gate = self.block(root, [5.95, 0.0, 6.0], [6.05, 3.2, 8.2]);
        self.entity_mut(gate).insert((Name::new("Gate"), NavTag::Door)).id()
    }

    /// A world on a map, which shows the plain yard.
    pub fn yard_on(&mut self, map: NavMap) -> Entity {
        let map = self.resource_mut::<Assets<NavMap>>().add(map);
        let world = self.add(NavWorld::new(map));
        self.build_yard(world);
        self.tick();
        world
    }

    pub fn yard(&mut self) -> Entity {
        self.yard_on(map())
    }

    pub fn is_yard_open(&self, world: Entity) -> bool {
        self.nav(world).is_reachable(&guard(), WEST, EAST).unwrap()
    }

    pub fn is_air_free(&self, world: Entity, point: Vec3) -> bool {
        self.nav(world).is_free(&drone(), point).unwrap()
    }

    pub fn bots(&self, world: Entity) -> usize {
        self.nav(world).agent_count()
    }

    /// All that stops a ray, in voxels.
    pub fn solid_volume(&self, world: Entity) -> i64 {
        let world = self.nav(world).runtime().unwrap();
        let boxes = world.solids_in(world.map().bounds()).flat_map(|part| part.boxes());
        boxes
            .map(|[min, max]| ((Vec3::from(max) - Vec3::from(min)) * 10.0).round().element_product() as i64)
            .sum()
    }

    /// Replaces the asset, as the asset server does.
    pub fn reload(&mut self, world: Entity, map: &NavMap) {
        let handle = self.nav(world).map.clone();
        self.resource_mut::<Assets<NavMap>>().insert(&handle, map.map().clone().into()).unwrap();
    }
}
