use std::fmt::Debug;
use std::hash::Hash;

use bevy::prelude::*;
// Every name of the prelude is at the crate's root too.
use bevy_navbake::*;

implement!([Plugin + Debug + Clone + Default] NavbakePlugin, NavbakeDebugPlugin);
implement!([SystemSet + Debug + Copy + Eq + Hash] NavbakeSystems);
implement!([GizmoConfigGroup + Reflect + Debug + Clone + Default + PartialEq] NavGizmos);

const _: fn(FixedUpdate) -> NavbakePlugin = NavbakePlugin::in_schedule;
const _: &[NavbakeSystems] = &[NavbakeSystems::Sync, NavbakeSystems::Tick, NavbakeSystems::Output];

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), NavbakePlugin::default()));
    app
}

#[test]
fn components_bring_what_they_need() {
    let mut app = app();
    let world = app.world_mut();
    let agent = world.spawn(NavAgent::default());
    assert!(agent.get_components::<(&Transform, &NavTarget, &NavState, &NavSteering)>().is_ok());
    let level = world.spawn(NavBake::new(BakeOptions::new()));
    assert!(level.get_components::<(&Transform, &NavWorld, &NavBudget)>().is_ok());
    assert!(world.spawn(NavObstacle(NavShape::Sphere(1.0))).contains::<Transform>());
    assert!(world.spawn(NavHole(NavShape::Sphere(1.0))).contains::<Transform>());
    assert!(world.spawn(NavArea::new("Mud", NavShape::Sphere(1.0))).contains::<Transform>());
    assert!(world.spawn(NavTraversal::new("lift", Vec3::Y)).contains::<Transform>());
}

#[test]
fn by_default_it_runs_in_update() {
    let app = app();
    let graph = app.get_schedule(Update).unwrap().graph();
    for set in [NavbakeSystems::Sync, NavbakeSystems::Tick, NavbakeSystems::Output] {
        assert!(graph.system_sets.contains(set));
    }
}

#[test]
fn the_gizmos_keep_their_defaults() {
    let NavGizmos { paths, ground, free_space, rooms, areas, agent_type, around, range, .. } = default();
    assert_eq!([paths, ground, free_space, rooms, areas], [true, true, false, false, false]);
    assert_eq!((agent_type, around, range), (None::<String>, None::<Entity>, 30f32));
}

/// A saved scene names its components so.
#[test]
fn reflected_types_keep_their_paths() {
    macro_rules! check {
        ($($type:ident),+) => {
            $(assert_eq!($type::type_path(), concat!("bevy_navbake::", stringify!($type)));)+
        };
    }
    check!(NavAgent, NavMotion, NavAllowed, NavTarget, NavBodyVelocity, NavState, NavSteering);
    check!(NavDoor, NavDoorState, NavLeaf, NavProp, NavTag, NavBudget, InNavWorld, NavGizmos, NavMap);
    check!(NavShape, NavObstacle, NavHole, NavArea, NavTraversal);
}

#[test]
fn the_features_keep_their_names() {
    let manifest = include_str!("../../Cargo.toml");
    for feature in ["bake", "debug", "gltf", "mesh", "rayon", "zstd"] {
        assert!(manifest.contains(&format!("\n{feature} = [")), "{feature}");
    }
    let defaults = manifest.lines().find(|line| line.starts_with("default = ")).unwrap();
    assert!(["bake", "debug", "gltf", "zstd"].iter().all(|feature| defaults.contains(feature)));
}
