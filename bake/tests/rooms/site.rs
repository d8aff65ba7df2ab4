//! Builds a level in plan, then turns and moves it.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec2, Vec3};
use navbake_bake::{Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{Map, SectorId, World};

const WALL: f32 = 0.2;
/// A cube from 0 to 1, facing outwards. The bits of a corner are its x, y and z.
const CUBE: [u32; 36] = [
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7,
    6,
];

#[derive(Clone)]
pub struct Site {
    /// The triangles of each node.
    pub solids: Vec<Vec<[[f32; 3]; 3]>>,
    /// For each room, some points in it.
    pub rooms: Vec<Vec<Vec3>>,
    /// The pairs of rooms with a way between them, the lesser first.
    pub ways: BTreeSet<[usize; 2]>,
    pose: Affine3A,
}

impl Site {
    /// One in three is not turned, as most levels are not.
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let angle = if random.u8(..3) == 0 { 0.0 } else { random.f32() * std::f32::consts::TAU };
        let offset = Vec3::from([(); 3].map(|()| random.f32() * 100.0 - 50.0));
        let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), offset);
        Self { solids: Vec::new(), rooms: Vec::new(), ways: BTreeSet::new(), pose }
    }

    /// A box along a line in plan.
    pub fn bar(&mut self, [from, to]: [Vec2; 2], width: f32, [bottom, top]: [f32; 2]) {
        let across = (to - from).normalize().perp() * width;
        let corner = |bits: u32| {
            let at = if bits & 1 == 0 { from } else { to } + across * if bits & 4 == 0 { -0.5 } else { 0.5 };
            self.place(Vec3::new(at.x, if bits & 2 == 0 { bottom } else { top }, at.y))
        };
        let triangles = CUBE.as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner)).collect();
        self.solids.push(triangles);
    }

    pub fn block(&mut self, min: Vec2, max: Vec2, heights: [f32; 2]) {
        let middle = min.midpoint(max).y;
        self.bar([min.with_y(middle), max.with_y(middle)], max.y - min.y, heights);
    }

    pub fn wall(&mut self, ends: [Vec2; 2], height: f32) {
        self.bar(ends, WALL, [0.0, height]);
    }

    /// A wall with an opening of this width and height, whose middle is `along` metres from its start.
    pub fn pierced_wall(&mut self, [from, to]: [Vec2; 2], height: f32, along: f32, opening: [f32; 2]) {
        let jambs = [-0.5, 0.5].map(|side| from.move_towards(to, along + side * opening[0]));
        self.wall([from, jambs[0]], height);
        self.wall([jambs[1], to], height);
        if opening[1] < height {
            self.bar(jambs, WALL, [opening[1], height]);
        }
    }

    /// Adds a room that holds these points in plan, from near its floor to near the top of its walls.
    pub fn room(&mut self, points: impl IntoIterator<Item = Vec2>, height: f32) -> usize {
        let column = |at: Vec2| [0.3, 1.5, height - 0.4].map(|y| Vec3::new(at.x, y, at.y));
        self.rooms.push(points.into_iter().flat_map(column).collect());
        self.rooms.len() - 1
    }

    pub fn place(&self, point: Vec3) -> [f32; 3] {
        self.pose.transform_point3(point).into()
    }

    pub fn scene(&self) -> Scene<'static> {
        let node = |(index, triangles): (usize, &Vec<_>)| {
            Node::new(format!("Solid{index}"), Tag::Static, Mesh::from_triangles(triangles.clone()))
        };
        self.solids.iter().enumerate().map(node).collect()
    }

    pub fn bake(&self, options: &BakeOptions) -> Map {
        Bake::new(&self.scene(), options).run().unwrap().map
    }

    /// The sector of each room, which must hold all of its points.
    pub fn sectors(&self, map: &Map, case: &str) -> Vec<SectorId> {
        let world = World::new(map);
        let sector_of = |(room, points): (usize, &Vec<Vec3>)| {
            let first = world.sector_at(self.place(points[0]));
            for &point in points {
                assert_eq!(world.sector_at(self.place(point)), first, "{case}: room {room} at {point}");
            }
            first.unwrap_or_else(|| panic!("{case}: room {room} has no sector"))
        };
        self.rooms.iter().enumerate().map(sector_of).collect()
    }

    /// The map has these rooms and no others, and links them by these ways.
    pub fn assert_rooms(&self, map: &Map, case: &str) {
        let sectors = self.sectors(map, case);
        let indoors: Vec<_> =
            map.sectors().filter(|sector| !sector.outdoors).map(|sector| sector.id).collect();
        let mut sorted = sectors.clone();
        sorted.sort();
        assert_eq!(sorted, indoors, "{case}: the rooms are {sectors:?}");
        let mut ways = BTreeSet::new();
        for (room, &sector) in sectors.iter().enumerate() {
            for opening in map.openings_of(sector) {
                let other = sectors.iter().position(|&other| other == opening.other_side(sector));
                ways.extend(other.filter(|&other| other > room).map(|other| [room, other]));
            }
        }
        assert_eq!(ways, self.ways, "{case}");
    }
}

pub fn between(random: &mut fastrand::Rng, least: f32, most: f32) -> f32 {
    least + random.f32() * (most - least)
}

/// Each seed with its numbers. `NAVBAKE_SEED_FACTOR` multiplies the count.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let factor = std::env::var("NAVBAKE_SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}
