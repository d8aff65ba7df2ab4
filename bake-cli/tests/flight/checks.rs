//! Puts a world's answers beside the oracles'.

use fastrand::Rng;
use glam::IVec3;
use navbake_cli::scene::Triangle;
use navbake_runtime::{AgentId, Path, PathRequest, Search, Status, World};

use crate::build::{Point, wide};
use crate::levels::RandomLevel;
use crate::oracle::distance::segment_to_triangles;
use crate::oracle::grid::Grid;

/// With no node limit.
pub fn request(agent: AgentId, from: Point, to: Point) -> PathRequest {
    PathRequest::new(agent, from, to).max_nodes(u32::MAX)
}

pub fn find(world: &World, request: &PathRequest) -> (Status, Path) {
    let mut search = Search::new();
    (search.run(world, request), search.path().clone())
}

pub fn points(path: &Path) -> Vec<Point> {
    path.waypoints().iter().map(|waypoint| waypoint.position).collect()
}

pub fn radius(world: &World, agent: AgentId) -> f64 {
    world.map().agents().nth(agent.index()).unwrap().radius.into()
}

pub fn is_solid(world: &World, point: Point) -> bool {
    world.ray_cast(point, point).is_some()
}

pub fn free_point(level: &RandomLevel, world: &World, agent: AgentId, rng: &mut Rng) -> Option<Point> {
    (0..200).map(|_| level.awkward_point(rng)).find(|&point| world.is_free(agent, point))
}

/// The first promise, against the triangles themselves.
#[track_caller]
pub fn assert_clear(points: &[Point], radius: f64, triangles: &[Triangle]) {
    let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(wide)).collect();
    let least = (radius * (1.0 - 1e-6)).max(1e-6);
    for pair in points.windows(2) {
        let distance = segment_to_triangles(wide(pair[0]), wide(pair[1]), &triangles, least);
        assert!(distance >= least, "{pair:?} passes a triangle at {distance} m, with radius {radius}");
    }
}

/// The solid voxels that can matter to any agent of a random level.
pub fn solid_grid(level: &RandomLevel, world: &World) -> Grid<bool> {
    let (min, max) = (level.min.as_ivec3() - 3, level.max.as_ivec3() + 3);
    Grid::new(min, max, |voxel| is_solid(world, level.metres(voxel.as_dvec3() + 0.5)))
}

/// What the oracles make of one agent, given the solid voxels.
pub struct Expected<'a> {
    level: &'a RandomLevel,
    pub agent: AgentId,
    pub blocked: Grid<bool>,
    pub components: Grid<u32>,
}

impl<'a> Expected<'a> {
    pub fn new(level: &'a RandomLevel, world: &World, solid: &Grid<bool>, agent: AgentId) -> Self {
        let radius = radius(world, agent) / level.voxel_size;
        let blocked = solid.grown(radius, level.min.as_ivec3(), level.max.as_ivec3());
        Self { level, agent, components: blocked.flood(), blocked }
    }

    pub fn for_each_agent(level: &'a RandomLevel, world: &World) -> Vec<Self> {
        let solid = solid_grid(level, world);
        world.map().agents().map(|agent| Self::new(level, world, &solid, agent.id)).collect()
    }

    pub fn voxel(&self, point: Point) -> IVec3 {
        self.level.voxels(point).floor().as_ivec3()
    }

    /// 0 where the agent does not fit.
    pub fn component(&self, point: Point) -> u32 {
        self.components.get(self.voxel(point)).unwrap_or(0)
    }

    #[track_caller]
    pub fn assert_free_space(&self, world: &World) {
        for (voxel, is_blocked) in self.blocked.iter() {
            let centre = self.level.metres(voxel.as_dvec3() + 0.5);
            assert_eq!(world.is_free(self.agent, centre), !is_blocked, "{voxel} for {:?}", self.agent);
        }
    }

    #[track_caller]
    pub fn assert_stays_free(&self, points: &[Point]) {
        for pair in points.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|point| self.level.voxels(point));
            assert!(self.component(pair[1]) != 0, "{to} is not in free space");
            assert!(!self.blocked.meets(from, to, 0.0), "{from} to {to} touches a blocked voxel");
        }
    }

    /// The first two promises, for a request between free points. Returns the path if there is one.
    #[track_caller]
    pub fn assert_path(&self, world: &World, request: &PathRequest) -> Option<Vec<Point>> {
        let is_connected = self.component(request.from) == self.component(request.to);
        let mut search = Search::new();
        let (status, points) = (search.run(world, request), points(search.path()));
        assert_eq!(world.is_reachable(request), is_connected, "{request:?}");
        if !is_connected {
            assert_eq!((status, search.expanded(), points.len()), (Status::Unreachable, 0, 0), "{request:?}");
            return None;
        }
        assert_eq!(status, Status::Found, "{request:?}");
        assert_eq!([points[0], points[points.len() - 1]], [request.from, request.to]);
        self.assert_stays_free(&points);
        let is_seen = |pair: &[Point]| world.line_of_sight(self.agent, pair[0], pair[1]);
        assert!(points.windows(2).all(is_seen), "sight denies a segment of {points:?} for {request:?}");
        if is_seen(&[request.from, request.to]) {
            assert_eq!((points.len(), search.expanded()), (2, 0), "{request:?} is a straight flight");
        }
        Some(points)
    }
}
