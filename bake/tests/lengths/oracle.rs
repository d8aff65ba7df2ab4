//! The shortest way among boxes. It bends only at their edges, so it is sought among points along those, and its
//! bends are then slid to their best places.
//!
//! The boxes are grown by the agent's radius. Their corners stay square, so with a radius the way is a little long.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, IVec3};

use crate::building::{Block, Building, STOREY};

/// Solids are this much larger, so that no way leads between two that touch.
const SKIN: f64 = 0.001;
/// Points lie about this many voxels apart along an edge.
const SPACING: f64 = 4.0;

#[derive(Clone, Copy)]
struct Bend {
    point: DVec3,
    /// That of its edge, along which it can slide.
    axis: usize,
}

pub struct Oracle {
    solids: Vec<[DVec3; 2]>,
    bends: Vec<Bend>,
    /// For each bend, those that can be got to straight.
    links: Vec<Vec<u32>>,
    /// A walker's storeys are plans, each at its own height, and its lengths are those seen from above.
    is_walker: bool,
}

impl Oracle {
    pub fn of_flyer(building: &Building, radius: f64) -> Self {
        let berth = DVec3::splat(radius + building.roughness()).with_y(radius);
        let mut oracle = Self::among(building.walls.iter().chain(&building.floors), berth, false);
        for [min, max] in oracle.solids.clone() {
            for axis in 0..3 {
                let count = ((max[axis] - min[axis]) / SPACING) as usize + 1;
                for index in 0..=count {
                    let along =
                        min[axis] + (max[axis] - min[axis]) * (index as f64 + 0.1) / (count as f64 + 0.2);
                    oracle.add_corners([min, max], axis, along, building.bounds);
                }
            }
        }
        oracle.link();
        oracle
    }

    pub fn of_walker(building: &Building, radius: f64) -> Self {
        // A flight belongs to the lower plan up to its middle, and to the upper one from there.
        let margin = radius.ceil() as i32 + 1;
        let middle = |flight: &Block| flight.min.x.midpoint(flight.max.x);
        let halves = building.flights.iter().flat_map(|flight| {
            let upper = Block { min: flight.min + IVec3::Y * STOREY, max: flight.max + IVec3::Y * 10 };
            [
                Block { min: flight.min.with_x(middle(flight) + margin), ..*flight },
                Block { max: upper.max.with_x(middle(flight) - margin), ..upper },
            ]
        });
        let blocks = Vec::from_iter(building.walls.iter().copied().chain(halves));
        let mut oracle = Self::among(blocks.iter(), DVec3::new(radius, 0.0, radius), true);
        for solid in oracle.solids.clone() {
            for height in
                (0..building.storeys).map(plan_height).filter(|y| (solid[0].y..solid[1].y).contains(y))
            {
                oracle.add_corners(solid, 1, height, building.bounds);
            }
        }
        let mut pairs = Vec::new();
        for flight in &building.flights {
            for z in (2 * flight.min.z..=2 * flight.max.z).map(|half| f64::from(half) / 2.0) {
                let point = DVec3::new(middle(flight).into(), plan_height(flight.min.y / STOREY), z);
                if oracle.is_free(point) {
                    pairs.push(oracle.bends.len());
                    let above = point + DVec3::Y * f64::from(STOREY);
                    oracle.bends.extend([point, above].map(|point| Bend { point, axis: 1 }));
                }
            }
        }
        oracle.link();
        for lower in pairs {
            oracle.links[lower].push(lower as u32 + 1);
            oracle.links[lower + 1].push(lower as u32);
        }
        oracle
    }

    fn among<'a>(blocks: impl Iterator<Item = &'a Block>, radius: DVec3, is_walker: bool) -> Self {
        let grown =
            |block: &Block| [block.min.as_dvec3() - radius - SKIN, block.max.as_dvec3() + radius + SKIN];
        Self { solids: blocks.map(grown).collect(), bends: Vec::new(), links: Vec::new(), is_walker }
    }

    /// Of a solid's four edges along an axis, those that jut out.
    fn add_corners(&mut self, solid: [DVec3; 2], axis: usize, along: f64, bounds: Block) {
        let across = [(axis + 1) % 3, (axis + 2) % 3];
        for ends in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            let outwards = [0, 1].map(|side| DVec3::AXES[across[side]] * (2.0 * ends[side] as f64 - 1.0));
            let mut point = DVec3::splat(along);
            for side in 0..2 {
                point[across[side]] = solid[ends[side]][across[side]];
            }
            point += (outwards[0] + outwards[1]) * SKIN;
            let is_inside =
                point.cmpgt(bounds.min.as_dvec3()).all() && point.cmplt(bounds.max.as_dvec3()).all();
            // Where it goes on as the face of another solid, there is nothing to bend round.
            let juts = outwards.iter().all(|&outwards| self.is_free(point + outwards * 0.5));
            let is_flush = outwards.iter().enumerate().any(|(side, &outwards)| {
                let inwards = -(DVec3::AXES[across[1 - side]] * (2.0 * ends[1 - side] as f64 - 1.0));
                !self.is_free(point + (outwards + inwards) * 0.5)
            });
            if is_inside && juts && !is_flush && self.is_free(point) {
                self.bends.push(Bend { point, axis });
            }
        }
    }

    fn link(&mut self) {
        self.links = vec![Vec::new(); self.bends.len()];
        for one in 0..self.bends.len() {
            let mut culprit = 0;
            for other in 0..one {
                if self.sees(self.bends[one].point, self.bends[other].point, &mut culprit) {
                    self.links[one].push(other as u32);
                    self.links[other].push(one as u32);
                }
            }
        }
    }

    pub fn is_free(&self, point: DVec3) -> bool {
        !self.solids.iter().any(|&[min, max]| point.cmpgt(min).all() && point.cmplt(max).all())
    }

    /// `culprit` is the solid that was last in the way, and is tried first.
    fn sees(&self, from: DVec3, to: DVec3, culprit: &mut usize) -> bool {
        if self.is_walker && from.y != to.y {
            return false;
        }
        let per_voxel = (to - from).recip();
        let is_in_way = |&[min, max]: &[DVec3; 2]| {
            let (first, second) = ((min - from) * per_voxel, (max - from) * per_voxel);
            first.min(second).max_element().max(0.0) < first.max(second).min_element().min(1.0)
        };
        if is_in_way(&self.solids[*culprit]) {
            return false;
        }
        self.solids.iter().position(is_in_way).inspect(|&found| *culprit = found).is_none()
    }

    pub fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        if self.is_walker { (to - from).with_y(0.0).length() } else { from.distance(to) }
    }

    pub fn length_of(&self, line: &[DVec3]) -> f64 {
        line.windows(2).map(|pair| self.distance(pair[0], pair[1])).sum()
    }

    /// By Dijkstra's algorithm.
    pub fn shortest(&self, start: DVec3, goal: DVec3) -> Option<Vec<DVec3>> {
        let mut culprit = 0;
        if self.sees(start, goal, &mut culprit) {
            return Some(vec![start, goal]);
        }
        let (mut known, mut queue) = (vec![(f64::INFINITY, None); self.bends.len()], BinaryHeap::new());
        for (index, bend) in self.bends.iter().enumerate() {
            if self.sees(start, bend.point, &mut culprit) {
                known[index].0 = self.distance(start, bend.point);
                queue.push(Reverse((known[index].0.to_bits(), index)));
            }
        }
        let mut best = (f64::INFINITY, None);
        while let Some(Reverse((bits, index))) = queue.pop() {
            let (length, point) = (f64::from_bits(bits), self.bends[index].point);
            if length > known[index].0 || length + self.distance(point, goal) >= best.0 {
                continue;
            }
            if self.sees(point, goal, &mut culprit) {
                best = (length + self.distance(point, goal), Some(index));
            }
            for next in self.links[index].iter().map(|&next| next as usize) {
                let length = length + self.distance(point, self.bends[next].point);
                if length < known[next].0 {
                    known[next] = (length, Some(index));
                    queue.push(Reverse((length.to_bits(), next)));
                }
            }
        }
        let bends =
            std::iter::successors(Some(best.1?), |&index| known[index].1).map(|index| self.bends[index]);
        let end = |point| Bend { point, axis: 0 };
        let mut way = Vec::from_iter([end(goal)].into_iter().chain(bends).chain([end(start)]));
        if !self.is_walker {
            self.slide(&mut way);
        }
        Some(way.iter().rev().map(|bend| bend.point).collect())
    }

    fn slide(&self, way: &mut [Bend]) {
        let mut culprit = 0;
        for step in [2.0, 2.0, 1.0, 1.0, 0.5, 0.5, 0.2, 0.2].repeat(4) {
            for (index, step) in (1..way.len() - 1).flat_map(|index| [(index, step), (index, -step)]) {
                let [before, old, after] = [index - 1, index, index + 1].map(|index| way[index].point);
                let new = old + DVec3::AXES[way[index].axis] * step;
                if self.length_of(&[before, new, after]) < self.length_of(&[before, old, after])
                    && self.sees(before, new, &mut culprit)
                    && self.sees(new, after, &mut culprit)
                {
                    way[index].point = new;
                }
            }
        }
    }
}

/// The height of a storey's plan: over its floor, and under the sills.
pub fn plan_height(storey: i32) -> f64 {
    f64::from(storey * STOREY + 5)
}
