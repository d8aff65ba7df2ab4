//! A level in play: a shared map, and what one match has done to it.

mod areas;
mod budget;
mod cells;
mod change;
mod donor;
mod error;
mod free_space;
mod history;
mod leaps;
mod obstacle;
mod placing;
mod prepared;
mod rebuild;
mod remesh;
mod restore;
mod save;
mod traversals;
mod update;

use std::{fmt, sync::Arc};

use glam::IVec3;
use navbake_core::grid::Span;
use rustc_hash::FxHashMap;

pub use areas::{AreaShape, PaintedArea, check_areas};
pub use change::Change;
pub use error::WorldError;
pub use history::{Revision, Subject};
pub use obstacle::PathfindingObstacle;
pub use prepared::PreparedChanges;
pub use restore::Restored;
pub use save::SaveError;

use self::areas::AreaNames;
use self::free_space::{AgentState, FreeSpace, Variant};
use self::history::History;
use self::traversals::{Entries, baked_traversals};
use crate::map::{AgentId, Map, ObstacleId, ObstacleKind, Pose};
use crate::space::{
    AreaVoxels, ComponentSet, Components, DoorState, Filter, Geometry, ObstacleState, OpenSpace,
    PlacedSolids, Snapshot, Solids,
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
    /// Everything added, carved or moved in play, and all areas.
    placed: Arc<Shapes>,
    /// The sum of the weights of all that is placed.
    weight: u64,
    next_handle: u64,
    solids: Arc<PlacedSolids>,
    areas: Arc<AreaVoxels>,
    area_names: Arc<AreaNames>,
    traversals: Arc<Entries>,
    agents: Vec<AgentState>,
    pub(crate) history: History,
}

type Shapes = FxHashMap<ObstacleId, Arc<Placed>>;

/// A shape that was added, carved, painted or moved.
struct Placed {
    obstacle: PathfindingObstacle,
    role: Role,
    /// The number of blocks that the box around it overlaps, or that a floor crosses.
    weight: u64,
    /// Each block that it has voxels in, and the box around those.
    blocks: Vec<(IVec3, Span)>,
}

#[derive(Clone, PartialEq)]
enum Role {
    Solid,
    Hole,
    Area { name: Arc<str>, is_floor: bool },
}

impl World {
    /// The level as exported: doors closed and props in their places.
    ///
    /// The first world on a map with areas lays those out, which takes a moment. Later ones share that.
    pub fn new(map: &Map) -> Self {
        Self { traversals: Arc::new(baked_traversals(map)), ..Self::bare(map).with_baked_areas() }
    }

    /// Without the map's areas and traversals.
    fn bare(map: &Map) -> Self {
        Self {
            map: map.clone(),
            states: Arc::default(),
            placed: Arc::default(),
            weight: 0,
            next_handle: 1,
            solids: Arc::default(),
            areas: Arc::default(),
            area_names: Arc::default(),
            traversals: Arc::default(),
            agents: vec![AgentState::as_baked(); map.agents().len()],
            history: History::new(),
        }
    }

    /// The map under this world.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where an obstacle, a hole or a shape of an area is now. `None` for a stale handle. A door keeps its exported pose.
    pub fn pose(&self, id: ObstacleId) -> Option<Pose> {
        if let Some(placed) = self.placed.get(&self.own(id)?) {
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

    /// The handle with the mark that this world gave it. `None` if it is another world's.
    fn own(&self, id: ObstacleId) -> Option<ObstacleId> {
        let own = self.placed.get_key_value(&id).map_or(id, |(&own, _)| own);
        own.1.admits(id.1).then_some(own)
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
            painted: state.painted.as_ref().map(|painted| &*painted.patches),
            ..Geometry::new(&self.map, agent, &state.plain.patches, &self.states)
        })
    }

    /// The agent's free space with the doors as they stand. `None` if the map has no such agent.
    #[inline]
    pub(crate) fn space(&self, agent: AgentId) -> Option<OpenSpace<'_>> {
        Some(self.geometry(agent)?.filtered(Filter::default()))
    }

    pub(crate) fn snapshot(&self, agent: AgentId) -> Option<Snapshot> {
        let state = self.agents.get(agent.index())?;
        let (patches, painted) =
            (state.plain.patches.clone(), state.painted.as_ref().map(|own| own.patches.clone()));
        let placed = self.map.bodies()[agent.index()].gait.is_some().then(|| self.solids.clone());
        Some(Snapshot { placed, map: self.map.clone(), agent, patches, painted, states: self.states.clone() })
    }

    /// What goes with a view of this world.
    #[inline]
    pub(crate) fn free_space(&self, geometry: &Geometry) -> &FreeSpace {
        let variant = if geometry.is_painted() { Variant::Painted } else { Variant::Plain };
        self.agents[geometry.agent.index()].get(variant)
    }

    pub(crate) fn components(&self, geometry: &Geometry, opens_all_doors: bool) -> &Arc<Components> {
        let set = if opens_all_doors && self.has_baked_obstacles() {
            ComponentSet::DoorsOpened
        } else {
            ComponentSet::DoorsAsTheyStand
        };
        &self.free_space(geometry).components[set.index()]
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
