//! The settings of the drawing, and its systems.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_camera::Camera3d;
use bevy_color::Color;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_gizmos::AppGizmoBuilder;
use bevy_gizmos::config::{GizmoConfig, GizmoConfigGroup};
use bevy_gizmos::gizmos::Gizmos;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use navbake_runtime::{PilotState, Target};

use super::space::{Layers, Sketch};
use crate::world::{Hierarchy, Loaded, NavWorld};

const PATH: Color = Color::srgb(1.0, 0.85, 0.1);

/// Draws every world with gizmos. It needs Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct NavbakeDebugPlugin;

impl Plugin for NavbakeDebugPlugin {
    fn build(&self, app: &mut App) {
        app.insert_gizmo_config(NavGizmos::default(), GizmoConfig::default());
        app.add_systems(PostUpdate, (draw_space, draw_paths));
    }
}

/// What [`NavbakeDebugPlugin`] draws. Change it, or the style of its lines, in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Debug, Clone, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavGizmos {
    /// Each agent's way, in yellow. On by default.
    pub paths: bool,
    /// Where a walker can stand, with a colour for each part that is connected. On by default.
    pub ground: bool,
    /// Where a flyer's centre can be, coloured likewise.
    pub free_space: bool,
    /// The box around each indoor room, with a colour for each.
    pub rooms: bool,
    /// The ground or the free space that lies in an area, in red.
    pub areas: bool,
    /// The agent type whose space is drawn. By default the map's first walker and its first flyer.
    pub agent_type: Option<String>,
    /// The entity around which space is drawn. By default a 3D camera, and without one all of the map is drawn.
    pub around: Option<Entity>,
    /// How far around it, in metres. By default 30.
    pub range: f32,
}

impl Default for NavGizmos {
    fn default() -> Self {
        Self {
            paths: true,
            ground: true,
            free_space: false,
            rooms: false,
            areas: false,
            agent_type: None,
            around: None,
            range: 30.0,
        }
    }
}

fn draw_space(
    mut gizmos: Gizmos<NavGizmos>,
    worlds: Query<(Entity, &NavWorld)>,
    cameras: Query<Entity, With<Camera3d>>,
    hierarchy: Hierarchy,
    mut sketches: Local<EntityHashMap<Sketch>>,
) {
    sketches.retain(|&world, _| worlds.contains(world));
    if !gizmos.config.enabled {
        return;
    }
    let NavGizmos { ground, free_space, rooms, areas, agent_type, around, range, .. } =
        gizmos.config_ext.clone();
    let centre = around.or(cameras.iter().next()).and_then(|entity| hierarchy.position(entity));
    for (entity, nav) in &worlds {
        let Some(loaded) = &nav.loaded else { continue };
        let bounds = match centre {
            Some(centre) => box_around(nav.to_map(centre).into(), range),
            None => loaded.world.map().bounds(),
        };
        let sketch = sketches.entry(entity).or_default();
        sketch.update(loaded, Layers { ground, free_space, rooms, areas, agent: agent_type.clone(), bounds });
        for &([from, to], colour) in &sketch.lines {
            gizmos.line(nav.to_global(from), nav.to_global(to), colour);
        }
    }
}

/// It moves in steps, so that a moving camera seldom needs a new sketch.
fn box_around(centre: Vec3, range: f32) -> [[f32; 3]; 2] {
    let step = range / 4.0;
    let centre = (centre / step).round() * step;
    [(centre - range).into(), (centre + range).into()]
}

fn draw_paths(mut gizmos: Gizmos<NavGizmos>, worlds: Query<&NavWorld>) {
    if !gizmos.config.enabled || !gizmos.config_ext.paths {
        return;
    }
    for nav in &worlds {
        let Some(Loaded { crowd, world, .. }) = &nav.loaded else { continue };
        let off_the_floor = Vec3::Y * world.map().voxel_size();
        for bot in crowd.bots() {
            let mut way = vec![bot.position];
            way.extend(crowd.waypoints(bot.id).iter().map(|waypoint| waypoint.position));
            if let (PilotState::Direct, Target::Point(target)) = (bot.state, bot.target) {
                way.push(target);
            }
            if way.len() > 1 {
                gizmos.linestrip(way.into_iter().map(|point| nav.to_global(point) + off_the_floor), PATH);
            }
        }
    }
}
