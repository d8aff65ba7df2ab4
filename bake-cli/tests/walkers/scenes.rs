//! Small levels, built from boxes.

use fastrand::Rng;
use glam::{Quat, Vec3};
use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::Level;
use navbake_cli::scene::{Part, Scene, Triangle};
use navbake_runtime::{AgentId, PathRequest, World};

pub const RADIUS: f32 = 0.2;
pub const HEIGHT: f32 = 1.7;
pub const STEP: f32 = 0.3;

pub fn walker() -> AgentSpec {
    AgentSpec::walker("walker", RADIUS, HEIGHT, STEP)
}

pub fn quad([a, b, c, d]: [[f32; 3]; 4]) -> Vec<Triangle> {
    vec![[a, b, c], [a, c, d]]
}

/// From -6 to 6 along x and z.
pub fn floor() -> Vec<Triangle> {
    quad([[-6.0, 0.0, -6.0], [-6.0, 0.0, 6.0], [6.0, 0.0, 6.0], [6.0, 0.0, -6.0]])
}

pub fn turned_box(centre: Vec3, size: Vec3, rotation: Quat) -> Vec<Triangle> {
    let corner = |bits: usize| {
        let signs = Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        (centre + rotation * (signs * size)).to_array()
    };
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<Triangle> {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    turned_box(min.midpoint(max), max - min, Quat::IDENTITY)
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + random.f32() * (high - low)
}

/// A floor with kerbs, walls, beams and ramps at random, and a bridge that a ramp leads up to.
pub fn clutter(random: &mut Rng) -> Vec<Triangle> {
    clutter_parts(random).concat()
}

pub fn clutter_parts(random: &mut Rng) -> Vec<Vec<Triangle>> {
    let mut parts = vec![floor(), cuboid([1.0, 2.2, -5.0], [5.0, 2.3, -3.0])];
    parts.push(quad([[-4.0, 0.0, -5.0], [-4.0, 0.0, -3.5], [1.0, 2.3, -3.5], [1.0, 2.3, -5.0]]));
    for index in 0..16 {
        let mut any = |low, high| between(random, low, high);
        let (y, size, tilt) = match index % 4 {
            0 => (0.0, Vec3::new(any(1.0, 3.0), any(0.1, 0.8), any(1.0, 3.0)), 0.0),
            1 => (1.0, Vec3::new(any(1.0, 4.0), 2.0, any(0.0, 0.3)), 0.0),
            2 => (any(1.5, 2.4), Vec3::new(any(1.0, 3.0), 0.1, any(0.2, 2.0)), 0.0),
            _ => (0.2, Vec3::new(any(1.5, 3.0), 0.1, any(1.0, 2.0)), any(0.1, 0.6)),
        };
        let rotation = Quat::from_rotation_y(any(0.0, 3.0)) * Quat::from_rotation_z(tilt);
        parts.push(turned_box(Vec3::new(any(-5.0, 5.0), y, any(-2.5, 5.0)), size, rotation));
    }
    parts
}

pub fn scene(triangles: &[Triangle]) -> Scene {
    Scene { statics: vec![Part { name: "Level".into(), triangles: triangles.to_vec() }], ..Scene::default() }
}

pub fn world_of(scene: Scene, agent: AgentSpec, voxel_size: f64) -> World {
    world_at(scene, agent, voxel_size, 0.0)
}

/// For a scene that lies this many metres out on each axis.
pub fn world_at(scene: Scene, agent: AgentSpec, voxel_size: f64, far: f64) -> World {
    let bounds = Some([[-6.0, -1.0, -6.0], [6.0, 14.0, 6.0]].map(|corner| corner.map(|at| at + far)));
    let mut options = BakeOptions::new().voxel_size(voxel_size).agent(agent);
    options.bounds = bounds;
    World::new(&bake(&Level::Scene(scene), &options, &Progress::hidden()).unwrap().map)
}

pub fn world(triangles: &[Triangle], agent: AgentSpec, voxel_size: f64) -> World {
    world_of(scene(triangles), agent, voxel_size)
}

pub fn trip(from: [f32; 3], to: [f32; 3]) -> PathRequest {
    PathRequest::new(AgentId::default(), from, to).max_nodes(u32::MAX)
}

pub fn cells(world: &World) -> Vec<[f32; 3]> {
    let mut cells = world.walkable_cells(AgentId::default());
    cells.sort_by(|a, b| a.partial_cmp(b).unwrap());
    cells
}
