//! A headless app, with what the tests do to one.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::ecs::component::Mutable;
use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_navbake::prelude::*;

use crate::referee::{self, Crossings};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");
pub const TICKS_A_SECOND: u32 = 20;
/// What other threads do has failed if it takes this long.
const GIVE_UP: Duration = Duration::from_secs(120);

/// When it is dropped, the test fails if an agent has passed through a wall.
pub struct Game(pub App);

#[derive(Resource)]
struct Heard<E>(Vec<E>);

impl Game {
    pub fn new() -> Self {
        Self::with(Path::new(FIXTURES), NavbakePlugin::default())
    }

    pub fn with(assets: &Path, plugin: NavbakePlugin) -> Self {
        Self::with_more(assets, plugin, |_: &mut App| {})
    }

    /// Only a test's own folder is watched.
    pub fn with_more(assets: &Path, plugin: NavbakePlugin, more: impl Plugin) -> Self {
        crate::log::start();
        let watch_for_changes_override = Some(assets != Path::new(FIXTURES));
        let assets = AssetPlugin {
            file_path: assets.to_str().unwrap().into(),
            watch_for_changes_override,
            ..default()
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, WorldSerializationPlugin, MeshPlugin));
        app.add_plugins((ImagePlugin::default(), GltfPlugin::default(), plugin, referee::plugin, more));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / TICKS_A_SECOND));
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    pub fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn(bundle).id()
    }

    pub fn read<C: Component>(&self, entity: Entity) -> &C {
        self.get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.get_mut(entity).unwrap()
    }

    pub fn nav(&self, world: Entity) -> &NavWorld {
        self.read(world)
    }

    pub fn state(&self, agent: Entity) -> NavState {
        *self.read(agent)
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.read::<GlobalTransform>(entity).translation()
    }

    pub fn named(&mut self, name: &str) -> Entity {
        let mut names = self.query::<(Entity, &Name)>();
        names.iter(self).find(|(_, own)| own.as_str() == name).unwrap().0
    }

    pub fn doors(&mut self, name: &str) -> Vec<Entity> {
        let mut doors = self.query::<(Entity, &NavDoor)>();
        doors.iter(self).filter(|(_, door)| door.name() == name).map(|(entity, _)| entity).collect()
    }

    /// An entity with a mesh of a box between two corners.
    pub fn block(&mut self, parent: Entity, min: [f32; 3], max: [f32; 3]) -> Entity {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let mesh = self.resource_mut::<Assets<Mesh>>().add(Cuboid::from_size(max - min));
        self.add((Mesh3d(mesh), Transform::from_translation(min.midpoint(max)), ChildOf(parent)))
    }

    pub fn send(&mut self, agent: NavAgent, from: Vec3, to: Vec3) -> Entity {
        self.add((agent, Transform::from_translation(from), NavTarget::Point(to)))
    }

    pub fn listen<E: Event + Clone>(&mut self) {
        self.insert_resource(Heard::<E>(Vec::new()));
        self.add_observer(|event: On<E>, mut heard: ResMut<Heard<E>>| heard.0.push(event.event().clone()));
    }

    pub fn heard<E: Event>(&self) -> &[E] {
        &self.resource::<Heard<E>>().0
    }

    pub fn open_doors_when_reached(&mut self) {
        self.add_observer(|reached: On<NavDoorReached>, mut doors: Query<&mut NavDoor>| {
            doors.get_mut(reached.door).unwrap().open()
        });
    }

    pub fn tick(&mut self) {
        self.0.update();
    }

    pub fn play(&mut self, seconds: u32) {
        for _ in 0..seconds * TICKS_A_SECOND {
            self.tick();
        }
    }

    /// For at most a minute of the game's time. Returns the places that the agent has been at.
    #[track_caller]
    pub fn play_until(&mut self, agent: Entity, state: NavState) -> Vec<Vec3> {
        let mut track = Vec::new();
        for _ in 0..60 * TICKS_A_SECOND {
            self.tick();
            track.push(self.position(agent));
            if self.state(agent) == state {
                return track;
            }
        }
        panic!("it is {:?} at {}, and not {state:?}", self.state(agent), self.position(agent));
    }

    #[track_caller]
    pub fn assert_arrives(&mut self, agent: Entity, at: Vec3) -> Vec<Vec3> {
        let track = self.play_until(agent, NavState::Arrived);
        assert!(self.position(agent).distance(at) < 0.5, "it has stopped at {}", self.position(agent));
        track
    }

    /// For what another thread does.
    #[track_caller]
    pub fn wait_for(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < GIVE_UP, "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.tick();
        }
    }

    pub fn wait_for_bake(&mut self, world: Entity) {
        self.wait_for(|game| !game.read::<NavBake>(world).is_busy());
    }

    /// Spawns a fixture, and bakes it.
    pub fn fixture(&mut self, file: &str, options: BakeOptions) -> Entity {
        let scene = WorldAssetRoot(self.resource::<AssetServer>().load(format!("{file}#Scene0")));
        let world = self.add((scene, NavBake::new(options)));
        self.wait_for_bake(world);
        world
    }

    pub fn take_crossings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.resource_mut::<Crossings>().0)
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.0.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.0.world_mut()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.take_crossings(), [""; 0]);
        }
    }
}
