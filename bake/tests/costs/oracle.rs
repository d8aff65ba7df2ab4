//! Dijkstra's search on a fine grid, and a judge of paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};
use navbake_runtime::{Path, Waypoint};

use crate::model::{Model, RADIUS};

/// The room that an agent may lose beside a wall, beyond its radius.
const SPARE: f32 = 0.35;

pub const VOXEL: f32 = 0.1;

/// The cost from one start to each node of a grid. It keeps well clear of walls and of what is forbidden, so
/// navbake has every way that it has.
///
/// Areas count in whole voxels, as the manual says. A walker has a node in each, and a flyer in every other.
pub struct Oracle {
    size: IVec3,
    rates: Vec<f32>,
    costs: Vec<f32>,
}

fn middle_of(voxel: IVec3, size: IVec3) -> Vec3 {
    (voxel.as_vec3() + Vec3::new(0.5, if size.y == 1 { 0.0 } else { 0.5 }, 0.5)) * VOXEL
}

/// The node nearest to a point.
pub fn on_grid(point: Vec3, model_size: Vec3) -> Vec3 {
    let size = size_of(model_size);
    middle_of((point / VOXEL).as_ivec3().min(size - 1) & !1, size)
}

fn size_of(model_size: Vec3) -> IVec3 {
    (model_size / VOXEL).round().as_ivec3().max(IVec3::ONE)
}

impl Oracle {
    pub fn new(model: &Model) -> Self {
        let mut oracle = Self { size: size_of(model.size), rates: Vec::new(), costs: Vec::new() };
        let rate_at = |index: usize| {
            let middle = middle_of(oracle.voxel(index), oracle.size);
            if model.clearance(middle) < RADIUS + SPARE {
                f32::INFINITY
            } else {
                model.rate_of_voxel(middle, VOXEL)
            }
        };
        oracle.rates = (0..oracle.size.element_product() as usize).map(rate_at).collect();
        oracle
    }

    fn voxel(&self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index % self.size.x, index / self.size.x % self.size.y, index / self.size.x / self.size.y)
    }

    fn offset(&self, way: IVec3) -> isize {
        (way.x + self.size.x * (way.y + self.size.y * way.z)) as isize
    }

    fn index_at(&self, point: Vec3) -> usize {
        self.offset((point / VOXEL).as_ivec3()) as usize
    }

    pub fn is_open(&self, point: Vec3) -> bool {
        self.rates[self.index_at(point)].is_finite()
    }

    /// Moves of up to three nodes in plan, or two in the air, each with the offsets of voxels along it.
    fn moves(&self) -> Vec<(IVec3, Vec<isize>)> {
        let (most, pitch) = if self.size.y == 1 { (IVec3::new(3, 0, 3), 1) } else { (IVec3::splat(2), 2) };
        let mut moves = Vec::new();
        for x in -most.x..=most.x {
            for y in -most.y..=most.y {
                for way in (-most.z..=most.z).map(|z| IVec3::new(x, y, z)) {
                    let (is_new, way) =
                        ([2, 3].iter().all(|divisor| way % divisor != IVec3::ZERO), way * pitch);
                    let samples = 2 * way.abs().max_element();
                    let along =
                        |index| (way.as_vec3() * (index as f32 + 0.5) / samples as f32).round().as_ivec3();
                    moves.extend(
                        is_new.then(|| (way, (0..samples).map(|index| self.offset(along(index))).collect())),
                    );
                }
            }
        }
        moves
    }

    pub fn spread(&mut self, model: &Model, start: Vec3) {
        let moves = self.moves();
        self.costs = vec![f32::INFINITY; self.rates.len()];
        let mut queue = BinaryHeap::from([Reverse((0, self.index_at(start)))]);
        let mut offered = self.costs.clone();
        while let Some(Reverse((bits, index))) = queue.pop() {
            if self.costs[index].is_finite() {
                continue;
            }
            let (cost, voxel) = (f32::from_bits(bits), self.voxel(index));
            self.costs[index] = cost;
            let is_inside =
                |way: IVec3| (voxel + way).cmpge(IVec3::ZERO).all() && (voxel + way).cmplt(self.size).all();
            let steps = moves.iter().filter(|(way, _)| is_inside(*way)).filter_map(|(way, samples)| {
                let next = Some(index.wrapping_add_signed(self.offset(*way)))
                    .filter(|&next| self.costs[next].is_infinite())?;
                let rates: f32 =
                    samples.iter().map(|&sample| self.rates[index.wrapping_add_signed(sample)]).sum();
                Some((next, rates / samples.len() as f32 * way.as_vec3().length() * VOXEL))
            });
            let hops =
                model.hops.iter().filter(|hop| self.index_at(hop.from) == index && self.is_open(hop.to));
            for (next, price) in steps.chain(hops.map(|hop| (self.index_at(hop.to), hop.cost))) {
                if cost + price < offered[next] {
                    offered[next] = cost + price;
                    queue.push(Reverse(((cost + price).to_bits(), next)));
                }
            }
        }
    }

    /// Infinite where it has no way.
    pub fn cost(&self, point: Vec3) -> f32 {
        self.costs[self.index_at(point)]
    }
}

/// The least and the most that a path can cost, given that areas are voxels. It must keep off walls and out of
/// what is forbidden, and take only the model's hops.
#[track_caller]
pub fn judge(model: &Model, path: &Path) -> [f32; 2] {
    judge_points(model, &points_of(path.waypoints()))
}

/// Each with whether a traversal starts there.
pub fn points_of(waypoints: &[Waypoint]) -> Vec<([f32; 3], bool)> {
    waypoints.iter().map(|waypoint| (waypoint.position, waypoint.traversal.is_some())).collect()
}

#[track_caller]
pub fn judge_points(model: &Model, points: &[([f32; 3], bool)]) -> [f32; 2] {
    let mut costs = [0.0; 2];
    for pair in points.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|(position, _)| Vec3::from(position));
        if pair[0].1 {
            let near =
                model.hops.iter().filter(|hop| hop.from.distance(from) < 1.3 && hop.to.distance(to) < 1.3);
            let prices = near.map(|hop| hop.cost);
            let least =
                prices.clone().reduce(f32::min).unwrap_or_else(|| panic!("no hop leads from {from} to {to}"));
            costs = [costs[0] + least, costs[1] + prices.fold(0.0, f32::max)];
            continue;
        }
        let samples = (from.distance(to) / 0.01) as u32 + 1;
        for point in (0..samples).map(|index| from.lerp(to, (index as f32 + 0.5) / samples as f32)) {
            assert!(model.clearance(point) > RADIUS - 0.002, "{point} is too near a wall");
            let rates = model.rates(point);
            assert!(rates[0].is_finite(), "{point} is forbidden");
            costs = [0, 1].map(|end| costs[end] + rates[end] * from.distance(to) / samples as f32);
        }
    }
    costs
}
