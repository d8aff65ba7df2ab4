//! The nearest bots to each bot, from a uniform grid that is filled by a counting sort.

use glam::{IVec3, Vec3};

use crate::movers::RADIUS;

/// DetourCrowd's range in its demo, and the side of a cell.
const RANGE: f32 = 12.0 * RADIUS;
/// As in RVO2's examples.
const MOST: usize = 10;

#[derive(Default)]
pub struct Neighbours {
    min: Vec3,
    size: IVec3,
    /// For each cell, and one more, its first place in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<(Vec3, usize)>,
    /// Each with the square of its distance.
    found: Vec<(f32, usize)>,
}

impl Neighbours {
    pub fn fill(&mut self, positions: impl Iterator<Item = Vec3> + Clone) {
        self.min = positions.clone().fold(Vec3::MAX, Vec3::min);
        self.size = self.cell_of(positions.clone().fold(Vec3::MIN, Vec3::max)) + 1;
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 1, 0);
        for position in positions.clone() {
            let cell = self.index(self.cell_of(position));
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(total as usize, (Vec3::ZERO, 0));
        for (bot, position) in positions.enumerate() {
            let cell = self.index(self.cell_of(position));
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (position, bot);
        }
    }

    /// Nearest first.
    pub fn around(&mut self, bot: usize, position: Vec3) -> impl Iterator<Item = usize> {
        let cell = self.cell_of(position);
        let (low, high) = ((cell - 1).max(IVec3::ZERO), (cell + 1).min(self.size - 1));
        self.found.clear();
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                let [first, last] = [low.x, high.x].map(|x| self.index(IVec3::new(x, y, z)));
                for &(there, other) in
                    &self.sorted[self.starts[first] as usize..self.starts[last + 1] as usize]
                {
                    let square = there.distance_squared(position);
                    if square < RANGE * RANGE && other != bot {
                        self.found.push((square, other));
                    }
                }
            }
        }
        if self.found.len() > MOST {
            self.found.select_nth_unstable_by_key(MOST, |(square, _)| square.to_bits());
            self.found.truncate(MOST);
        }
        self.found.sort_unstable_by_key(|(square, _)| square.to_bits());
        self.found.iter().map(|&(_, other)| other)
    }

    fn cell_of(&self, position: Vec3) -> IVec3 {
        ((position - self.min) / RANGE).as_ivec3()
    }

    fn index(&self, cell: IVec3) -> usize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_what_testing_every_pair_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<_> =
            (0..500).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()) * 20.0 - 7.0).collect();
        let mut neighbours = Neighbours::default();
        neighbours.fill(points.iter().copied());
        for (bot, &at) in points.iter().enumerate() {
            let square = |other: &usize| points[*other].distance_squared(at);
            let mut near: Vec<_> =
                (0..500).filter(|other| *other != bot && square(other) < RANGE * RANGE).collect();
            near.sort_by(|a, b| square(a).total_cmp(&square(b)));
            near.truncate(MOST);
            assert_eq!(neighbours.around(bot, at).collect::<Vec<_>>(), near);
        }
    }
}
