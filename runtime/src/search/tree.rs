//! The nodes and the frontier of one weighted A* search, on any of the three graphs.
//!
//! A node is a region of space, entered at the point of its portal that best serves the line onwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use wide::{f32x4, i32x4};

use crate::grid::span::Span;

const UNSEEN: u32 = u32::MAX;
/// Set in the slot of a node that was expanded.
const CLOSED: u32 = 1 << 31;

#[derive(Debug, Clone, Copy)]
pub struct Node {
    /// Where it is entered, in voxels from the search's origin.
    pub point: Vec3,
    /// The length of the way from the root to `point`.
    pub cost: f32,
    /// What the rest of the way is taken to be.
    remaining: f32,
    /// The root is its own parent.
    pub parent: u32,
    /// A cell's id, or a sector.
    pub group: u32,
    /// A box or a piece of that cell.
    pub index: u32,
    slot: u32,
}

/// What the rest of the way is taken to be: straight to `point`, then `beyond`.
#[derive(Debug, Clone, Copy)]
pub struct Aim {
    pub point: Vec3,
    pub beyond: f32,
}

/// The slots of one group's nodes.
#[derive(Clone, Copy)]
pub struct Slots {
    group: u32,
    first: u32,
}

const LANES: usize = 4;

/// Offers that wait to be weighed.
#[derive(Default)]
struct Offers {
    min: [[i32; LANES]; 3],
    max: [[i32; LANES]; 3],
    aim: [[f32; LANES]; 3],
    beyond: [f32; LANES],
    /// Each one's group, index and slot.
    nodes: [[u32; 3]; LANES],
}

#[derive(Default)]
pub struct Tree {
    /// Points are relative to this voxel, so that `f32` is precise anywhere in a map.
    origin: IVec3,
    weight: f32,
    nodes: Vec<Node>,
    /// An estimate's bits above a node's number, which settles ties.
    frontier: BinaryHeap<Reverse<u64>>,
    /// Only the groups that the search touches get slots, so memory does not follow the map.
    groups: FxHashMap<u32, u32>,
    slots: Vec<u32>,
    /// The expanded node that seemed nearest to the end, and how near.
    best: (u32, f32),
    /// The number of the node that was popped last. Offers lead on from it.
    pub expanding: u32,
    offers: Offers,
    offered: usize,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.frontier.clear();
        self.groups.clear();
        self.slots.clear();
        self.offered = 0;
    }

    /// Starts anew from node `index` of a group that has `capacity` of them.
    pub fn plant(
        &mut self,
        origin: IVec3,
        weight: f32,
        group: u32,
        capacity: usize,
        index: usize,
        point: Vec3,
    ) {
        self.clear();
        (self.origin, self.weight, self.best) = (origin, weight, (0, f32::INFINITY));
        self.slots_of(group, capacity.max(index + 1));
        self.slots[index] = 0;
        self.nodes.push(Node {
            point,
            cost: 0.0,
            remaining: f32::MAX,
            parent: 0,
            group,
            index: index as u32,
            slot: index as u32,
        });
        self.frontier.push(Reverse(0));
    }

    #[inline]
    pub fn slots_of(&mut self, group: u32, capacity: usize) -> Slots {
        let first = *self.groups.entry(group).or_insert_with(|| {
            self.slots.resize(self.slots.len() + capacity, UNSEEN);
            (self.slots.len() - capacity) as u32
        });
        Slots { group, first }
    }

    /// The most promising node that is not expanded yet.
    #[inline]
    pub fn pop(&mut self) -> Option<Node> {
        loop {
            let number = self.frontier.pop()?.0 as u32;
            let node = self.nodes[number as usize];
            let slot = &mut self.slots[node.slot as usize];
            if *slot & CLOSED == 0 {
                *slot |= CLOSED;
                self.expanding = number;
                self.best = if node.remaining < self.best.1 { (number, node.remaining) } else { self.best };
                return Some(node);
            }
        }
    }

    /// Whether a node can still be reached by a better way.
    #[inline]
    pub fn is_open(&self, slots: Slots, index: usize) -> bool {
        self.slots.get(slots.first as usize + index).is_some_and(|&slot| slot == UNSEEN || slot & CLOSED == 0)
    }

    /// Offers the way through `portal` to an open node. Offers are weighed four at a time.
    #[inline(always)]
    pub fn offer(&mut self, slots: Slots, index: usize, portal: Span, aim: Aim) {
        let (offers, lane) = (&mut self.offers, self.offered % LANES);
        let (min, max) = (portal.min - self.origin, portal.max - self.origin);
        for axis in 0..3 {
            (offers.min[axis][lane], offers.max[axis][lane]) = (min[axis], max[axis]);
            offers.aim[axis][lane] = aim.point[axis];
        }
        offers.beyond[lane] = aim.beyond;
        offers.nodes[lane] = [slots.group, index as u32, slots.first + index as u32];
        self.offered += 1;
        if self.offered == LANES {
            self.weigh_offers();
        }
    }

    /// Enters each portal at about the point that gives the shortest way to its aim. Ends an expansion.
    pub fn weigh_offers(&mut self) {
        if self.offered == 0 {
            return;
        }
        let (from, offers) = (self.nodes[self.expanding as usize], &self.offers);
        let [min, max] =
            [&offers.min, &offers.max].map(|axes| Points(axes.map(|axis| i32x4::from(axis).round_float())));
        let (start, aim) =
            (Points(from.point.to_array().map(f32x4::splat)), Points(offers.aim.map(f32x4::from)));
        let (near, far) = (start.distance(start.clamp(min, max)), aim.distance(aim.clamp(min, max)));
        let entry = start.towards(aim, near / (near + far + 1e-6)).clamp(min, max);
        let costs = (start.distance(entry) + from.cost).to_array();
        let remaining = (entry.distance(aim) + f32x4::from(offers.beyond)).to_array();
        let [x, y, z] = entry.0.map(f32x4::to_array);
        for lane in 0..std::mem::take(&mut self.offered).min(LANES) {
            let ([group, index, slot], point) =
                (self.offers.nodes[lane], Vec3::new(x[lane], y[lane], z[lane]));
            let (cost, remaining) = (costs[lane], remaining[lane]);
            self.accept(Node { point, cost, remaining, parent: self.expanding, group, index, slot });
        }
    }

    #[inline(always)]
    fn accept(&mut self, node: Node) {
        let slot = &mut self.slots[node.slot as usize];
        match self.nodes.get_mut(*slot as usize) {
            Some(known) if known.cost + known.remaining <= node.cost + node.remaining => return,
            Some(known) => *known = node,
            None => {
                *slot = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        let estimate = node.cost + self.weight * node.remaining;
        self.frontier.push(Reverse(u64::from(estimate.to_bits()) << 32 | u64::from(*slot)));
    }

    /// The number of the node that seemed nearest to the end.
    pub fn best(&self) -> u32 {
        self.best.0
    }

    /// A node and its ancestors, up to the root.
    pub fn lineage(&self, number: u32) -> impl Iterator<Item = &Node> {
        let first = self.nodes.get(number as usize).map(|node| (number, node));
        let parent = |&(number, node): &(u32, &Node)| {
            (number != 0).then(|| (node.parent, &self.nodes[node.parent as usize]))
        };
        std::iter::successors(first, parent).map(|(_, node)| node)
    }

    /// The slots of a group, if the search has touched it.
    #[inline]
    pub fn known_slots(&self, group: u32) -> Option<Slots> {
        self.groups.get(&group).map(|&first| Slots { group, first })
    }

    /// For a finer search in the other direction: where to head from inside a node, if this one reached it.
    #[inline]
    pub fn aim_from(&self, slots: Slots, index: usize) -> Option<Aim> {
        let node = self.nodes.get((*self.slots.get(slots.first as usize + index)? & !CLOSED) as usize)?;
        // Aiming one region ahead keeps the line from bending at every portal.
        let node = &self.nodes[node.parent as usize];
        Some(Aim { point: node.point, beyond: node.cost })
    }
}

/// Four points, axis by axis.
#[derive(Clone, Copy)]
struct Points([f32x4; 3]);

impl Points {
    #[inline(always)]
    fn distance(self, other: Self) -> f32x4 {
        let [x, y, z] = [self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]];
        (x * x + y * y + z * z).sqrt()
    }

    #[inline(always)]
    fn clamp(self, min: Self, max: Self) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis].fast_max(min.0[axis]).fast_min(max.0[axis])))
    }

    #[inline(always)]
    fn towards(self, other: Self, share: f32x4) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis] + (other.0[axis] - self.0[axis]) * share))
    }
}
