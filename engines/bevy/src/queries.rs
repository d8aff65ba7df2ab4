//! Direct questions to a world, in global space.

use std::cell::RefCell;

use bevy_math::Vec3;
use navbake_runtime::{Area, PathRequest, Search, Status, World};

use crate::agents::NavAgent;
use crate::error::NavError;
use crate::world::NavWorld;

thread_local! {
    /// A search keeps its memory from call to call. One for each thread lets queries take `&NavWorld`.
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// Straight segments that keep an agent clear of everything solid, and any traversals between them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NavPath {
    /// Global, from the start to the goal. A walker's are those of its feet.
    pub points: Vec<Vec3>,
    /// In metres.
    pub length: f32,
    /// Each metre by its area, and each traversal by its own cost.
    pub cost: f32,
}

/// Points are global, and a walker's are those of its feet. A [`NavAgent`] says who is asking, and need not be on
/// an entity. Its doors, costs and traversals count for paths, reachability and random points.
///
/// Those that return a `Result` fail while the map is not loaded, and for an agent that the map refuses. The others
/// then give `None`.
impl NavWorld {
    /// Searches to the end, in this call and outside the budget.
    pub fn path(&self, agent: &NavAgent, from: Vec3, to: Vec3) -> Result<NavPath, NavError> {
        let (world, request) = (self.loaded_world()?, self.request(agent, from, to)?);
        SEARCH.with_borrow_mut(|search| match search.run(world, &request) {
            Status::Found => {
                let path = search.path();
                let points =
                    path.waypoints().iter().map(|waypoint| self.to_global(waypoint.position)).collect();
                Ok(NavPath { points, length: path.length(), cost: path.cost() })
            }
            status => Err(NavError::NoPath(status)),
        })
    }

    /// Whether a path exists. It takes no search to tell.
    pub fn is_reachable(&self, agent: &NavAgent, from: Vec3, to: Vec3) -> Result<bool, NavError> {
        Ok(self.loaded_world()?.is_reachable(&self.request(agent, from, to)?))
    }

    /// Whether the agent can go straight from one point to the other. Both must be free.
    pub fn line_of_sight(&self, agent: &NavAgent, from: Vec3, to: Vec3) -> Result<bool, NavError> {
        let world = self.loaded_world()?;
        Ok(world.line_of_sight(agent.type_in(world.map())?, self.to_map(from), self.to_map(to)))
    }

    /// Whether the agent fits at a point.
    pub fn is_free(&self, agent: &NavAgent, point: Vec3) -> Result<bool, NavError> {
        let world = self.loaded_world()?;
        Ok(world.is_free(agent.type_in(world.map())?, self.to_map(point)))
    }

    /// The nearest point at which the agent fits, if there is one within so many metres on this side of any wall.
    pub fn nearest_free(&self, agent: &NavAgent, point: Vec3, within: f32) -> Result<Option<Vec3>, NavError> {
        let world = self.loaded_world()?;
        let found = world.nearest_free(agent.type_in(world.map())?, self.to_map(point), within);
        Ok(found.map(|point| self.to_global(point)))
    }

    /// Where a body ends that moves towards a point and slides along walls. It moves a player without physics.
    ///
    /// `None` if the agent fits nowhere near the start.
    pub fn slide(&self, agent: &NavAgent, from: Vec3, to: Vec3) -> Result<Option<Vec3>, NavError> {
        let world = self.loaded_world()?;
        let end = world.slide(agent.type_in(world.map())?, self.to_map(from), self.to_map(to));
        Ok(end.map(|point| self.to_global(point)))
    }

    /// A point within so many metres that the agent can get to. The same seed gives the same point.
    pub fn random_point(
        &self,
        agent: &NavAgent,
        from: Vec3,
        within: f32,
        seed: u64,
    ) -> Result<Option<Vec3>, NavError> {
        let request = self.request(agent, from, from)?;
        let found = self.loaded_world()?.random_point_for(&request, Area::Within(within), seed);
        Ok(found.map(|point| self.to_global(point)))
    }

    /// Where a segment first meets a solid voxel.
    pub fn ray_cast(&self, from: Vec3, to: Vec3) -> Result<Option<Vec3>, NavError> {
        let hit = self.loaded_world()?.ray_cast(self.to_map(from), self.to_map(to));
        Ok(hit.map(|hit| self.to_global(hit.position)))
    }

    /// Where the marker with this name is.
    pub fn marker(&self, name: &str) -> Option<Vec3> {
        Some(self.to_global(self.runtime()?.map().marker(name)?))
    }

    /// The name of the room, or the sector of open space, at a point.
    pub fn room_at(&self, point: Vec3) -> Option<&str> {
        let world = self.runtime()?;
        Some(world.map().sector_info(world.sector_at(self.to_map(point))?)?.name)
    }

    /// The runtime's request for this trip, for what else [`Self::runtime`] answers.
    pub fn request(&self, agent: &NavAgent, from: Vec3, to: Vec3) -> Result<PathRequest, NavError> {
        let options = self.loaded.as_ref().ok_or(NavError::NotLoaded)?.options_of(agent)?;
        Ok(PathRequest::new(options.agent, self.to_map(from), self.to_map(to))
            .doors(options.pilot.doors)
            .costs(options.pilot.costs)
            .may_use(options.pilot.may_use)
            .max_nodes(options.pilot.max_nodes)
            .turn_radius(options.pilot.turn_radius))
    }

    fn loaded_world(&self) -> Result<&World, NavError> {
        self.runtime().ok_or(NavError::NotLoaded)
    }
}
