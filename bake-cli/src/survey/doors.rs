//! Acts on all doors at once.

use navbake_runtime::{Change, DoorState, Map, ObstacleId, ObstacleKind, World};

pub fn of_kind(map: &Map, kind: ObstacleKind) -> impl Iterator<Item = ObstacleId> {
    map.obstacles().filter(move |found| found.kind == kind).map(|found| found.id)
}

/// Windows stay as they are.
pub fn open_every_door(world: &mut World) {
    let closed = |&id: &ObstacleId| world.door_state(id) == Some(DoorState::Closed);
    let changes: Vec<_> = of_kind(world.map(), ObstacleKind::Door).filter(closed).map(Change::Open).collect();
    world.apply(changes).expect("closed doors open");
}
