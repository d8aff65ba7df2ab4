//! Builds scenes in memory and bakes them.

use std::io::Cursor;

use glam::{DVec3, Vec3};
use navbake_cli::bake::{AgentSpec, BakeOptions, Progress};
use navbake_cli::import::Level;
use navbake_cli::scene::{Obstacle, ObstacleKind, Part, Scene, Triangle};
use navbake_formats::Compression;
use navbake_runtime::internals::tables_of;
use navbake_runtime::{AgentId, Map};

pub type Point = [f32; 3];

pub fn wide(point: Point) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

pub fn narrow(point: DVec3) -> Point {
    point.as_vec3().into()
}

/// A closed box, or a sheet if it is flat on one axis.
pub fn cuboid(min: Point, max: Point) -> Vec<Triangle> {
    let corner = |bits: usize| std::array::from_fn(|axis| [min, max][bits >> axis & 1][axis]);
    let faces = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

pub fn quad([a, b, c, d]: [Point; 4]) -> Vec<Triangle> {
    vec![[a, b, c], [a, c, d]]
}

/// A wall across `axis`, as four boxes around a hole. The hole's extent along `axis` is not used.
pub fn pierced([mut min, mut max]: [Point; 2], axis: usize, hole: [Point; 2]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for side in [(axis + 1) % 3, (axis + 2) % 3] {
        let (mut before, mut after) = (max, min);
        (before[side], after[side]) = (hole[0][side], hole[1][side]);
        triangles.extend([cuboid(min, before), cuboid(after, max)].concat());
        (min[side], max[side]) = (hole[0][side], hole[1][side]);
    }
    triangles
}

pub fn mapped(triangles: &[Triangle], change: impl Fn(DVec3) -> DVec3) -> Vec<Triangle> {
    triangles.iter().map(|triangle| triangle.map(|corner| narrow(change(wide(corner))))).collect()
}

pub fn scene_of(triangles: Vec<Triangle>) -> Scene {
    Scene { statics: vec![Part { name: "Level".into(), triangles }], ..Default::default() }
}

/// A tagged node whose origin is the world's.
pub fn tagged(name: &str, kind: ObstacleKind, triangles: Vec<Triangle>, open: Vec<Triangle>) -> Obstacle {
    let part = Part { name: name.into(), triangles };
    Obstacle {
        part,
        kind,
        position: [0.0; 3],
        rotation: [0.0, 0.0, 0.0, 1.0],
        open,
        ground_area: None,
        alias: None,
    }
}

/// One flyer for each radius.
pub fn options(voxel_size: f64, bounds: Option<[Point; 2]>, radii: &[f32]) -> BakeOptions {
    let flyer = |(index, &radius)| AgentSpec::flyer(&format!("flyer{index}"), radius);
    let mut options = BakeOptions::new().voxel_size(voxel_size);
    options.bounds = bounds.map(|corners| corners.map(|corner| wide(corner).into()));
    options.agents = radii.iter().enumerate().map(flyer).collect();
    options
}

pub fn bake(scene: &Scene, options: &BakeOptions) -> Map {
    navbake_cli::bake::bake(&Level::Scene(scene.clone()), options, &Progress::hidden()).unwrap().map
}

pub fn agents(map: &Map) -> Vec<AgentId> {
    map.agents().map(|agent| agent.id).collect()
}

pub fn bytes_of(map: &Map, compression: Compression) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    tables_of(map).write(compression, &mut file).unwrap();
    file.into_inner()
}
