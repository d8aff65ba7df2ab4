//! Small scenes in which crowds jam.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::Vec3;
use navbake_scenes::{Mesh, Triangle};

const WALL_HEIGHT: f32 = 3.0;
/// Of the square room at each end of a passage, in metres.
const ROOM: f32 = 10.0;
const PASSAGE_WIDTH: f32 = 1.0;
/// Starts and goals lie this many metres from each other, and from the walls.
const SPACING: f32 = 1.0;
/// Neighbours on the circle are 0.94 m apart.
const CIRCLE_RADIUS: f32 = 15.0;
const SPHERE_RADIUS: f32 = 6.0;
/// Every seed but 0 moves each start of a circle or a sphere by up to this many metres along each axis.
const SCATTER: f32 = 0.05;

#[derive(Clone, Copy)]
pub enum Layout {
    /// Two rooms, joined along x by a passage of this length. Half of the bots start in each.
    Passage(f32),
    /// Each walker crosses to the opposite point.
    Circle,
    /// So does each flyer.
    Sphere,
}

pub struct Trips {
    pub starts: Vec<Vec3>,
    pub goals: Vec<Vec3>,
}

impl Layout {
    pub const SPHERE_SIZE: Vec3 = Vec3::splat(2.0 * SPHERE_RADIUS);

    pub fn is_on_foot(self) -> bool {
        !matches!(self, Self::Sphere)
    }

    /// Boxes, each by its least and its greatest corner.
    pub fn walls(self) -> Vec<[Vec3; 2]> {
        let Self::Passage(length) = self else { return Vec::new() };
        let wall =
            |[x0, x1]: [f32; 2], [z0, z1]: [f32; 2]| [Vec3::new(x0, 0.0, z0), Vec3::new(x1, WALL_HEIGHT, z1)];
        let (middle, gap) = ([-length / 2.0, length / 2.0], PASSAGE_WIDTH / 2.0);
        let (x, z, thickness) = (length / 2.0 + ROOM, ROOM / 2.0, 0.2);
        vec![
            wall(middle, [-z, -gap]),
            wall(middle, [gap, z]),
            wall([-x, x], [-z - thickness, -z]),
            wall([-x, x], [z, z + thickness]),
            wall([-x - thickness, -x], [-z, z]),
            wall([x, x + thickness], [-z, z]),
        ]
    }

    pub fn triangles(self) -> Vec<Triangle> {
        let edge = CIRCLE_RADIUS + 5.0;
        let mut mesh = Mesh::cuboid([-edge, -0.2, -edge], [edge, 0.0, edge]);
        for [min, max] in self.walls() {
            mesh = mesh.and(Mesh::cuboid(min.to_array(), max.to_array()));
        }
        mesh.triangles().collect()
    }

    pub fn trips(self, count: usize, seed: u64) -> Trips {
        let mut random = Rng::with_seed(seed);
        let (middle, offsets): (_, Vec<_>) = match self {
            Self::Passage(length) => {
                let mut both_rooms = |first: f32| {
                    [first, -first].map(|side| points_in_room(length, side, count / 2, &mut random)).concat()
                };
                return Trips { starts: both_rooms(-1.0), goals: both_rooms(1.0) };
            }
            Self::Circle => (Vec3::ZERO, (0..count).map(|bot| on_circle(bot, count)).collect()),
            Self::Sphere => (Self::SPHERE_SIZE / 2.0, (0..count).map(|bot| on_sphere(bot, count)).collect()),
        };
        let most = if seed == 0 { 0.0 } else { SCATTER };
        let mut scatter = || {
            let shift = (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * most;
            if self.is_on_foot() { shift.with_y(0.0) } else { shift }
        };
        Trips {
            starts: offsets.iter().map(|offset| middle + offset + scatter()).collect(),
            goals: offsets.iter().map(|offset| middle - offset).collect(),
        }
    }
}

/// `side` is -1 or 1.
fn points_in_room(passage: f32, side: f32, count: usize, random: &mut Rng) -> Vec<Vec3> {
    let middle = Vec3::X * side * (passage + ROOM) / 2.0;
    let mut points: Vec<Vec3> = Vec::new();
    while points.len() < count {
        let point = middle + Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * (ROOM - 2.0 * SPACING);
        if points.iter().all(|other| other.distance(point) >= SPACING) {
            points.push(point);
        }
    }
    points
}

fn on_circle(bot: usize, count: usize) -> Vec3 {
    let (sine, cosine) = (TAU * bot as f32 / count as f32).sin_cos();
    Vec3::new(cosine, 0.0, sine) * CIRCLE_RADIUS
}

/// A Fibonacci lattice.
fn on_sphere(bot: usize, count: usize) -> Vec3 {
    let height = 1.0 - (2 * bot + 1) as f32 / count as f32;
    let (sine, cosine) = (PI * (3.0 - 5f32.sqrt()) * bot as f32).sin_cos();
    (Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height) * SPHERE_RADIUS
}
