//! The nodes and the frontier of one weighted A* search, on any of the three graphs.
//!
//! A node is a sector, a piece or a box. Like a polygon in Detour it is entered at one point of its portal,
//! and costs are measured between those points. Here that is not the portal's middle but the point that best
//! serves the line onwards, since a portal can be a hundred metres wide.
//!
//! Nodes come in groups: the boxes or the pieces of one cell, or one sector. One hash lookup finds a
//! group's *slots*, and each slot holds the number of its node.

use glam::{IVec3, Vec3};
use navbake_core::cpu::vectorized;
use navbake_core::grid::Span;
use rustc_hash::FxHashMap;

use super::frontier::Frontier;
use super::offers::{Aim, Offers, Way};

/// The slot of a node that was never offered.
const UNSEEN: u32 = u32::MAX;
/// Set in the slot of a node that was expanded.
const CLOSED: u32 = 1 << 31;
/// Set in the frontier's number of a node that is to be expanded once more.
const REVISIT: u32 = 1 << 31;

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

/// The slots of one group's nodes.
#[derive(Clone, Copy)]
pub struct Slots {
    group: u32,
    first: u32,
}

#[derive(Default)]
pub struct Tree {
    /// Points are relative to this voxel, so that `f32` is precise anywhere in a map.
    origin: IVec3,
    /// What the rest of the way is multiplied by.
    weight: f32,
    nodes: Vec<Node>,
    frontier: Frontier,
    /// Only the groups that the search touches get slots, so memory does not follow the map.
    groups: FxHashMap<u32, u32>,
    slots: Vec<u32>,
    /// The expanded node that seemed nearest to the end, and how near.
    best: (u32, f32),
    /// The number of the node that was popped last. Offers lead on from it.
    pub expanding: u32,
    /// Whether it was popped because of [`Self::revisit`].
    pub is_revisit: bool,
    offers: Offers,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.frontier.clear();
        self.groups.clear();
        self.slots.clear();
        self.offers.count = 0;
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
        self.origin = origin;
        self.weight = weight;
        self.best = (0, f32::INFINITY);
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
        self.frontier.push(0.0, 0);
    }

    /// The slots of a group that has `capacity` nodes. They are made when it is first touched.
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
            let number = self.frontier.pop()?;
            self.is_revisit = number & REVISIT != 0;
            if self.is_revisit {
                self.expanding = number & !REVISIT;
                return Some(self.nodes[self.expanding as usize]);
            }
            let node = self.nodes[number as usize];
            let slot = &mut self.slots[node.slot as usize];
            if *slot & CLOSED == 0 {
                *slot |= CLOSED;
                self.expanding = number;
                if node.remaining < self.best.1 {
                    self.best = (number, node.remaining);
                }
                return Some(node);
            }
        }
    }

    /// Has the node that is being expanded popped again, as if its way were `later` longer. The root, whose
    /// way is not known, comes again at once.
    pub fn revisit(&mut self, later: f32) {
        let node = &self.nodes[self.expanding as usize];
        let estimate = if self.expanding == 0 { 0.0 } else { self.estimate(node) + later };
        self.frontier.push(estimate, self.expanding | REVISIT);
    }

    #[inline(always)]
    fn estimate(&self, node: &Node) -> f32 {
        node.cost + self.weight * node.remaining
    }

    /// Whether a node can still be reached by a better way.
    #[inline(always)]
    pub fn is_open(&self, slots: Slots, index: usize) -> bool {
        // As signed numbers, closed slots are below `UNSEEN`, which is -1, and open ones above it.
        self.slots.get(slots.first as usize + index).is_some_and(|&slot| slot as i32 >= UNSEEN as i32)
    }

    /// Offers the way through `portal` to a node, unless that is closed. It waits for [`Self::weigh_offers`].
    #[inline(always)]
    pub fn offer(&mut self, slots: Slots, index: usize, portal: Span, aim: Aim) {
        let node = [slots.group, index as u32, slots.first + index as u32];
        self.offers.push(node, portal, aim, self.is_open(slots, index));
    }

    /// Takes the offers that better what is known. Portals are cut to `within`. Ends an expansion.
    pub fn weigh_offers(&mut self, within: Span) {
        vectorized(
            #[inline(always)]
            || {
                let from = self.nodes[self.expanding as usize];
                let mut offers = std::mem::take(&mut self.offers);
                offers.weigh(
                    self.origin,
                    within,
                    from.point,
                    from.cost,
                    #[inline(always)]
                    |[group, index, slot], way| {
                        let Way { point, cost, remaining } = way;
                        self.accept(Node {
                            point,
                            cost,
                            remaining,
                            parent: self.expanding,
                            group,
                            index,
                            slot,
                        });
                    },
                );
                self.offers = offers;
            },
        );
    }

    /// A better way to a node replaces the known one in place. The frontier then has the node twice, and
    /// [`Self::pop`] passes over the second.
    #[inline(always)]
    fn accept(&mut self, node: Node) {
        let (estimate, slot) = (self.estimate(&node), &mut self.slots[node.slot as usize]);
        match self.nodes.get_mut(*slot as usize) {
            Some(known) if known.cost + known.remaining <= node.cost + node.remaining => return,
            Some(known) => *known = node,
            None => {
                *slot = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        self.frontier.push(estimate, *slot);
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
    #[inline(always)]
    pub fn aim_from(&self, slots: Slots, index: usize) -> Option<Aim> {
        let node = self.nodes.get((*self.slots.get(slots.first as usize + index)? & !CLOSED) as usize)?;
        // Aiming one node ahead keeps the line from bending at every portal.
        let node = &self.nodes[node.parent as usize];
        Some(Aim { point: node.point, beyond: node.cost })
    }
}
