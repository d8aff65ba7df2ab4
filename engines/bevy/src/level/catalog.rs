//! The baked things of a map that a node can stand for, by the stems of their names.

use std::collections::HashMap;

use bevy_math::Vec3;
use navbake_bake::NodeName;
use navbake_runtime::{Map, ObstacleId, ObstacleKind};

use crate::scene::stem_of;

#[derive(Default)]
pub(super) struct Catalog(HashMap<String, Vec<Thing>>);

pub(super) struct Thing {
    pub id: ObstacleId,
    pub name: String,
    /// Of its node's origin, as exported.
    pub position: Vec3,
    pub is_door: bool,
}

impl Thing {
    /// Whether it has just the name of a node, less that node's tag.
    pub fn is_named(&self, node_name: &str) -> bool {
        let node = NodeName::parse(node_name);
        [node.stem(), &node.bare_stem()]
            .iter()
            .any(|stem| self.name.strip_prefix(stem) == Some(node.copy_number()))
    }
}

impl Catalog {
    pub fn of(map: &Map) -> Self {
        let obstacles = map.obstacles().map(|it| (it.id, it.name, it.pose, it.kind != ObstacleKind::Prop));
        let volumes = map.areas().filter(|area| !area.is_floor).map(|it| (it.id, it.name, it.pose, false));
        let mut catalog = Self::default();
        for (id, name, pose, is_door) in obstacles.chain(volumes) {
            let thing = Thing { id, name: name.to_owned(), position: pose.position.into(), is_door };
            catalog.0.entry(stem_of(name)).or_default().push(thing);
        }
        catalog
    }

    /// Those that a node with this name may be.
    pub fn namesakes(&self, node_name: &str) -> &[Thing] {
        self.0.get(&stem_of(node_name)).map_or(&[], Vec::as_slice)
    }
}
