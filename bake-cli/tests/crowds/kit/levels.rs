//! Small levels and real ones, each baked for a walker and a flyer.

use std::path::Path;

use glam::{Quat, Vec3};
use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::{ImportOptions, Level, read_gltf};
use navbake_cli::scene::{Part, Scene, Triangle};
use navbake_runtime::{AgentId, Map, World};

use crate::data;
use crate::shapes::{cuboid, quad};

pub const RADIUS: f32 = 0.3;
pub const HEIGHT: f32 = 1.8;
pub const STEP: f32 = 0.4;

pub struct Stage {
    pub scene: Scene,
    pub map: Map,
    pub walker: AgentId,
    pub flyer: AgentId,
    /// What the level was turned by, about the origin.
    pub turn: Quat,
}

impl Stage {
    pub fn bake(scene: Scene, voxel_size: f64, radius: f32) -> Self {
        Self::bake_for(scene, voxel_size, AgentSpec::walker("walker", radius, HEIGHT, STEP), radius)
    }

    /// The same level for a walker that drops, climbs and jumps.
    pub fn with_leaps(self) -> Self {
        let walker = AgentSpec::walker("walker", RADIUS, HEIGHT, STEP).drop(4.0).climb(1.2).jump(1.5);
        Self::bake_for(self.scene, 0.1, walker, RADIUS)
    }

    fn bake_for(scene: Scene, voxel_size: f64, walker: AgentSpec, radius: f32) -> Self {
        let options =
            BakeOptions::new().voxel_size(voxel_size).agent(walker).agent(AgentSpec::flyer("flyer", radius));
        let level = Level::Scene(scene);
        let map = bake(&level, &options, &Progress::hidden()).unwrap().map;
        let Level::Scene(scene) = level else { unreachable!() };
        let [walker, flyer] = ["walker", "flyer"].map(|name| map.agent(name).unwrap());
        Self { scene, map, walker, flyer, turn: Quat::IDENTITY }
    }

    pub fn of(parts: &[Vec<Triangle>], degrees: f32) -> Self {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let turned = |triangle: &Triangle| triangle.map(|corner| (turn * Vec3::from(corner)).to_array());
        let part = Part { name: "Level".into(), triangles: parts.iter().flatten().map(turned).collect() };
        Self { turn, ..Self::bake(Scene { statics: vec![part], ..Scene::default() }, 0.1, RADIUS) }
    }

    pub fn world(&self) -> World {
        World::new(&self.map)
    }

    /// A point of the level as it was before it was turned.
    pub fn at(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.turn * Vec3::new(x, y, z)
    }
}

fn floor(x: f32, y: f32, z: f32) -> Vec<Triangle> {
    quad([[-x, y, -z], [-x, y, z], [x, y, z], [x, y, -z]])
}

/// A square floor with nothing on it, and as much air above it as it is wide.
pub fn plain(half: f32) -> Stage {
    Stage::of(&[floor(half, 0.0, half), floor(half, 2.0 * half, half)], 0.0)
}

/// Two rooms, 3 m high, either side of x = 0. A passage 1 m wide and this long and high joins them.
pub fn two_rooms(length: f32, height: f32, degrees: f32) -> Stage {
    let (half, end) = (length / 2.0, length / 2.0 + 9.0);
    // Voxels take more from an oblique opening.
    let side = if degrees == 0.0 { 0.5 } else { 0.6 };
    let parts = [
        floor(end, 0.0, 6.0),
        floor(end, 3.0, 6.0),
        cuboid([-half, 0.0, -6.0], [half, 3.0, -side]),
        cuboid([-half, 0.0, side], [half, 3.0, 6.0]),
        cuboid([-half, height, -side], [half, 3.0, side]),
        cuboid([-end, 0.0, -6.0], [end, 3.0, 6.0]),
    ];
    Stage::of(&parts, degrees)
}

/// Two decks 3 m above a floor, with a plank 0.8 m wide between them. Stairs lead up to each, and nothing has a rail.
pub fn decks(degrees: f32) -> Stage {
    let mut parts =
        vec![floor(16.0, 0.0, 9.0), floor(16.0, 7.0, 9.0), cuboid([-3.0, 2.8, -0.4], [3.0, 3.0, 0.4])];
    for side in [-1.0_f32, 1.0] {
        let across = |near: f32, far: f32, [low, high]: [f32; 2], z: [f32; 2]| {
            cuboid([(side * near).min(side * far), low, z[0]], [(side * near).max(side * far), high, z[1]])
        };
        parts.push(across(3.0, 9.0, [2.8, 3.0], [-4.0, 4.0]));
        for stair in 0..15 {
            let (near, top) = (9.0 + 0.3 * stair as f32, 3.0 - 0.1875 * (stair + 1) as f32);
            parts.push(across(near, near + 0.3, [0.0, top], [1.0, 3.0]));
        }
        parts.push(across(1.0, 1.6, [0.0, 2.0], [3.0, 7.0]));
    }
    Stage::of(&parts, degrees)
}

/// A floor whose half past x = 0 is 3 m higher, with no way up.
pub fn terrace() -> Stage {
    Stage::of(
        &[floor(10.0, 0.0, 8.0), floor(10.0, 7.0, 8.0), cuboid([0.0, 0.0, -8.0], [10.0, 3.0, 8.0])],
        0.0,
    )
}

/// The same, with a plank 0.8 m wide that juts out to x = -4.
pub fn catwalk() -> Stage {
    let (block, plank) =
        (cuboid([0.0, 0.0, -8.0], [10.0, 3.0, 8.0]), cuboid([-4.0, 2.8, -0.4], [0.0, 3.0, 0.4]));
    Stage::of(&[floor(10.0, 0.0, 8.0), floor(10.0, 7.0, 8.0), block, plank], 0.0)
}

/// The fixture, with its doors.
pub fn house() -> Stage {
    let glb = navbake_scenes::house().to_glb();
    Stage::bake(read_gltf(&glb, Path::new("."), &ImportOptions::default()).unwrap(), 0.1, 0.25)
}

/// A level of the outside data.
pub fn real_level(name: &str, options: &ImportOptions, voxel_size: f64, radius: f32) -> Stage {
    let Level::Scene(scene) = data::level(&format!("levels/{name}.glb"), options) else {
        panic!("{name} is a scene")
    };
    Stage::bake(scene, voxel_size, radius)
}

/// Visits the large ones, each with its name and a place where play happens.
pub fn for_each_real_level(visit: impl Fn(&str, &Stage, [f32; 3]) + Sync) {
    let levels = [
        ("dive-level", 1.0, [-47.6, -4.6, -14.5]),
        ("zdm2", 1.0, [0.6, -2.0, 14.1]),
        ("dungeon-warkarma", 0.01, [22.6, -1.8, -62.8]),
        ("recast-nav_test", 4.0, [-16.4, 1.1, 4.2]),
    ];
    std::thread::scope(|threads| {
        for (name, scale, home) in levels {
            let (options, visit) = (ImportOptions { scale, ..ImportOptions::default() }, &visit);
            threads.spawn(move || visit(name, &real_level(name, &options, 0.1, RADIUS), home));
        }
    });
}
