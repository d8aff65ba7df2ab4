//! The nodes and the frontier of one weighted A* search, on any of the three graphs.
//!
//! A node is a way into a sector, a piece or a box. Like a polygon in Detour that is entered at one point of its
//! portal. Here it is not the portal's middle but the point that best serves the line onwards, since a portal can
//! be a hundred metres wide.
//!
//! Places come in groups: the boxes or the pieces of one cell, or one sector. One hash lookup finds a
//! group's *slots*, and each slot holds the number of a node.

use glam::{IVec3, Vec3};
use navbake_core::cpu::vectorized;
use navbake_core::grid::Span;
use rustc_hash::FxHashMap;

use super::frontier::Frontier;
use super::lead::{Aim, Lead, Portal, portal_of, rough_crossing};
use super::offers::{Offers, Way};

/// The slot of a place that has no node.
const UNSEEN: u32 = u32::MAX;
/// Set in the slot of a place that a quick search has expanded.
const CLOSED: u32 = 1 << 31;
/// Set in the frontier's number of a node that is to be expanded once more.
const REVISIT: u32 = 1 << 31;

/// A careful search expands at most this many ways into one place.
const MOST_WAYS: u32 = 8;
/// Passing over this many needless nodes costs about as much as expanding one.
const OUTDONE_AT_ONCE: u32 = 6;

#[derive(Debug, Clone, Copy)]
pub struct Node {
    /// Where it is entered, in voxels from the search's origin.
    pub point: Vec3,
    /// The length of the way from the first node to `point`.
    pub cost: f32,
    /// What the rest of the way is taken to be.
    remaining: f32,
    /// The first node is its own parent.
    pub parent: u32,
    /// A cell's id, or a sector.
    pub group: u32,
    /// A box or a piece of that cell.
    pub index: u32,
    slot: u32,
}

/// The slots of one group's places.
#[derive(Clone, Copy)]
pub struct Slots {
    group: u32,
    first: u32,
}

/// How a search trades length for time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Manner {
    /// What the rest of the way is multiplied by. More is faster, and gives longer paths.
    pub weight: f32,
    /// A *quick* search has none. It measures from entry to entry, and expands each place once.
    pub care: Option<Care>,
    /// The most that is added to the estimate of a sliver, in voxels. Only a search on boxes has one.
    pub toll: f32,
}

/// A *careful* search measures by [`Lead`]s. The best way into a place for one part of it can be a detour for another,
/// so it expands every way in that is clearly shorter than crossing the place from an earlier one.
#[derive(Debug, Clone, Copy)]
pub struct Care {
    /// What is clearly shorter, as a share of the whole length.
    pub least_saving: f32,
    /// Longer ways are of no interest.
    pub longest: f32,
}

/// What [`Tree::pop`] found.
pub enum Next {
    Node(Node),
    /// The most promising few were needless.
    Outdone,
    Nothing,
}

#[derive(Default)]
pub struct Tree {
    /// Points are relative to this voxel, so that `f32` is precise anywhere in a map.
    origin: IVec3,
    manner: Manner,
    nodes: Vec<Node>,
    /// In a careful search, each node's lead, and the node that was expanded in its place before it.
    leads: Vec<(Lead, u32)>,
    frontier: Frontier,
    /// Only the groups that the search touches get slots, so memory does not follow the map.
    groups: FxHashMap<u32, u32>,
    /// In a quick search a place's one node, and in a careful one the last that was expanded.
    slots: Vec<u32>,
    /// The expanded node that seemed nearest to the end, and how near.
    best: (u32, f32),
    /// The number of the node that was popped last, and its estimate. Offers lead on from it.
    pub expanding: u32,
    last_estimate: f32,
    /// Whether it was popped because of [`Self::revisit`].
    pub is_revisit: bool,
    offers: Offers,
}

impl Tree {
    /// Starts anew from place `index` of a group that has `capacity` of them.
    pub fn plant(
        &mut self,
        origin: IVec3,
        manner: Manner,
        group: u32,
        capacity: usize,
        index: usize,
        point: Vec3,
    ) {
        self.nodes.clear();
        self.leads.clear();
        self.frontier.clear();
        self.groups.clear();
        self.slots.clear();
        self.offers.count = 0;
        self.origin = origin;
        self.manner = manner;
        self.best = (0, f32::INFINITY);
        self.slots_of(group, capacity.max(index + 1));
        if manner.care.is_none() {
            self.slots[index] = 0;
        }
        let index = index as u32;
        self.nodes.push(Node { point, cost: 0.0, remaining: f32::MAX, parent: 0, group, index, slot: index });
        self.leads.push((Lead::at(point), UNSEEN));
        self.frontier.push(0.0, 0);
    }

    /// The slots of a group that has `capacity` places. They are made when it is first touched.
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
    pub fn pop(&mut self) -> Next {
        let mut outdone = 0;
        while let Some((estimate, number)) = self.frontier.pop() {
            self.last_estimate = estimate;
            self.is_revisit = number & REVISIT != 0;
            self.expanding = number & !REVISIT;
            let node = self.nodes[self.expanding as usize];
            if self.is_revisit {
                return Next::Node(node);
            }
            let slot = self.slots[node.slot as usize];
            match self.manner.care {
                None if slot & CLOSED != 0 => continue,
                None => self.slots[node.slot as usize] |= CLOSED,
                Some(care) if self.is_outdone(&node, care) => {
                    outdone += 1;
                    if outdone == OUTDONE_AT_ONCE {
                        return Next::Outdone;
                    }
                    continue;
                }
                Some(_) => (self.leads[number as usize].1, self.slots[node.slot as usize]) = (slot, number),
            }
            if node.remaining < self.best.1 {
                self.best = (number, node.remaining);
            }
            return Next::Node(node);
        }
        Next::Nothing
    }

    fn is_outdone(&self, node: &Node, care: Care) -> bool {
        let limit = node.cost + care.least_saving * (node.cost + node.remaining);
        let mut rivals = (1..).zip(self.leads_in(node.slot));
        rivals.any(|(count, lead)| {
            count == MOST_WAYS || lead.aim_from(node.point).length_from(node.point) <= limit
        })
    }

    /// Those that a careful search has expanded in a place.
    #[inline]
    fn leads_in(&self, slot: u32) -> impl Iterator<Item = &Lead> {
        let latest = self.slots.get(slot as usize).and_then(|&number| self.leads.get(number as usize));
        std::iter::successors(latest, |(_, earlier)| self.leads.get(*earlier as usize)).map(|(lead, _)| lead)
    }

    pub fn toll(&self) -> f32 {
        self.manner.toll
    }

    pub fn is_careful(&self) -> bool {
        self.manner.care.is_some()
    }

    /// The estimate of the node that was popped last. No other is less, unless weights or guides mislead.
    pub fn estimate_of_last(&self) -> f32 {
        self.last_estimate
    }

    /// Has the node that is being expanded popped again, as if its way were `later` longer. The first, whose
    /// way is not known, comes again at once.
    pub fn revisit(&mut self, later: f32) {
        self.revisit_at(if self.expanding == 0 { 0.0 } else { self.last_estimate + later });
    }

    pub fn revisit_at(&mut self, estimate: f32) {
        self.frontier.push(estimate, self.expanding | REVISIT);
    }

    /// Whether a place can still be reached by a better way.
    #[inline(always)]
    pub fn is_open(&self, slots: Slots, index: usize) -> bool {
        // As signed numbers, closed slots are below `UNSEEN`, which is -1, and open ones above it.
        self.slots.get(slots.first as usize + index).is_some_and(|&slot| slot as i32 >= UNSEEN as i32)
    }

    /// No way from the node that is being expanded through a portal to a point is shorter.
    pub fn least_by_way_of(&self, portal: Span, point: Vec3) -> f32 {
        let ([min, max], (lead, _)) = (portal_of(portal, self.origin), self.leads[self.expanding as usize]);
        let gap = |point: Vec3| point.distance(point.max(min).min(max));
        lead.cost + gap(lead.root) + gap(point)
    }

    /// Offers the way through `portal` to a place, unless that is closed. It waits for [`Self::weigh_offers`].
    #[inline(always)]
    pub fn offer(&mut self, slots: Slots, index: usize, portal: Span, aim: Aim) {
        let node = [slots.group, index as u32, slots.first + index as u32];
        self.offers.push(node, portal, aim, self.is_open(slots, index));
    }

    /// Takes the offers that better what is known. Portals are cut to `within`. Ends an expansion.
    pub fn weigh_offers(&mut self, within: Span) {
        if self.is_careful() {
            self.weigh_from::<true>(self.leads[self.expanding as usize].0, within);
        } else {
            let Node { point, cost, .. } = self.nodes[self.expanding as usize];
            self.weigh_from::<false>(Lead { cost, ..Lead::at(point) }, within);
        }
    }

    fn weigh_from<const IS_CAREFUL: bool>(&mut self, from: Lead, within: Span) {
        vectorized(
            #[inline(always)]
            || {
                let mut offers = std::mem::take(&mut self.offers);
                offers.weigh::<IS_CAREFUL>(
                    self.origin,
                    within,
                    from,
                    #[inline(always)]
                    |[group, index, slot], Way { point, cost, remaining, lead }| {
                        let node =
                            Node { point, cost, remaining, parent: self.expanding, group, index, slot };
                        if IS_CAREFUL { self.add(node, lead) } else { self.replace(node) }
                    },
                );
                self.offers = offers;
            },
        );
    }

    /// A better way to a place replaces the known one. The frontier then has the node twice, and
    /// [`Self::pop`] passes over the second.
    #[inline(always)]
    fn replace(&mut self, node: Node) {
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

    /// Most ways are never popped, so it is only then that they are compared with others.
    #[inline(always)]
    fn add(&mut self, node: Node, lead: Lead) {
        let came_from = &self.nodes[self.nodes[self.expanding as usize].parent as usize];
        let is_too_long = self.manner.care.is_some_and(|care| node.cost + node.remaining > care.longest);
        if node.slot != came_from.slot && !is_too_long {
            self.frontier.push(self.estimate(&node), self.nodes.len() as u32);
            self.nodes.push(node);
            self.leads.push((lead, UNSEEN));
        }
    }

    #[inline(always)]
    fn estimate(&self, node: &Node) -> f32 {
        node.cost + self.manner.weight * node.remaining
    }

    /// The number of the node that seemed nearest to the end.
    pub fn best(&self) -> u32 {
        self.best.0
    }

    /// A node and its ancestors, up to the first.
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

    /// For a finer search in the other direction: where to head from a point, through a portal into a place, if
    /// this one reached that.
    #[inline(always)]
    pub fn aim_from(&self, slots: Slots, index: usize, point: Vec3, portal: Span) -> Option<Aim> {
        if self.is_careful() {
            return self.best_aim(slots.first + index as u32, point, portal_of(portal, self.origin));
        }
        let node = self.nodes.get((*self.slots.get(slots.first as usize + index)? & !CLOSED) as usize)?;
        // Aiming one node ahead keeps the line from bending at every portal.
        let node = &self.nodes[node.parent as usize];
        Some(Aim { point: node.point, beyond: node.cost })
    }

    /// Whether a place has been entered in several ways.
    #[inline(always)]
    pub fn has_choice(&self, slots: Slots, index: usize) -> bool {
        self.is_careful() && self.leads_in(slots.first + index as u32).nth(1).is_some()
    }

    fn best_aim(&self, slot: u32, point: Vec3, portal: Portal) -> Option<Aim> {
        let mut leads = self.leads_in(slot);
        if let (only, None) = (leads.next()?, leads.next()) {
            return Some(only.aim_from(point.max(portal[0]).min(portal[1])));
        }
        let ways = self.leads_in(slot).map(|lead| {
            let entry = rough_crossing(point, lead.aim_from(point).point, portal);
            let aim = lead.aim_from(entry);
            (point.distance(entry) + aim.length_from(entry), aim)
        });
        ways.min_by_key(|(length, _)| length.to_bits()).map(|(_, aim)| aim)
    }
}
