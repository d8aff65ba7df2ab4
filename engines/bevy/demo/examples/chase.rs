//! Drones and soldiers chase a player, whom the arrow keys move.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_navbake::prelude::*;

#[derive(Component)]
struct Player;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavbakePlugin::default(), NavbakeDebugPlugin::default()))
        .add_systems(Startup, set_up)
        .add_systems(Update, move_player.before(NavbakeSystems::Sync))
        .add_observer(|reached: On<NavDoorReached>, mut doors: Query<&mut NavDoor>| -> Result {
            doors.get_mut(reached.door)?.open();
            Ok(())
        })
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands
        .spawn((WorldAssetRoot(assets.load("house.glb#Scene0")), NavWorld::new(assets.load("house.navmap"))));
    let view = Transform::from_xyz(5.0, 8.0, 24.0).looking_at(Vec3::new(5.0, 1.0, 8.0), Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, view));
    commands.spawn((DirectionalLight::default(), view));

    let paint = MeshMaterial3d(assets.add(StandardMaterial::from_color(Color::srgb(0.8, 0.1, 0.1))));
    let body = (Mesh3d(assets.add(Capsule3d::new(0.25, 1.3).into())), paint.clone());
    let ball = (Mesh3d(assets.add(Sphere::new(0.2).into())), paint);
    let soldier = NavAgent::new("soldier").with_origin_height(0.9).with_may_open(NavAllowed::All);
    let drone = NavAgent::new("drone").with_max_speed(2.0).with_may_open(NavAllowed::All);

    let player = soldier.clone().with_motion(NavMotion::Unsteered);
    let player = commands.spawn((Player, player, body.clone(), Transform::from_xyz(5.0, 0.75, 11.0))).id();
    for x in [-2.0, -1.0, 12.0] {
        let chase = NavTarget::Entity(player);
        commands.spawn((soldier.clone(), chase, body.clone(), Transform::from_xyz(x, 0.75, 0.0)));
        commands.spawn((drone.clone(), chase, ball.clone(), Transform::from_xyz(x, 3.0, 0.0)));
    }
}

fn move_player(
    player: Single<(&NavAgent, &mut Transform), With<Player>>,
    world: Single<&NavWorld>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (agent, mut transform) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way =
        vec3(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), 0.0, axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
    let feet = transform.translation - Vec3::Y * agent.origin_height;
    if let Ok(Some(feet)) = world.slide(agent, feet, feet + 5.0 * way * time.delta_secs()) {
        transform.translation = feet + Vec3::Y * agent.origin_height;
    }
}
