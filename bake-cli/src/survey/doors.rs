//! Acts on all doors at once.

use navbake_runtime::{Change, DoorState, Map, ObstacleId, ObstacleKind, World};

pub fn of_kind(map: &Map, kind: ObstacleKind) -> impl Iterator<Item = ObstacleId> {
    map.obstacles().filter(move |found| found.kind == kind).map(|found| found.id)
}

/// Windows stay as they are.
pub fn open_every_door(world: &mut World) {
    *world = opened(world, ObstacleKind::Door);
}

/// A copy in which all doors, or all windows, are open.
pub fn opened(world: &World, kind: ObstacleKind) -> World {
    let closed = of_kind(world.map(), kind).filter(|&id| world.door_state(id) == Some(DoorState::Closed));
    let mut opened = world.clone();
    opened.apply(closed.map(Change::Open)).expect("closed doors and windows open");
    opened
}
