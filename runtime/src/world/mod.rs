//! A level in play: a shared map, and what one match has done to it.

mod change;
mod error;
mod history;
mod obstacle;
mod rebuild;
mod remesh;
mod save;
mod update;

use std::{fmt, sync::Arc};

use glam::IVec3;
use navbake_core::grid::Span;
use rustc_hash::FxHashMap;

pub use change::Change;
pub use error::WorldError;
pub use history::Revision;
pub use obstacle::PathfindingObstacle;
pub use save::{Restored, SaveError};

use self::history::History;
use crate::map::{AgentId, Map, ObstacleId, ObstacleKind, Pose};
use crate::space::{
    ComponentSet, Components, DoorState, Filter, Geometry, ObstacleState, OpenSpace, Patches, PlacedSolids,
    Snapshot, Solids,
};

/// A [`Map`] with its doors, its props and whatever a game adds. All queries go through one.
///
/// A world holds only how it differs from its map, so a new one costs next to nothing. Queries take
/// `&World`, and any number of threads can run them at once.
#[derive(Clone)]
pub struct World {
    map: Map,
    /// Of each baked obstacle. Ends early where the rest are as exported.
    states: Arc<Vec<ObstacleState>>,
    /// Everything added, carved or moved in play.
    placed: FxHashMap<ObstacleId, Arc<Placed>>,
    /// The sum of the weights of all that is placed.
    weight: u64,
    next_handle: u64,
    solids: Arc<PlacedSolids>,
    agents: Vec<AgentState>,
    pub(crate) history: History,
}

/// A shape that was added, carved or moved in play.
struct Placed {
    obstacle: PathfindingObstacle,
    carved: bool,
    /// The number of blocks that the box around it overlaps.
    weight: u64,
    /// Each block that it has voxels in, and the box around those.
    blocks: Vec<(IVec3, Span)>,
}

#[derive(Clone)]
struct AgentState {
    patches: Arc<Patches>,
    /// Indexed by [`ComponentSet`].
    components: [Arc<Components>; 2],
}

impl World {
    /// The level as exported: doors closed and props in their places.
    pub fn new(map: &Map) -> Self {
        let agent = AgentState {
            patches: Arc::default(),
            components: ComponentSet::ALL.map(|set| Components::new(set).into()),
        };
        Self {
            map: map.clone(),
            states: Arc::default(),
            placed: FxHashMap::default(),
            weight: 0,
            next_handle: 1,
            solids: Arc::default(),
            agents: vec![agent; map.agents().len()],
            history: History::new(),
        }
    }

    /// The map under this world.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where an obstacle or hole is now. `None` for a stale handle. A door keeps its exported pose.
    pub fn pose(&self, id: ObstacleId) -> Option<Pose> {
        if let Some(placed) = self.placed.get(&id) {
            return Some(placed.obstacle.pose);
        }
        self.standing(id)?;
        self.map.obstacle_info(id).map(|info| info.pose)
    }

    /// The state of a door or window. `None` for any other handle.
    pub fn door_state(&self, id: ObstacleId) -> Option<DoorState> {
        let (index, record) = self.map.obstacle_record(id)?;
        (ObstacleKind::of(record) != ObstacleKind::Prop).then(|| match self.state(index) {
            ObstacleState::Exported => DoorState::Closed,
            ObstacleState::Open => DoorState::Open,
            ObstacleState::Gone => DoorState::Destroyed,
        })
    }

    fn state(&self, index: usize) -> ObstacleState {
        self.states.get(index).copied().unwrap_or(ObstacleState::Exported)
    }

    /// The index and kind of a baked obstacle that has not left its place.
    fn standing(&self, id: ObstacleId) -> Option<(usize, ObstacleKind)> {
        let (index, record) = self.map.obstacle_record(id)?;
        (self.state(index) != ObstacleState::Gone).then(|| (index, ObstacleKind::of(record)))
    }

    #[inline]
    pub(crate) fn solids(&self) -> Solids<'_> {
        Solids::in_play(&self.map, &self.states, &self.solids)
    }

    /// `None` if the map has no such agent.
    pub(crate) fn geometry(&self, agent: AgentId) -> Option<Geometry<'_>> {
        self.agents.get(agent.index()).map(|state| Geometry {
            placed: Some(&self.solids),
            ..Geometry::new(&self.map, agent, &state.patches, &self.states)
        })
    }

    /// The agent's free space with the doors as they stand. `None` if the map has no such agent.
    #[inline]
    pub(crate) fn space(&self, agent: AgentId) -> Option<OpenSpace<'_>> {
        Some(self.geometry(agent)?.filtered(Filter::default()))
    }

    pub(crate) fn snapshot(&self, agent: AgentId) -> Option<Snapshot> {
        let patches = self.agents.get(agent.index())?.patches.clone();
        let placed = self.map.bodies()[agent.index()].gait.is_some().then(|| self.solids.clone());
        Some(Snapshot { placed, map: self.map.clone(), agent, patches, states: self.states.clone() })
    }

    /// The agent must be one of the map's.
    pub(crate) fn components(&self, agent: AgentId, opens_all_doors: bool) -> &Arc<Components> {
        let set = if opens_all_doors && self.has_baked_obstacles() {
            ComponentSet::DoorsOpened
        } else {
            ComponentSet::DoorsAsTheyStand
        };
        &self.agents[agent.index()].components[set.index()]
    }

    /// The sets that are kept up to date. Without baked obstacles there are no doors, and one serves as both.
    fn component_sets(&self) -> &'static [ComponentSet] {
        if self.has_baked_obstacles() { &ComponentSet::ALL } else { &[ComponentSet::DoorsAsTheyStand] }
    }

    fn has_baked_obstacles(&self) -> bool {
        !self.map.tables().scene.obstacles.is_empty()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("map", &self.map)
            .field("placed", &self.placed.len())
            .finish_non_exhaustive()
    }
}
