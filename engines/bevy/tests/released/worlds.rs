use std::error::Error;
use std::fmt::Debug;

use bevy::prelude::*;
use bevy_navbake::navbake_bake::Progress;
use bevy_navbake::navbake_runtime::{self as runtime, InvalidCost, Map, PathRequest, Status};
use bevy_navbake::prelude::*;

use crate::is;

type Answer<T> = Result<T, NavError>;

implement!([Component + Default] NavWorld);
implement!([Component] NavBake);
implement!([Component + Reflect + Debug + Copy + Default + Eq] NavBudget);
implement!([Component + Reflect + Debug + Copy + Eq] InNavWorld);
implement!([Asset + Debug + Clone + From<Map>] NavMap);
implement!([Debug + Clone + PartialEq] NavPath);
implement!([Error + Clone + From<InvalidCost>] NavError);
implement!([EntityEvent + Debug + Clone] NavMapLoaded, NavMapFailed);

const _: fn(&NavMap) -> &Map = NavMap::map;
const _: fn(Entity) -> InNavWorld = InNavWorld;
const _: [fn(NavBudget, Option<u32>) -> NavBudget; 2] =
    [NavBudget::with_search_nodes, NavBudget::with_change_blocks];

const _: fn(Handle<NavMap>) -> NavWorld = NavWorld::new;
const _: fn(&NavWorld) -> bool = NavWorld::is_ready;
const _: fn(&NavWorld) -> usize = NavWorld::agent_count;
const _: fn(&NavWorld) -> Option<&runtime::World> = NavWorld::runtime;
const _: fn(&mut NavWorld) -> Option<&mut runtime::World> = NavWorld::runtime_mut;
const _: fn(&NavWorld, Vec3) -> [f32; 3] = NavWorld::to_map;
const _: fn(&NavWorld, [f32; 3]) -> Vec3 = NavWorld::to_global;

const _: fn(&NavWorld, &NavAgent, Vec3, Vec3) -> Answer<NavPath> = NavWorld::path;
const _: fn(&NavWorld, &NavAgent, Vec3, Vec3) -> Answer<PathRequest> = NavWorld::request;
const _: [fn(&NavWorld, &NavAgent, Vec3, Vec3) -> Answer<bool>; 2] =
    [NavWorld::is_reachable, NavWorld::line_of_sight];
const _: fn(&NavWorld, &NavAgent, Vec3) -> Answer<bool> = NavWorld::is_free;
const _: fn(&NavWorld, &NavAgent, Vec3, f32) -> Answer<Option<Vec3>> = NavWorld::nearest_free;
const _: fn(&NavWorld, &NavAgent, Vec3, Vec3) -> Answer<Option<Vec3>> = NavWorld::slide;
const _: fn(&NavWorld, &NavAgent, Vec3, f32, u64) -> Answer<Option<Vec3>> = NavWorld::random_point;
const _: fn(&NavWorld, Vec3, Vec3) -> Answer<Option<Vec3>> = NavWorld::ray_cast;
const _: fn(&NavWorld, &str) -> Option<Vec3> = NavWorld::marker;
const _: fn(&NavWorld, Vec3) -> Option<&str> = NavWorld::room_at;

const _: fn(BakeOptions) -> NavBake = NavBake::new;
const _: fn(&mut NavBake) = NavBake::rebake;
const _: fn(&NavBake) -> bool = NavBake::is_busy;
const _: fn(&NavBake) -> Option<Progress> = NavBake::progress;
const _: fn(BakeOptions, AgentSpec) -> BakeOptions = bevy_navbake::navbake_bake::BakeOptions::agent;

const _: NavError = NavError::NotLoaded;
const _: fn(String) -> NavError = NavError::UnknownDoor;
const _: fn(Status) -> NavError = NavError::NoPath;
const _: fn(InvalidCost) -> NavError = NavError::Cost;

fn fields(world: NavWorld, bake: NavBake, path: NavPath, error: NavError) {
    is::<(Handle<NavMap>, BakeOptions)>((world.map, bake.options));
    is::<(Vec<Vec3>, f32, f32)>((path.points, path.length, path.cost));
    if let NavError::UnknownAgentType { name, known, .. } = error {
        is::<(String, Vec<String>)>((name, known));
    }
}

fn events(loaded: NavMapLoaded, failed: NavMapFailed) {
    is::<(Entity, Vec<String>)>((loaded.entity, loaded.missing));
    is::<(Entity, String)>((failed.entity, failed.error));
}

#[test]
fn a_world_keeps_its_defaults() {
    let NavBudget { search_nodes, change_blocks, .. } = NavBudget::default();
    assert_eq!([search_nodes, change_blocks], [None::<u32>; 2]);
    assert_eq!(NavWorld::default().map, Handle::default());
}
