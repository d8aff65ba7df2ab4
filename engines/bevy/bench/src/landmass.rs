//! `bevy_landmass` with its defaults, on a mesh of the same floor. A system moves each agent at the velocity it asks for.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_landmass::NavMeshHandle;
use bevy_landmass::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::contestant::{Game, Navigate, TICK};
use crate::level::{Level, RADIUS, SPEED, TILE, TILES, has_pillar};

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

pub fn game(level: &Level) -> Game {
    let mut game = Game::new();
    game.app.add_plugins(Landmass3dPlugin::default().in_schedule(Navigate));
    game.app.add_systems(Navigate, move_agents.after(LandmassSystems::Output));
    let world = game.app.world_mut();
    let nav_mesh = NavMeshHandle(world.resource_mut::<Assets<NavMesh3d>>().add(floor()));
    let archipelago = world.spawn(Archipelago3d::new(ArchipelagoOptions::from_agent_radius(RADIUS))).id();
    world.spawn(Island3dBundle {
        island: Island,
        archipelago_ref: ArchipelagoRef3d::new(archipelago),
        nav_mesh,
    });
    let target = game.target;
    game.start(level.starts("walker"), || {
        let agent = Agent3dBundle {
            agent: Default::default(),
            settings: AgentSettings { radius: RADIUS, desired_speed: SPEED, max_speed: SPEED },
            archipelago_ref: ArchipelagoRef3d::new(archipelago),
        };
        (agent, AgentTarget3d::Entity(target))
    })
}
