//! A scene that is placed and baked, beside its oracle. Points go in and come out in the scene's own space.

use glam::{DVec3, Vec3, Vec3Swizzles};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::internals::{map_from_tables, tables_of};
use navbake_runtime::{AgentId, Field, FieldRequest, Metric, Path, PathRequest, Search, Status, World};

use super::case::{Case, Leaping, Placement};
use crate::oracle::{Columns, Hole, Line, Oracle, Part, Role};

pub struct Level {
    pub world: World,
    pub oracle: Oracle,
    pub placement: Placement,
}

fn placed(case: &Case, part: &Part) -> Part {
    let place = |triangle: &[DVec3; 3]| triangle.map(|corner| case.placement.to_world(corner));
    Part { role: part.role, triangles: part.triangles.iter().map(place).collect() }
}

/// The holes are in world space already.
pub fn oracle_of(case: &Case, parts: &[Part], holes: &[Hole]) -> Oracle {
    let parts: Vec<_> = parts.iter().map(|part| placed(case, part)).collect();
    Oracle::new(Columns::new(&parts, holes), case.body, case.voxel)
}

/// In world space.
fn points_of(path: &Path) -> Vec<DVec3> {
    path.waypoints().iter().map(|waypoint| Vec3::from(waypoint.position).as_dvec3()).collect()
}

/// The length of a line as seen from above.
pub fn in_plan(points: &[DVec3]) -> f64 {
    points.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
}

pub fn scene_of(case: &Case, parts: &[Part]) -> Scene<'static> {
    let mut scene = Scene::new();
    for (index, part) in parts.iter().enumerate() {
        let tag = match part.role {
            Role::Static => Tag::Static,
            Role::NoFloor => Tag::NoFloor,
            Role::Prop => Tag::Obstacle,
            Role::Door => Tag::Door,
        };
        let narrow = |triangle: &[DVec3; 3]| triangle.map(|corner| corner.as_vec3().to_array());
        let triangles: Vec<_> = placed(case, part).triangles.iter().map(narrow).collect();
        scene.add(Node::new(format!("Part{index}"), tag, Mesh::from_triangles(triangles)));
    }
    scene
}

pub fn options_of(case: &Case) -> BakeOptions {
    let (body, Leaping { drop, climb, jump }) = (case.body, case.leaping);
    let walker = AgentSpec::walker("walker", body.radius as f32, body.height as f32, body.step as f32);
    let walker = walker.slope(body.slope as f32).drop(drop as f32).climb(climb as f32).jump(jump as f32);
    BakeOptions::new().voxel_size(case.voxel).agent(walker)
}

impl Level {
    pub fn bake(case: &Case, parts: &[Part]) -> Self {
        let baked = Bake::new(&scene_of(case, parts), &options_of(case)).run().unwrap();
        Self { world: World::new(&baked.map), oracle: oracle_of(case, parts, &[]), placement: case.placement }
    }

    /// As if it had been baked to format 1, whose walkers get their ground from the voxels as the map opens.
    pub fn in_format_1(self) -> Self {
        let mut tables = tables_of(self.world.map()).clone();
        tables.version = 1;
        tables.grid.facets = Default::default();
        tables.grid.facet_starts = Default::default();
        Self { world: World::new(&map_from_tables(tables).unwrap()), ..self }
    }

    /// As the API takes it.
    pub fn point(&self, local: impl Into<DVec3>) -> [f32; 3] {
        self.placement.to_world(local.into()).as_vec3().into()
    }

    pub fn local(&self, point: [f32; 3]) -> DVec3 {
        self.placement.to_local(Vec3::from(point).as_dvec3())
    }

    pub fn trip(&self, from: impl Into<DVec3>, to: impl Into<DVec3>) -> PathRequest {
        PathRequest::new(AgentId::default(), self.point(from), self.point(to)).max_nodes(u32::MAX)
    }

    /// Takes points in world space.
    #[track_caller]
    pub fn assert_legal(&self, points: &[DVec3], line: Line) {
        let Err(breach) = self.oracle.judge(points, line) else { return };
        let local: Vec<_> = points.iter().map(|&at| self.placement.to_local(at).to_array()).collect();
        panic!(
            "{:?} ({:.3} m) at {:.3} in the scene and {:.3} in the world, on the {line:?} line {local:.3?}",
            breach.fault,
            breach.metres,
            self.placement.to_local(breach.at),
            breach.at,
        );
    }

    /// The draped path, if there is one. It and its corners are legal and clear, and reachability agrees.
    #[track_caller]
    pub fn walk(&self, request: &PathRequest) -> Option<Vec<DVec3>> {
        let (mut search, trip) = (Search::new(), self.describe(request));
        let is_reachable = self.world.is_reachable(request);
        for (request, line) in
            [(request.clone().corners(true), Line::Corners), (request.clone(), Line::Draped)]
        {
            let status = search.run(&self.world, &request);
            assert_eq!(status == Status::Found, is_reachable, "{status:?} against is_reachable, {trip}");
            if is_reachable {
                self.assert_legal(&points_of(search.path()), line);
                assert!(self.world.is_path_clear(search.path()), "the {line:?} path is not clear, {trip}");
            }
        }
        is_reachable.then(|| search.path().waypoints().iter().map(|at| self.local(at.position)).collect())
    }

    #[track_caller]
    pub fn assert_found(&self, request: &PathRequest) -> Vec<DVec3> {
        let Some(points) = self.walk(request) else {
            panic!("{:?} {}", Search::new().run(&self.world, request), self.describe(request));
        };
        points
    }

    /// Between two points on the floor that have room: both ways, with neither end moved, and by a field too.
    #[track_caller]
    pub fn assert_walks(&self, from: [f64; 3], to: [f64; 3]) -> Vec<DVec3> {
        let there = self.assert_found(&self.trip(from, to));
        let back = self.assert_found(&self.trip(to, from));
        for (end, given) in
            [(there[0], from), (back[back.len() - 1], from), (back[0], to), (there[there.len() - 1], to)]
        {
            assert!(end.distance(given.into()) < 0.04, "the end {given:.3?} was moved to {end:.3}");
        }
        assert!(self.field_reaches(from, to), "no field leads from {from:.3?} to {to:.3?}");
        there
    }

    /// Between two points on the floor that have room. Neither may be snapped to the other's side.
    #[track_caller]
    pub fn assert_cut_off(&self, from: [f64; 3], to: [f64; 3]) {
        let mut search = Search::new();
        for request in [self.trip(from, to).snap(0.3), self.trip(to, from).snap(0.3)] {
            let status = search.run(&self.world, &request);
            let way: Vec<_> =
                search.path().waypoints().iter().map(|at| self.local(at.position).to_array()).collect();
            assert_eq!(status, Status::Unreachable, "{}, by {way:.3?}", self.describe(&request));
            assert!(!self.world.is_reachable(&request), "is_reachable {}", self.describe(&request));
        }
        assert!(!self.field_reaches(from, to), "a field leads from {from:.3?} to {to:.3?}");
    }

    pub fn field(&self, source: impl Into<DVec3>) -> Field {
        let (mut field, request) = (Field::new(), FieldRequest::new(AgentId::default(), Metric::Metres));
        field.run(&self.world, &request, &[self.point(source)]).unwrap();
        field
    }

    fn field_reaches(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        self.field(from).at(&self.world, self.point(to)).distance().is_some()
    }

    pub fn describe(&self, request: &PathRequest) -> String {
        format!("from {:.3} to {:.3} in the scene", self.local(request.from), self.local(request.to))
    }
}
