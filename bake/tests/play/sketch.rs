//! Levels made of boxes, turned and moved at random, with their faces as exporters leave them.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Baked, Compression, Mesh, Node, Scene, Tag, to_bytes};
use navbake_runtime::{Map, PathRequest, World};

pub type Triangle = [[f32; 3]; 3];

/// The corners of each face of a cube, anticlockwise from outside. The bits of each are its x, y and z.
const FACES: [[usize; 4]; 6] =
    [[0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];

/// It faces outward. The first two triangles are its bottom, and the next two its top.
pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<Triangle> {
    let corner =
        |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] });
    FACES
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|triangle| triangle.map(corner))
        .collect()
}

pub fn flipped(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// A sheet over a square from 0 to `width`, which faces up.
pub fn terrain(width: f32, height: impl Fn(f32, f32) -> f32) -> Vec<Triangle> {
    const SQUARES: u8 = 16;
    let corner = |x: u8, z: u8| {
        let [x, z] = [x, z].map(|along| f32::from(along) * width / f32::from(SQUARES));
        [x, height(x, z), z]
    };
    let squares = (0..SQUARES).flat_map(|x| (0..SQUARES).map(move |z| (x, z)));
    let halves = |(x, z)| {
        [
            [corner(x, z), corner(x, z + 1), corner(x + 1, z)],
            [corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)],
        ]
    };
    squares.flat_map(halves).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Faces {
    AsDrawn,
    Flipped,
    DoubleSided,
}

pub struct Sketch {
    pub rng: Rng,
    to_world: Affine3A,
    /// Whether all its static geometry is one node.
    is_joined: bool,
    parts: Vec<Vec<Triangle>>,
    pub nodes: Vec<Node<'static>>,
}

impl Sketch {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let turn = if rng.bool() { 0.0 } else { rng.f32() * std::f32::consts::TAU };
        let offset = Vec3::from([(); 3].map(|()| rng.f32() * 100.0 - 50.0));
        let mirror = Vec3::new(if rng.bool() { 1.0 } else { -1.0 }, 1.0, 1.0);
        let to_world = Affine3A::from_scale_rotation_translation(mirror, Quat::from_rotation_y(turn), offset);
        Self { is_joined: rng.bool(), rng, to_world, parts: Vec::new(), nodes: Vec::new() }
    }

    /// One that stays where it is drawn.
    pub fn fixed() -> Self {
        Self { to_world: Affine3A::IDENTITY, is_joined: false, ..Self::new(0) }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + self.rng.f32() * (most - least)
    }

    pub fn add(&mut self, triangles: Vec<Triangle>) {
        self.parts.push(triangles);
    }

    pub fn block(&mut self, min: [f32; 3], max: [f32; 3]) {
        self.add(cuboid(min, max));
    }

    /// Four walls around a space, each 0.2 m thick.
    pub fn walls(&mut self, [x, y, z]: [f32; 3], [u, v, w]: [f32; 3]) {
        self.block([x - 0.2, y, z - 0.2], [x, v, w + 0.2]);
        self.block([u, y, z - 0.2], [u + 0.2, v, w + 0.2]);
        self.block([x, y, z - 0.2], [u, v, z]);
        self.block([x, y, w], [u, v, w + 0.2]);
    }

    /// Walls, a floor and a ceiling around a space.
    pub fn sealed_room(&mut self, [x, y, z]: [f32; 3], [u, v, w]: [f32; 3]) {
        self.walls([x, y, z], [u, v, w]);
        self.block([x - 0.2, y - 0.2, z - 0.2], [u + 0.2, y, w + 0.2]);
        self.block([x - 0.2, v, z - 0.2], [u + 0.2, v + 0.2, w + 0.2]);
    }

    /// A cupboard or a bed in the corner of a room.
    pub fn furnish(&mut self, [x, y, z]: [f32; 3]) {
        let (gap, height) = (self.between(0.01, 0.2), self.between(0.4, 1.9));
        self.block([x + gap, y, z + gap], [x + 1.0, y + height, z + 0.8]);
    }

    pub fn placed(&self, point: [f32; 3]) -> [f32; 3] {
        self.to_world.transform_point3(point.into()).into()
    }

    pub fn as_drawn(&self, point: [f32; 3]) -> Vec3 {
        self.to_world.inverse().transform_point3(point.into())
    }

    pub fn mesh(&self, triangles: Vec<Triangle>) -> Mesh<'static> {
        Mesh::from_triangles(triangles).transform(glam::Mat4::from(self.to_world).to_cols_array_2d())
    }

    pub fn scene(&self, faces: Faces) -> Scene<'static> {
        let parts = if self.is_joined { vec![self.parts.concat()] } else { self.parts.clone() };
        let statics = parts.into_iter().enumerate().map(|(index, triangles)| {
            let triangles = match faces {
                Faces::AsDrawn => triangles,
                Faces::Flipped => flipped(triangles),
                Faces::DoubleSided => [triangles.clone(), flipped(triangles)].concat(),
            };
            Node::new(format!("Part{index}"), Tag::Static, self.mesh(triangles))
        });
        statics.chain(self.nodes.iter().cloned()).collect()
    }

    pub fn bake(&self, faces: Faces, options: &BakeOptions) -> Baked {
        Bake::new(&self.scene(faces), options).run().unwrap()
    }
}

pub fn options() -> BakeOptions {
    let options = BakeOptions::new().voxel_size(0.125);
    options.agent(AgentSpec::flyer("drone", 0.15)).agent(AgentSpec::walker("guard", 0.25, 1.7, 0.3))
}

pub fn bytes(map: &Map) -> Vec<u8> {
    to_bytes(map, Compression::None).unwrap()
}

/// Whether each agent fits at its main point, and has a path from there to `point`.
pub fn all_play_at(map: &Map, point: [f32; 3]) -> bool {
    let world = World::new(map);
    map.agents().all(|agent| {
        let main = map.main_point(agent.id).unwrap();
        world.is_free(agent.id, main) && world.is_reachable(&PathRequest::new(agent.id, main, point))
    })
}

/// `NAVBAKE_SEED_FACTOR` multiplies their number, and `NAVBAKE_FIRST_SEED` picks others.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("NAVBAKE_FIRST_SEED", 0);
    first..first + count * setting("NAVBAKE_SEED_FACTOR", 1)
}
