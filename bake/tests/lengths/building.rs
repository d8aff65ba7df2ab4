//! A building with several ways in, windows, storeys and open ground around it. Lengths are in voxels.

use fastrand::Rng;
use glam::{DQuat, DVec3, IVec3, Vec3};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::Map;

pub const VOXEL: f64 = 0.1;
pub const STOREY: i32 = 30;
const WALL: i32 = 2;
/// The ground reaches this far beyond the walls.
const YARD: i32 = 70;
/// What stands in a room keeps this far from its walls.
const AISLE: i32 = 14;
const FLIGHT: IVec3 = IVec3::new(45, STOREY, 12);

#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub min: IVec3,
    pub max: IVec3,
}

fn block(min: [i32; 3], max: [i32; 3]) -> Block {
    Block { min: min.into(), max: max.into() }
}

pub struct Building {
    /// What stands in a walker's way.
    pub walls: Vec<Block>,
    /// Slabs and steps.
    pub floors: Vec<Block>,
    /// The space of each flight, which rises along x.
    pub flights: Vec<Block>,
    pub storeys: i32,
    pub footprint: Block,
    pub bounds: Block,
    /// How it stands in the world. All the rest is as if it stood square.
    pub turn: DQuat,
    random: Rng,
}

impl Building {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let storeys = random.i32(1..=3);
        let [xs, zs] = [(); 2].map(|()| {
            let mut lines = vec![random.i32(0..32)];
            let rooms = random.usize(2..=if storeys == 3 { 3 } else { 5 });
            for room in 0..rooms {
                // The first has room for stairs.
                let width = if room == 0 { random.i32(80..160) } else { random.i32(24..90) };
                lines.push(lines[room] + width);
            }
            lines
        });
        let footprint = block([xs[0], 0, zs[0]], [xs[xs.len() - 1], storeys * STOREY, zs[zs.len() - 1]]);
        let top = footprint.max.y + random.i32(15..120);
        let bounds =
            Block { min: (footprint.min - YARD).with_y(-WALL), max: (footprint.max + YARD).with_y(top) };
        let ground = Block { min: (bounds.min - 9).with_y(-WALL), max: (bounds.max + 9).with_y(0) };
        let (walls, floors, flights) = (Vec::new(), vec![ground], Vec::new());
        let mut building =
            Self { walls, floors, flights, storeys, footprint, bounds, turn: DQuat::IDENTITY, random };
        for storey in 0..storeys {
            building.add_storey(storey, &xs, &zs);
        }
        building
    }

    /// At an angle to the voxels, so that its walls are baked as stairs of small boxes.
    pub fn turned(seed: u64) -> Self {
        Self::new(seed).at_an_angle()
    }

    pub fn at_an_angle(mut self) -> Self {
        self.turn = DQuat::from_rotation_y(0.15 + 1.2 * self.random.f64());
        self
    }

    /// How much farther than its radius an agent may be kept from a wall. At an angle, the diagonal of a solid voxel
    /// and that of a free one can both count.
    pub fn roughness(&self) -> f64 {
        if self.turn == DQuat::IDENTITY { 0.0 } else { 2.9 }
    }

    /// One room of 40 by 20 m, with a door in the middle of a long wall and one in a short wall.
    pub fn hall() -> Self {
        let walls = vec![
            block([0, 0, 0], [190, 40, WALL]),
            block([210, 0, 0], [400, 40, WALL]),
            block([0, 0, 0], [WALL, 40, 150]),
            block([0, 0, 170], [WALL, 40, 200]),
            block([400 - WALL, 0, 0], [400, 40, 200]),
            block([0, 0, 200 - WALL], [400, 40, 200]),
        ];
        let (footprint, bounds) = (block([0; 3], [400, 40, 200]), block([-90, -WALL, -90], [490, 80, 290]));
        let floors = vec![block([-99, -WALL, -99], [499, 0, 299]), block([0, 40, 0], [400, 42, 200])];
        let (turn, random) = (DQuat::IDENTITY, Rng::with_seed(0));
        Self { walls, floors, flights: Vec::new(), storeys: 1, footprint, bounds, turn, random }
    }

    /// One duct, 12 m long, with three openings in one side. Its inside and outside share pieces, which hides the detour
    /// from the coarse graphs.
    pub fn duct(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (width, z) = (random.i32(8..14), random.i32(0..32));
        let mut walls = vec![
            block([0, 9, z], [120, 10, z + width]),
            block([0, 10 + width, z], [120, 11 + width, z + width]),
            block([0, 9, z - 1], [120, 11 + width, z]),
        ];
        walls.extend([0, 40, 80].map(|x| block([x, 9, z + width], [x + 34, 11 + width, z + width + 1])));
        let footprint = block([0, 9, z - 1], [120, 11 + width, z + width + 1]);
        let bounds = block([-20, -WALL, z - 45], [140, 40, z + 55]);
        let floors = vec![block([-29, -WALL, z - 54], [149, 0, z + 64])];
        let turn = DQuat::IDENTITY;
        Self { walls, floors, flights: Vec::new(), storeys: 1, footprint, bounds, turn, random }
    }

    fn add_storey(&mut self, storey: i32, xs: &[i32], zs: &[i32]) {
        let (low, high) = (storey * STOREY, (storey + 1) * STOREY);
        for (axis, lines, others) in [(0, zs, xs), (2, xs, zs)] {
            for (index, &line) in lines.iter().enumerate() {
                let is_outer = index == 0 || index == lines.len() - 1;
                for ends in others.windows(2) {
                    let mut wall = block([line, low, line], [line + WALL, high - WALL, line + WALL]);
                    (wall.min[axis], wall.max[axis]) = (ends[0], ends[1] + WALL);
                    self.add_wall(wall, axis, is_outer);
                }
            }
        }
        for (column, x) in xs.windows(2).enumerate() {
            for (row, z) in zs.windows(2).enumerate() {
                let room = block([x[0] + WALL, low, z[0] + WALL], [x[1], high, z[1]]);
                let slab = block([x[0], high - WALL, z[0]], [x[1] + WALL, high, z[1] + WALL]);
                // Flights take turns between two sides of a room, so that none stands on another.
                if storey + 1 < self.storeys && (column, row) == (0, 0) && storey == 0 {
                    self.add_flight(room, slab, room.min.z + AISLE);
                } else if storey + 1 < self.storeys && (column, row) == (0, 0) {
                    self.add_flight(room, slab, room.max.z - AISLE - FLIGHT.z);
                } else {
                    self.floors.push(slab);
                }
                if (column, row) != (0, 0) {
                    self.furnish(room);
                }
            }
        }
    }

    /// Whole, left out, or with a door, an arch or a window.
    fn add_wall(&mut self, wall: Block, axis: usize, is_outer: bool) {
        let is_high_up = is_outer && wall.min.y > 0;
        let (width, [sill, lintel]) = match self.random.u8(0..if is_outer { 16 } else { 10 }) {
            0 if !is_outer => return,
            1 if !is_high_up => (self.random.i32(16..40), [0, 24]),
            2..=6 if !is_high_up => (10, [0, 21]),
            7 | 10 | 11 => (12, [10, 22]),
            _ => return self.walls.push(wall),
        };
        let width = width.min(wall.max[axis] - wall.min[axis] - 8);
        let first = self.random.i32(wall.min[axis] + 4..=wall.max[axis] - 4 - width);
        let parts = [
            ([wall.min[axis], first], [0, STOREY - WALL]),
            ([first + width, wall.max[axis]], [0, STOREY - WALL]),
            ([first, first + width], [0, sill]),
            ([first, first + width], [lintel, STOREY - WALL]),
        ];
        for ([from, to], [low, high]) in parts.into_iter().filter(|(_, [low, high])| low < high) {
            let mut part = Block { min: wall.min + IVec3::Y * low, max: wall.max.with_y(wall.min.y + high) };
            (part.min[axis], part.max[axis]) = (from, to);
            self.walls.push(part);
        }
    }

    /// Between two walls, under a hole in the slab that has a rail round it.
    fn add_flight(&mut self, room: Block, slab: Block, z: i32) {
        let min = IVec3::new(room.min.x + AISLE, room.min.y, z);
        let max = min + FLIGHT;
        self.flights.push(Block { min, max });
        for step in 0..15 {
            let foot = min + IVec3::X * 3 * step;
            self.floors.push(block(foot.into(), [foot.x + 3, min.y + 2 * step + 2, max.z]));
        }
        for [low, high] in [[min.y, max.y], [max.y, max.y + 10]] {
            self.walls.push(block([min.x, low, min.z - WALL], [max.x, high, min.z]));
            self.walls.push(block([min.x, low, max.z], [max.x, high, max.z + WALL]));
        }
        self.walls.push(block([min.x - WALL, max.y, min.z - WALL], [min.x, max.y + 10, max.z + WALL]));
        self.floors.push(Block { max: slab.max.with_z(min.z), ..slab });
        self.floors.push(Block { min: slab.min.with_z(max.z), ..slab });
        self.floors.push(Block { max: slab.max.with_x(min.x), ..slab });
        self.floors.push(Block { min: slab.min.with_x(max.x), ..slab });
    }

    /// With a screen or a cupboard, if there is room.
    fn furnish(&mut self, room: Block) {
        let (min, max) = (room.min + AISLE, room.max - AISLE);
        if (max - min).with_y(4).min_element() < 4 || self.random.bool() {
            return;
        }
        let mut piece = Block { min: room.min, max: room.max.with_y(room.min.y + self.random.i32(14..=28)) };
        let thin = self.random.usize(0..3);
        for axis in [0, 2] {
            let size = if axis == thin { WALL } else { self.random.i32(4..=max[axis] - min[axis]) };
            piece.min[axis] = self.random.i32(min[axis]..=max[axis] - size);
            piece.max[axis] = piece.min[axis] + size;
        }
        self.walls.push(piece);
    }

    pub fn bake(&self, agent: AgentSpec) -> Map {
        let mut triangles = Vec::new();
        for Block { min, max } in self.walls.iter().chain(&self.floors) {
            // Just inside its voxels, so that it fills those and no others.
            let ends = [min.as_dvec3() + 0.01, max.as_dvec3() - 0.01].map(|end| (end * VOXEL).as_vec3());
            let turned = |corner: [f32; 3]| (self.turn.as_quat() * Vec3::from(corner)).to_array();
            triangles.extend(box_between(ends).map(|triangle| triangle.map(turned)));
        }
        let mut scene = Scene::new();
        scene.add(Node::new("Building", Tag::Static, Mesh::from_triangles(triangles)));
        let ends = [self.bounds.min, self.bounds.max].map(|corner| corner.as_dvec3());
        let corners = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, z]| self.turn * ends[x].with_z(ends[z].z));
        let bounds =
            [DVec3::min, DVec3::max].map(|pick| in_metres(corners.into_iter().fold(corners[0], pick)));
        Bake::new(&scene, &BakeOptions::new().voxel_size(VOXEL).bounds(bounds).agent(agent))
            .run()
            .unwrap()
            .map
    }
}

pub fn box_between(ends: [Vec3; 2]) -> impl Iterator<Item = [[f32; 3]; 3]> {
    let corner = move |bits: usize| [0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]);
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
}

fn in_metres(point: DVec3) -> [f64; 3] {
    (point * VOXEL).into()
}
