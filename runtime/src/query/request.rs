//! What to search for.

use std::sync::Arc;

use crate::map::AgentId;
use crate::space::{Costs, Doors, Filter, Traversals};

/// A question about the way from one point to another.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct PathRequest {
    /// Who is going.
    pub agent: AgentId,
    /// The start, in metres.
    pub from: [f32; 3],
    /// The goal, in metres.
    pub to: [f32; 3],
    /// The closed doors that it may open. By default none.
    pub doors: Doors,
    /// The search gives up after expanding this many nodes. By default 10,000.
    pub max_nodes: u32,
    /// Whether to find a partial path to the closest reachable place when there is none to the goal.
    /// By default false.
    ///
    /// For a goal indoors, that is in the reachable sectors the fewest doors and doorways from its room.
    pub closest: bool,
    /// How far an end may be moved to where the agent fits, in metres.
    ///
    /// By default twice the sum of two voxels and the agent's radius, rounded up to voxels. A walker's
    /// end first drops to what is under it: by up to 2 m or its height, unless this is less than the default.
    pub snap: Option<f32>,
    /// Stops this many metres short of each corner and swings wide, so that one turn becomes two gentler
    /// ones. By default 0.
    pub back_off: f32,
    /// Rounds each corner to an arc of this radius in metres, or a tighter one where there is no room.
    /// By default 0.
    pub turn_radius: f32,
    /// Whether a walker's path has only the points at which it turns as seen from above, each on the floor.
    /// By default false: it also has one wherever the floor bends. A flyer's path is the same either way.
    pub corners: bool,
    /// Whether to take more time for a path that is nearly always within 1% of the shortest. By default false:
    /// nearly all paths are then within 3 to 6%, and the rest within 10%. It has no effect among areas or with traversals or several goals.
    pub shortest: bool,
    /// What a metre costs in each area, and which are forbidden. By default it costs 1 everywhere.
    pub costs: Costs,
    /// The traversals that it may use. By default none.
    pub may_use: Traversals,
    /// How high over the ground a flyer would like its centre to be, in metres. It may fly higher, and flies lower
    /// where it has to or the detour is not worth it. By default 0. A walker's path does not change.
    pub preferred_height: f32,
    /// The same for its distance from walls and ceilings.
    pub wall_distance: f32,
    /// In place of `to`.
    pub(crate) goals: Option<Arc<[[f32; 3]]>>,
    pub(crate) coarse: bool,
    /// Whether a flyer's search leaves out the work that seldom saves more than a few percent.
    pub(crate) hasty: bool,
}

impl PathRequest {
    pub(crate) const DEFAULT_MAX_NODES: u32 = 10_000;

    /// A request with the defaults.
    pub fn new(agent: AgentId, from: [f32; 3], to: [f32; 3]) -> Self {
        Self {
            agent,
            from,
            to,
            doors: Doors::none(),
            max_nodes: Self::DEFAULT_MAX_NODES,
            closest: false,
            snap: None,
            back_off: 0.0,
            turn_radius: 0.0,
            corners: false,
            shortest: false,
            costs: Costs::new(),
            may_use: Traversals::none(),
            preferred_height: 0.0,
            wall_distance: 0.0,
            goals: None,
            coarse: true,
            hasty: false,
        }
    }

    /// A request for the cheapest way to any of some goals. [`Path::goal`](crate::Path::goal) names the winner.
    ///
    /// Goals that are blocked or cut off are passed over. [`Self::to`](#structfield.to) is not read.
    pub fn to_any(agent: AgentId, from: [f32; 3], goals: &[[f32; 3]]) -> Self {
        Self { goals: Some(goals.into()), ..Self::new(agent, from, from) }
    }

    /// What the search may use of the world.
    pub(crate) fn filter(&self) -> Filter<'_> {
        self.doors.filter().with_costs(&self.costs).using(&self.may_use)
    }

    /// The points of which the path is to reach one.
    pub(crate) fn goals(&self) -> &[[f32; 3]] {
        self.goals.as_deref().unwrap_or(std::slice::from_ref(&self.to))
    }

    /// Sets [`Self::costs`](#structfield.costs).
    pub fn costs(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Sets [`Self::may_use`](#structfield.may_use).
    pub fn may_use(self, may_use: Traversals) -> Self {
        Self { may_use, ..self }
    }

    /// Sets [`Self::preferred_height`](#structfield.preferred_height).
    pub fn preferred_height(self, preferred_height: f32) -> Self {
        Self { preferred_height, ..self }
    }

    /// Sets [`Self::wall_distance`](#structfield.wall_distance).
    pub fn wall_distance(self, wall_distance: f32) -> Self {
        Self { wall_distance, ..self }
    }

    /// Sets [`Self::doors`](#structfield.doors).
    pub fn doors(self, doors: Doors) -> Self {
        Self { doors, ..self }
    }

    /// Sets [`Self::max_nodes`](#structfield.max_nodes). `u32::MAX` is as good as no limit.
    pub fn max_nodes(self, max_nodes: u32) -> Self {
        Self { max_nodes, ..self }
    }

    /// Sets [`Self::closest`](#structfield.closest).
    pub fn closest(self, closest: bool) -> Self {
        Self { closest, ..self }
    }

    /// Sets [`Self::snap`](#structfield.snap).
    pub fn snap(self, snap: f32) -> Self {
        Self { snap: Some(snap), ..self }
    }

    /// Sets [`Self::back_off`](#structfield.back_off).
    pub fn back_off(self, back_off: f32) -> Self {
        Self { back_off, ..self }
    }

    /// Sets [`Self::corners`](#structfield.corners).
    pub fn corners(self, corners: bool) -> Self {
        Self { corners, ..self }
    }

    /// Sets [`Self::shortest`](#structfield.shortest).
    pub fn shortest(self, shortest: bool) -> Self {
        Self { shortest, ..self }
    }

    /// Sets [`Self::turn_radius`](#structfield.turn_radius).
    pub fn turn_radius(self, turn_radius: f32) -> Self {
        Self { turn_radius, ..self }
    }
}

/// The same request, searched on boxes alone. The benchmark measures the coarse graphs against it.
pub fn without_coarse_graphs(request: PathRequest) -> PathRequest {
    PathRequest { coarse: false, ..request }
}
