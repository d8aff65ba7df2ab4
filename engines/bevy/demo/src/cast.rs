//! The house and all who are in it. This is all that a game needs for a chase.

use bevy::prelude::*;
use bevy_navbake::prelude::*;

#[derive(Component)]
pub struct Player;

#[derive(Component)]
pub struct Chaser;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_observer(keep_off_the_roof).add_observer(open_door);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let options = BakeOptions::new()
        .voxel_size(0.1)
        .agent(AgentSpec::walker("soldier", 0.25, 1.8, 0.3))
        .agent(AgentSpec::flyer("drone", 0.2));
    commands.spawn((WorldAssetRoot(assets.load("house.glb#Scene0")), NavBake::new(options)));

    // Its origin is at its waist, as a capsule's is. The drones fly at that.
    let body = NavAgent::new("soldier").with_origin_height(0.9).with_may_open(NavAllowed::All);
    let player =
        (Player, Name::new("Player"), body.clone().with_max_speed(3.0), Transform::from_xyz(5.0, 0.75, 10.0));
    let target = NavTarget::Entity(commands.spawn(player).id());

    let soldier = body.with_max_speed(1.4).with_arrive_distance(1.0);
    let drone =
        NavAgent::new("drone").with_max_speed(1.1).with_arrive_distance(1.0).with_may_open(NavAllowed::All);
    for number in 1..=4 {
        let x = 2.0 * number as f32;
        let name = |kind| Name::new(format!("{kind} {number}"));
        commands.spawn((
            Chaser,
            name("Soldier"),
            soldier.clone(),
            target,
            Transform::from_xyz(x - 1.0, 0.75, 13.5),
        ));
        commands.spawn((Chaser, name("Drone"), drone.clone(), target, Transform::from_xyz(x, 2.5, 13.5)));
    }
}

fn keep_off_the_roof(added: On<Add<Name>>, names: Query<&Name>, mut commands: Commands) {
    if names.get(added.entity).is_ok_and(|name| ["Roof", "Chimney", "Tree"].contains(&name.as_str())) {
        commands.entity(added.entity).insert(NavTag::NoFloor);
    }
}

fn open_door(reached: On<NavDoorReached>, mut doors: Query<&mut NavDoor>) {
    if let Ok(mut door) = doors.get_mut(reached.door) {
        door.open();
    }
}
