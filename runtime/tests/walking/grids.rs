//! Grids to test on, and plain Dijkstra over them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navbake_runtime::{AgentId, Field, FieldRequest, Map, Metric, PathfindingObstacle, World};

pub type Cell = [i32; 2];

#[derive(Clone)]
pub struct Grid {
    pub size: Cell,
    pub blocked: Vec<bool>,
}

pub fn centre([x, z]: Cell) -> [f32; 3] {
    [x as f32 + 0.5, 0.0, z as f32 + 0.5]
}

pub fn cell_of([x, _, z]: [f32; 3]) -> Cell {
    [x as i32, z as i32]
}

/// Fills one cell and touches no other.
pub fn block(cell: Cell) -> PathfindingObstacle {
    PathfindingObstacle::cuboid([0.9, 3.0, 0.9]).at(centre(cell))
}

pub fn steps() -> FieldRequest {
    FieldRequest::new(AgentId::default(), Metric::Steps)
}

pub fn field_from(world: &World, request: &FieldRequest, source: Cell) -> Field {
    let mut field = Field::new();
    field.run(world, request, &[centre(source)]).unwrap();
    field
}

impl Grid {
    pub fn new(size: Cell, mut is_blocked: impl FnMut(Cell) -> bool) -> Self {
        Self {
            size,
            blocked: (0..size[0] * size[1]).map(|i| is_blocked([i % size[0], i / size[0]])).collect(),
        }
    }

    pub fn random(random: &mut fastrand::Rng) -> Self {
        let share = random.f32() * 0.45;
        Self::new([random.i32(1..70), random.i32(1..70)], |cell| cell != [0, 0] && random.f32() < share)
    }

    pub fn world(&self) -> World {
        let is_blocked = |x, z| !self.is_free([x as i32, z as i32]);
        World::new(&Map::from_grid(self.size.map(|side| side as u32), 1.0, is_blocked).unwrap())
    }

    pub fn index(&self, [x, z]: Cell) -> usize {
        (z * self.size[0] + x) as usize
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [width, depth] = self.size;
        (0..width * depth).map(move |index| [index % width, index / width])
    }

    pub fn is_free(&self, [x, z]: Cell) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z) && !self.blocked[self.index([x, z])]
    }

    pub fn free_cell(&self, random: &mut fastrand::Rng) -> Cell {
        random.choice(self.cells().filter(|&cell| self.is_free(cell)).collect::<Vec<_>>()).unwrap()
    }

    pub fn is_move(&self, [x, z]: Cell, [to_x, to_z]: Cell) -> bool {
        (to_x - x).abs().max((to_z - z).abs()) == 1
            && [[x, z], [to_x, z], [x, to_z], [to_x, to_z]].iter().all(|&cell| self.is_free(cell))
    }

    /// The distance of every cell, with no limit.
    pub fn distances(&self, request: &FieldRequest, sources: &[Cell]) -> Vec<Option<f64>> {
        let mut distances = vec![None; self.blocked.len()];
        let mut queue: BinaryHeap<_> = sources.iter().map(|&cell| Reverse((0, cell))).collect();
        while let Some(Reverse((bits, [x, z]))) = queue.pop() {
            if distances[self.index([x, z])].is_some() {
                continue;
            }
            distances[self.index([x, z])] = Some(f64::from_bits(bits));
            for [dx, dz] in (0..9).map(|way| [way % 3 - 1, way / 3 - 1]) {
                let is_diagonal = dx != 0 && dz != 0;
                let cost = if is_diagonal && request.metric == Metric::Metres { 2f64.sqrt() } else { 1.0 };
                if self.is_move([x, z], [x + dx, z + dz]) && (request.diagonals || !is_diagonal) {
                    queue.push(Reverse(((f64::from_bits(bits) + cost).to_bits(), [x + dx, z + dz])));
                }
            }
        }
        distances
    }
}
