//! The nodes and the frontier of one weighted A* search, on any of the three graphs.
//!
//! A node is a region of space, entered at the point of its portal that best serves the line onwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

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

/// A node that is being expanded.
#[derive(Clone, Copy)]
pub struct Expansion {
    pub number: u32,
    pub node: Node,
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
    /// The node that seemed nearest to the end, and how near.
    best: (u32, f32),
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.frontier.clear();
        self.groups.clear();
        self.slots.clear();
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
        self.nodes.push(Node { point, cost: 0.0, parent: 0, group, index: index as u32, slot: index as u32 });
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
    pub fn pop(&mut self) -> Option<Expansion> {
        loop {
            let number = self.frontier.pop()?.0 as u32;
            let node = self.nodes[number as usize];
            let slot = &mut self.slots[node.slot as usize];
            if *slot & CLOSED == 0 {
                *slot |= CLOSED;
                return Some(Expansion { number, node });
            }
        }
    }

    /// Whether a node can still be reached by a better way.
    #[inline]
    pub fn is_open(&self, slots: Slots, index: usize) -> bool {
        self.slots.get(slots.first as usize + index).is_some_and(|&slot| slot == UNSEEN || slot & CLOSED == 0)
    }

    /// Offers the way through `portal` to an open node. `toll` is added to its length.
    #[inline]
    pub fn offer(&mut self, from: &Expansion, slots: Slots, index: usize, portal: Span, aim: Aim, toll: f32) {
        let (min, max) = ((portal.min - self.origin).as_vec3(), (portal.max - self.origin).as_vec3());
        let point = best_crossing(min, max, from.node.point, aim.point);
        let cost = from.node.cost + from.node.point.distance(point) + toll;
        let remaining = point.distance(aim.point) + aim.beyond;
        let slot = slots.first + index as u32;
        let node = Node { point, cost, parent: from.number, group: slots.group, index: index as u32, slot };
        let mut number = self.slots[slot as usize];
        if let Some(known) = self.nodes.get_mut(number as usize) {
            if known.cost + known.point.distance(aim.point) + aim.beyond <= cost + remaining {
                return;
            }
            *known = node;
        } else {
            number = self.nodes.len() as u32;
            self.slots[slot as usize] = number;
            self.nodes.push(node);
        }
        if remaining < self.best.1 {
            self.best = (number, remaining);
        }
        self.frontier
            .push(Reverse(u64::from((cost + self.weight * remaining).to_bits()) << 32 | u64::from(number)));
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
        let node = if tune(0, 0.0) > 0.5 { &self.nodes[node.parent as usize] } else { node };
        Some(Aim { point: node.point, beyond: node.cost })
    }
}

pub fn tune(index: usize, default: f32) -> f32 {
    static T: std::sync::LazyLock<Vec<Option<f32>>> = std::sync::LazyLock::new(|| {
        (0..16).map(|i| std::env::var(format!("T{i}")).ok().and_then(|v| v.parse().ok())).collect()
    });
    T[index].unwrap_or(default)
}

/// About the point of the box from `min` to `max` that gives the shortest way from `from` to `to`.
#[inline(always)]
fn best_crossing(min: Vec3, max: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    let gap = |point: Vec3| point.distance(point.max(min).min(max));
    let (near, far) = (gap(from), gap(to));
    (from + (to - from) * (near / (near + far + 1e-6))).max(min).min(max)
}
