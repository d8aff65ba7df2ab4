//! Draws the house with its roof off. The keys 1 to 5 switch paths, ground, free space, rooms and areas.

use std::time::Duration;

use bevy::color::palettes::css;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::cast::Player;
use crate::referee::is_solid;

pub fn plugin(app: &mut App) {
    app.add_plugins(NavbakeDebugPlugin::default());
    app.insert_resource(ClearColor(Color::srgb(0.09, 0.11, 0.14)));
    // The referee takes each frame's step for straight, so on a slow machine the story slows down.
    app.insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(100)));
    app.add_systems(Startup, set_the_scene);
    app.add_systems(Update, (dress_agents, dress_shapes, hide_what_blocks_the_view, switch_layers));
}

fn set_the_scene(mut commands: Commands, mut store: ResMut<GizmoConfigStore>) {
    let view = Transform::from_xyz(4.0, 19.0, 10.5).looking_at(Vec3::new(5.0, 2.0, 5.4), Vec3::Y);
    let ambient = AmbientLight { brightness: 350.0, ..default() };
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, ambient, view));
    let sun = Transform::from_xyz(-2.0, 8.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 3500.0, ..default() }, sun));
    store.config_mut::<NavGizmos>().0.line.width = 1.5;
}

#[derive(SystemParam)]
struct Wardrobe<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    commands: Commands<'w, 's>,
}

impl Wardrobe<'_, '_> {
    fn dress(&mut self, entity: Entity, shape: impl Into<Mesh>, colour: Srgba) {
        let material = MeshMaterial3d(self.materials.add(Color::from(colour)));
        self.commands.entity(entity).insert((Mesh3d(self.meshes.add(shape)), material));
    }
}

fn dress_agents(agents: Query<(Entity, &NavAgent, Has<Player>), Added<NavAgent>>, mut wardrobe: Wardrobe) {
    for (entity, agent, is_player) in &agents {
        match (&*agent.agent_type, is_player) {
            ("drone", _) => wardrobe.dress(entity, Sphere::new(0.2), css::ORANGE),
            (_, false) => wardrobe.dress(entity, Capsule3d::new(0.25, 1.3), css::CRIMSON),
            (_, true) => wardrobe.dress(entity, Capsule3d::new(0.25, 1.3), css::DODGER_BLUE),
        }
    }
}

fn dress_shapes(
    walls: Query<(Entity, &NavObstacle), Added<NavObstacle>>,
    holes: Query<(Entity, &NavHole), Added<NavHole>>,
    mut wardrobe: Wardrobe,
) {
    for (entity, wall) in &walls {
        if let NavShape::Cuboid(size) = wall.0 {
            wardrobe.dress(entity, Cuboid::from_size(size), css::SIENNA);
        }
    }
    // The wall's mesh stays whole, so a dark patch stands for the hole.
    for (entity, hole) in &holes {
        if let NavShape::Cuboid(size) = hole.0 {
            wardrobe.dress(entity, Cuboid::from_size(size.with_x(0.24)), css::BLACK);
        }
    }
}

fn hide_what_blocks_the_view(mut nodes: Query<(&Name, &mut Visibility), Added<Name>>) {
    for (name, mut visibility) in &mut nodes {
        if !is_solid(name) || ["Roof", "Chimney"].contains(&name.as_str()) {
            *visibility = Visibility::Hidden;
        }
    }
}

fn switch_layers(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    let (_, gizmos) = store.config_mut::<NavGizmos>();
    gizmos.paths ^= keys.just_pressed(KeyCode::Digit1);
    gizmos.ground ^= keys.just_pressed(KeyCode::Digit2);
    gizmos.free_space ^= keys.just_pressed(KeyCode::Digit3);
    gizmos.rooms ^= keys.just_pressed(KeyCode::Digit4);
    gizmos.areas ^= keys.just_pressed(KeyCode::Digit5);
}
