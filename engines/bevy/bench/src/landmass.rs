//! `bevy_landmass` with its defaults, on a mesh of the same floor. A system moves each agent at the velocity it asks for.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_landmass::NavMeshHandle;
use bevy_landmass::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::level::{Level, RADIUS, SPEED, TILE, TILES, has_pillar};
use crate::{Contestant, Navigate, TICK, server};

pub struct Landmass {
    app: App,
    target: Entity,
}

/// With as few polygons as share their corners: one for each stretch of a lane, and one for each crossing.
fn floor() -> NavMesh3d {
    let edges: Vec<_> = (0..=TILES).filter(|tile| tile % 4 == 0 || tile % 4 == 3).collect();
    let count = edges.len();
    let corner = |x: usize, z: usize| Vec3::new(x as f32, 0.0, z as f32) * TILE;
    let vertices = edges.iter().flat_map(|&x| edges.iter().map(move |&z| corner(x, z))).collect();
    let cells = (0..count - 1).flat_map(|x| (0..count - 1).map(move |z| (x, z)));
    let polygons: Vec<_> = cells
        .filter(|&(x, z)| !has_pillar(edges[x], edges[z]))
        .map(|(x, z)| [(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)].map(|(x, z)| x * count + z).to_vec())
        .collect();
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh3d { vertices, polygons, polygon_type_indices, height_mesh: None };
    NavMesh3d { nav_mesh: Arc::new(mesh.validate().expect("the mesh is valid")) }
}

fn move_agents(mut agents: Query<(&AgentDesiredVelocity3d, &mut Velocity3d, &mut Transform)>) {
    for (desired, mut velocity, mut transform) in &mut agents {
        velocity.velocity = desired.velocity();
        transform.translation += desired.velocity() * TICK.as_secs_f32();
    }
}

impl Landmass {
    pub fn new(level: &Level) -> Self {
        let mut app = server();
        app.add_plugins(Landmass3dPlugin::default().in_schedule(Navigate));
        app.add_systems(Navigate, move_agents.after(LandmassSystems::Output));
        let world = app.world_mut();
        let nav_mesh = NavMeshHandle(world.resource_mut::<Assets<NavMesh3d>>().add(floor()));
        let archipelago = world.spawn(Archipelago3d::new(ArchipelagoOptions::from_agent_radius(RADIUS))).id();
        world.spawn(Island3dBundle {
            island: Island,
            archipelago_ref: ArchipelagoRef3d::new(archipelago),
            nav_mesh,
        });
        let target = world.spawn(Transform::default()).id();
        for start in level.starts("walker") {
            let agent = Agent3dBundle {
                agent: Default::default(),
                settings: AgentSettings { radius: RADIUS, desired_speed: SPEED, max_speed: SPEED },
                archipelago_ref: ArchipelagoRef3d::new(archipelago),
            };
            world.spawn((agent, AgentTarget3d::Entity(target), Transform::from_translation(start)));
        }
        app.update();
        Self { app, target }
    }
}

impl Contestant for Landmass {
    fn prepare(&mut self, target: Vec3) {
        self.app.world_mut().get_mut::<Transform>(self.target).expect("it has one").translation = target;
        self.app.update();
    }

    fn tick(&mut self) {
        self.app.world_mut().run_schedule(Navigate);
    }

    fn positions(&mut self) -> Vec<Vec3> {
        let mut agents = self.app.world_mut().query_filtered::<&Transform, With<AgentSettings>>();
        agents.iter(self.app.world()).map(|transform| transform.translation).collect()
    }
}
