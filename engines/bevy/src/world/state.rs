//! The component that holds a world and its crowd.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_asset::{AssetLoadError, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_transform::components::Transform;
use navbake_runtime::{Crowd, World};

use super::frame::Frame;
use super::words::Words;
use crate::map::NavMap;

/// One match on one map, with its own doors, obstacles and agents. It also answers direct queries.
///
/// Put it on the level's root. The map stands where that entity does and turns with it, but is never scaled: the
/// log warns of that. The map may load late: until then agents wait and queries fail.
#[derive(Component, Default)]
#[require(Transform, NavBudget)]
pub struct NavWorld {
    /// When this asset is reloaded, the world's changes are carried over. Another handle starts a fresh world.
    pub map: Handle<NavMap>,
    pub(crate) loaded: Option<Loaded>,
    pub(crate) frame: Frame,
    /// That of its entity when its meshes were last read for a bake, which the map then has too.
    pub(crate) baked_scale: Option<Vec3>,
    pub(crate) is_misscaled: bool,
    pub(crate) failure: Option<Arc<AssetLoadError>>,
}

impl NavWorld {
    /// A world on this map.
    pub fn new(map: Handle<NavMap>) -> Self {
        Self { map, ..Self::default() }
    }

    /// Whether its map has loaded.
    pub fn is_ready(&self) -> bool {
        self.loaded.is_some()
    }

    /// The runtime's world, for every query that it has. Its points are [in the map's space](Self::to_map).
    pub fn runtime(&self) -> Option<&World> {
        Some(&self.loaded.as_ref()?.world)
    }

    /// The same, for changes that have no component, such as switching off a baked traversal.
    pub fn runtime_mut(&mut self) -> Option<&mut World> {
        Some(self.loaded.as_mut()?.edit())
    }

    /// The number of agents that were active in it in the last tick.
    pub fn agent_count(&self) -> usize {
        self.loaded.as_ref().map_or(0, |loaded| loaded.crowd.len())
    }

    /// A global point in the map's space. The two are the same while this entity stands at the origin, unturned.
    pub fn to_map(&self, point: Vec3) -> [f32; 3] {
        self.frame.point_to_map(point).into()
    }

    /// The inverse of [`Self::to_map`].
    pub fn to_global(&self, point: [f32; 3]) -> Vec3 {
        self.frame.point_to_global(point.into())
    }
}

/// The most work that a world does in one tick.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavBudget {
    /// The nodes that its agents' path searches share. `None`, the default, is 500 and one more for each agent.
    pub search_nodes: Option<u32>,
    /// The blocks of 32³ voxels, for one agent type, that are rebuilt for obstacles, holes and areas. A change counts
    /// once all of its blocks are done. With `None`, the default, every change counts in the same tick.
    pub change_blocks: Option<u32>,
}

impl NavBudget {
    /// Sets [`Self::search_nodes`].
    pub fn with_search_nodes(self, search_nodes: Option<u32>) -> Self {
        Self { search_nodes, ..self }
    }

    /// Sets [`Self::change_blocks`].
    pub fn with_change_blocks(self, change_blocks: Option<u32>) -> Self {
        Self { change_blocks, ..self }
    }
}

/// What a world has once its map is there.
pub(crate) struct Loaded {
    pub handle: Handle<NavMap>,
    pub map: NavMap,
    pub world: World,
    pub crowd: Crowd,
    pub words: Words,
    /// Changes with a fresh world, in which no earlier handle holds.
    pub world_stamp: Stamp,
    /// Changes with a reload too.
    pub map_stamp: Stamp,
    /// Changes with every edit too.
    pub edit_stamp: Stamp,
}

impl Loaded {
    pub fn new(handle: Handle<NavMap>, map: NavMap, world: World) -> Self {
        let stamp = Stamp::next();
        Self {
            handle,
            map,
            world,
            crowd: Crowd::new(),
            words: Words::default(),
            world_stamp: stamp,
            map_stamp: stamp,
            edit_stamp: stamp,
        }
    }

    pub fn edit(&mut self) -> &mut World {
        self.edit_stamp = Stamp::next();
        &mut self.world
    }
}

/// A number that is never given out twice, so it also tells a `NavWorld` from the one that it replaced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
