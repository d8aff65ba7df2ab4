//! The maps and worlds behind ids, and the ids of what they hold.
//!
//! A call that holds several objects at once locks them in this order, so that no two calls wait for each other:
//! scene, field, crowd, search, path, batch, world, filter, map.

use std::sync::{Arc, OnceLock};

use navbake_runtime::{AgentId, Map, ObstacleId, SectorId, TraversalId, World};

use crate::axes::Frame;
use crate::boundary::{Alone, Names, Registry, Shared};
use crate::ids::{NbAgent, NbMap, NbObstacle, NbSector, NbTraversal, NbWorld};
use crate::results::{Failure, NbResult, Outcome};

pub static MAPS: Registry<Arc<MapObject>> = Registry::new("map");
pub static WORLDS: Registry<WorldObject> = Registry::new("world");

/// Its worlds keep it after its id is destroyed.
pub struct MapObject {
    pub id: NbMap,
    pub map: Map,
    pub frame: Frame,
    pub names: Names,
    /// By their numbers.
    agents: Vec<AgentId>,
    sectors: OnceLock<Vec<SectorId>>,
}

pub struct WorldObject {
    pub scope: Scope,
    pub world: World,
    pub map: Arc<MapObject>,
    pub names: Names,
    /// What restoring it lost: the names of baked things, and added shapes.
    pub missing: Vec<String>,
    pub dropped: Vec<ObstacleId>,
}

/// What it takes to give a world's answers to the game, also after the world is gone.
#[derive(Clone, Copy)]
pub struct Scope {
    pub id: NbWorld,
    pub frame: Frame,
}

/// Checks the owner that the id of a `kind` of thing names.
pub fn check_owner(named: u64, own: u64, [kind, owner]: [&str; 2]) -> Outcome {
    match named {
        _ if named == own => Ok(()),
        0 => Err(Failure::new(NbResult::StaleId, format_args!("the {kind} has an id of all zeros"))),
        _ => Err(Failure::new(NbResult::ForeignId, format_args!("the {kind} belongs to another {owner}"))),
    }
}

fn numbered<T: Copy>(list: &[T], number: u64, kind: &str) -> Outcome<T> {
    let item = usize::try_from(number).ok().and_then(|index| list.get(index).copied());
    item.ok_or_else(|| Failure::new(NbResult::StaleId, format_args!("the map has no {kind} number {number}")))
}

impl NbMap {
    pub(crate) fn create(map: Map, frame: Frame) -> Self {
        let agents = map.agents().map(|agent| agent.id).collect();
        let (names, sectors) = Default::default();
        Self {
            id: MAPS.insert(|id| Arc::new(MapObject { id: Self { id }, map, frame, names, agents, sectors })),
        }
    }

    pub(crate) fn get(self) -> Outcome<Arc<MapObject>> {
        Ok(MAPS.shared(self.id)?.clone())
    }
}

impl MapObject {
    pub fn agent_in(&self, agent: NbAgent) -> Outcome<AgentId> {
        check_owner(agent.map.id, self.id.id, ["agent", "map"])?;
        numbered(&self.agents, agent.number, "agent")
    }

    pub fn agent_out(&self, agent: AgentId) -> NbAgent {
        NbAgent { map: self.id, number: agent.index() as u64 }
    }

    pub fn sector_in(&self, sector: NbSector) -> Outcome<SectorId> {
        check_owner(sector.map.id, self.id.id, ["sector", "map"])?;
        let sectors = self.sectors.get_or_init(|| self.map.sectors().map(|sector| sector.id).collect());
        numbered(sectors, sector.number, "sector")
    }

    pub fn sector_out(&self, sector: Option<SectorId>) -> NbSector {
        sector
            .map_or_else(NbSector::default, |sector| NbSector { map: self.id, number: sector.index() as u64 })
    }
}

impl NbWorld {
    pub(crate) fn create(
        map: Arc<MapObject>,
        world: World,
        missing: Vec<String>,
        dropped: Vec<ObstacleId>,
    ) -> Self {
        let id = WORLDS.insert(|id| {
            let scope = Scope { id: Self { id }, frame: map.frame };
            WorldObject { scope, world, map, names: Names::default(), missing, dropped }
        });
        Self { id }
    }

    pub(crate) fn shared(self) -> Outcome<Shared<'static, WorldObject>> {
        WORLDS.shared(self.id)
    }

    pub(crate) fn alone(self) -> Outcome<Alone<'static, WorldObject>> {
        WORLDS.alone(self.id)
    }
}

impl WorldObject {
    pub fn frame(&self) -> Frame {
        self.scope.frame
    }
}

impl Scope {
    pub fn obstacle_in(&self, obstacle: NbObstacle) -> Outcome<ObstacleId> {
        check_owner(obstacle.world.id, self.id.id, ["obstacle", "world"])?;
        Ok(ObstacleId::from_bits(obstacle.number))
    }

    pub fn obstacle_out(&self, obstacle: impl Into<Option<ObstacleId>>) -> NbObstacle {
        obstacle
            .into()
            .map_or_else(NbObstacle::default, |id| NbObstacle { world: self.id, number: id.to_bits() })
    }

    pub fn traversal_in(&self, traversal: NbTraversal) -> Outcome<TraversalId> {
        check_owner(traversal.world.id, self.id.id, ["traversal", "world"])?;
        Ok(TraversalId::from_bits(traversal.number))
    }

    pub fn traversal_out(&self, traversal: impl Into<Option<TraversalId>>) -> NbTraversal {
        traversal
            .into()
            .map_or_else(NbTraversal::default, |id| NbTraversal { world: self.id, number: id.to_bits() })
    }
}
