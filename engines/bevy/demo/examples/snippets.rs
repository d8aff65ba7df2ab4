//! The shorter pieces of code in docs/bevy.md, so that they are compiled.
#![allow(dead_code, reason = "being compiled is the test")]

use bevy::prelude::*;
use bevy_navbake::prelude::*;

fn main() {}

fn bake_house(mut commands: Commands, assets: Res<AssetServer>) {
    let options = BakeOptions::new().agent(AgentSpec::walker("soldier", 0.25, 1.8, 0.3));
    commands.spawn((WorldAssetRoot(assets.load("house.glb#Scene0")), NavBake::new(options)));
}

fn soldier() -> NavAgent {
    NavAgent::new("soldier")
        .with_may_open(NavAllowed::only(["Front"]))
        .with_may_use(NavAllowed::only(["ladder", "drop"]))
        .with_cost("Mud", 3.0)
        .with_avoid("Lava")
}

fn plan(world: Single<&NavWorld>) -> Result {
    let path = world.path(&NavAgent::new("drone"), vec3(5.0, 1.0, 12.5), vec3(-2.0, 1.0, 0.0))?;
    info!("{} m, by {:?}", path.length, path.points);
    Ok(())
}

fn show_rooms(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<NavGizmos>().1.rooms = true;
}
