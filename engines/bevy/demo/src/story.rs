//! What the player does, scene by scene, and what must come of it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::cast::{Chaser, Player};
use crate::referee::Crossings;

const HALL: Vec3 = Vec3::new(5.6, 0.0, 6.9);
const GUEST_BEDROOM: Vec3 = Vec3::new(8.4, 2.7, 4.6);
/// The middle and the size of the wall that shuts the bedroom's doorway.
const WALL: (Vec3, Vec3) = (Vec3::new(6.5, 3.85, 7.15), Vec3::new(0.3, 2.3, 1.3));
/// And of the hole at the head of the stairs.
const HOLE: (Vec3, Vec3) = (Vec3::new(6.5, 3.82, 0.85), Vec3::new(0.7, 2.25, 1.3));
/// The chasers gather within this many metres of the player.
const NEAR: f32 = 2.5;
/// A scene that takes more seconds has failed.
const PATIENCE: f32 = 60.0;

/// All have caught up with the player.
#[derive(Event)]
pub struct Ended;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Scene {
    #[default]
    Baking,
    RunningIn,
    RunningUpstairs,
    WalledIn,
    Breached,
    Over,
}

#[derive(Default)]
struct Progress {
    scene: Scene,
    seconds: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, direct.after(NavbakeSystems::Output));
    app.add_observer(|_: On<NavMapFailed>, mut exit: MessageWriter<AppExit>| {
        exit.write(AppExit::error());
    });
    app.add_observer(|changed: On<NavDoorChanged>, doors: Query<&NavDoor>| {
        if let Ok(door) = doors.get(changed.entity) {
            info!("{} is now {:?}", door.name(), changed.state);
        }
    });
}

#[derive(SystemParam)]
struct Stage<'w, 's> {
    world: Single<'w, 's, &'static NavWorld>,
    player: Single<'w, 's, (&'static Transform, &'static NavState, &'static mut NavTarget), With<Player>>,
    chasers: Query<'w, 's, (&'static Name, &'static Transform, &'static NavState), With<Chaser>>,
    doors: Query<'w, 's, &'static mut NavDoor>,
    commands: Commands<'w, 's>,
}

fn direct(
    mut stage: Stage,
    mut progress: Local<Progress>,
    crossings: Res<Crossings>,
    time: Res<Time>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(scene) = stage.next_scene(progress.scene) {
        info!("{:?} ends after {:.1} s", progress.scene, progress.seconds);
        *progress = Progress { scene, seconds: 0.0 };
    } else if !matches!(progress.scene, Scene::Baking | Scene::Over) {
        progress.seconds += time.delta_secs();
    }
    if progress.seconds > PATIENCE || !crossings.0.is_empty() {
        error!("{:?} has failed. Through walls: {:?}", progress.scene, crossings.0);
        for (name, transform, state) in &stage.chasers {
            error!("{name} is {state:?} at {}", transform.translation);
        }
        exit.write(AppExit::error());
    }
}

impl Stage<'_, '_> {
    fn next_scene(&mut self, scene: Scene) -> Option<Scene> {
        let has_arrived = *self.player.1 == NavState::Arrived;
        match scene {
            Scene::Baking if self.world.is_ready() => {
                *self.player.2 = NavTarget::Point(HALL);
                Some(Scene::RunningIn)
            }
            Scene::RunningIn if has_arrived => {
                self.doors.iter_mut().find(|door| door.name() == "Front")?.close();
                *self.player.2 = NavTarget::Point(GUEST_BEDROOM);
                Some(Scene::RunningUpstairs)
            }
            Scene::RunningUpstairs if self.player.0.translation.x > 7.6 => {
                self.commands
                    .spawn((NavObstacle(NavShape::Cuboid(WALL.1)), Transform::from_translation(WALL.0)));
                Some(Scene::WalledIn)
            }
            Scene::WalledIn if self.are_all_shut_out() => {
                self.commands.spawn((NavHole(NavShape::Cuboid(HOLE.1)), Transform::from_translation(HOLE.0)));
                Some(Scene::Breached)
            }
            Scene::Breached if self.have_all_caught_up() => {
                info!("All {} chasers have arrived", self.chasers.iter().len());
                self.commands.trigger(Ended);
                Some(Scene::Over)
            }
            _ => None,
        }
    }

    /// They have come into the house, and stand as near as they can get.
    fn are_all_shut_out(&self) -> bool {
        let is_at_rest = |state: &NavState| matches!(state, NavState::CutOff | NavState::Queuing);
        self.chasers
            .iter()
            .all(|(_, at, state)| is_at_rest(state) && at.translation.z < 7.8 && at.translation.x < 6.4)
    }

    /// By where they are, and not only by what they report: near the player, and on the bedroom's side of the wall.
    fn have_all_caught_up(&self) -> bool {
        self.chasers.iter().all(|(_, at, state)| {
            let is_in_bedroom = at.translation.x > 6.6 && at.translation.y > 2.7;
            *state == NavState::Arrived
                && is_in_bedroom
                && at.translation.distance(self.player.0.translation) < NEAR
        })
    }
}
