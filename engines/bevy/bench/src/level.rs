//! A square floor of tiles, on every fourth of which each way stands a pillar.

use bevy_math::Vec3;
use bevy_navbake::navbake_runtime::Map;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};

pub const AGENTS: usize = 1000;
pub const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 1.4;
/// The tiles along one side, and the metres along a tile's.
pub const TILES: usize = 51;
pub const TILE: f32 = 2.0;
const HEIGHT: f32 = 6.0;

pub struct Level {
    pub map: Map,
}

pub fn has_pillar(x: usize, z: usize) -> bool {
    x % 4 == 3 && z % 4 == 3
}

pub fn tiles() -> impl Iterator<Item = (usize, usize)> {
    (0..TILES).flat_map(|x| (0..TILES).map(move |z| (x, z)))
}

/// It circles among the four pillars in the middle at a metre a second.
pub fn target(kind: &str, seconds: f32) -> Vec3 {
    let (middle, radius) = (TILES as f32 * TILE / 2.0, 2.5);
    let (sin, cos) = (seconds / radius).sin_cos();
    Vec3::new(middle + radius * cos, if kind == "flyer" { HEIGHT / 2.0 } else { 0.0 }, middle + radius * sin)
}

impl Level {
    pub fn new() -> Self {
        let side = TILES as f32 * TILE;
        let corners = |[x, z]: [f32; 2], width: f32, y: f32| {
            [[x, y, z], [x, y, z + width], [x + width, y, z + width], [x + width, y, z]]
        };
        let mut quads = vec![corners([0.0; 2], side, 0.0)];
        for (x, z) in tiles().filter(|&(x, z)| has_pillar(x, z)) {
            // Less the radius, which a navigation mesh has taken off already.
            let least = [x, z].map(|tile| tile as f32 * TILE + RADIUS);
            let [low, high] = [0.0, HEIGHT].map(|y| corners(least, TILE - 2.0 * RADIUS, y));
            quads.extend((0..4).map(|at| [low[at], high[at], high[(at + 1) % 4], low[(at + 1) % 4]]));
        }
        let triangles: Vec<_> = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        let mut scene = Scene::new();
        scene.add(Node::new("Level", Tag::Static, Mesh::from_triangles(triangles)));
        let options = BakeOptions::new()
            .voxel_size(0.1)
            .bounds([[0.0, -0.5, 0.0], [side, HEIGHT, side].map(f64::from)])
            .agent(AgentSpec::walker("walker", RADIUS, 1.8, 0.3))
            .agent(AgentSpec::flyer("flyer", RADIUS));
        Self { map: Bake::new(&scene, &options).run().expect("the level bakes").map }
    }

    /// The middles of tiles, the same for every contestant.
    pub fn starts(&self, kind: &str) -> Vec<Vec3> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut free: Vec<_> = tiles().filter(|&(x, z)| !has_pillar(x, z)).collect();
        random.shuffle(&mut free);
        let start = |&(x, z): &(usize, usize)| {
            let y = if kind == "flyer" { 1.0 + random.f32() * (HEIGHT - 2.0) } else { 0.0 };
            Vec3::new((x as f32 + 0.5) * TILE, y, (z as f32 + 0.5) * TILE)
        };
        free[..AGENTS].iter().map(start).collect()
    }
}
