//! The nodes of a search, its frontier, and the steps that were expanded in each region.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navbake_formats::records::NONE;

use super::graph::Graph;
use crate::search::route::key_of;

/// A step counts as cheaper if it saves this share of its estimate.
const LEAST_SAVING: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Node<Step> {
    pub step: Step,
    /// The root has none.
    pub parent: u32,
    /// For a node that only leaves its parent's region, the number of the exit.
    pub exit: u32,
    /// The node of the same region that was expanded before it.
    pub rival: u32,
    /// The least that the whole way costs, and how much of that is still to come.
    pub estimate: f32,
    pub remaining: f32,
}

pub struct Tree<Step> {
    pub nodes: Vec<Node<Step>>,
    /// An estimate's bits, which sort as it does, above a node's number, which settles ties.
    frontier: BinaryHeap<Reverse<u64>>,
    /// What the rest of the way is multiplied by.
    weight: f32,
    /// For each region, its last node that was expanded. It ends early where the rest have none.
    last_expanded: Vec<u32>,
}

impl<Step> Default for Tree<Step> {
    fn default() -> Self {
        Self { nodes: Vec::new(), frontier: BinaryHeap::new(), weight: 1.0, last_expanded: Vec::new() }
    }
}

impl<Step: Copy> Tree<Step> {
    pub fn clear(&mut self, weight: f32) {
        self.nodes.clear();
        self.frontier.clear();
        self.last_expanded.clear();
        self.weight = weight;
    }

    /// The number of the most promising node.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        self.frontier.pop().map(|Reverse(key)| key as u32)
    }

    /// Whether a node is worth expanding. If so, it joins the rivals of its region.
    #[inline(always)]
    pub fn admit<G: Graph<Step = Step>>(&mut self, number: u32) -> bool {
        let node = &self.nodes[number as usize];
        if self.is_outdone::<G>(&node.step, node.estimate) {
            return false;
        }
        let region = G::region(&node.step) as usize;
        self.last_expanded.resize(self.last_expanded.len().max(region + 1), NONE);
        self.nodes[number as usize].rival = std::mem::replace(&mut self.last_expanded[region], number);
        true
    }

    #[inline(always)]
    pub fn push(&mut self, step: Step, [parent, exit]: [u32; 2], [cost, estimate]: [f32; 2]) {
        let remaining = (estimate - cost).max(0.0);
        self.frontier.push(key_of(cost + self.weight * remaining, self.nodes.len() as u32));
        self.nodes.push(Node { step, parent, exit, rival: NONE, estimate, remaining });
    }

    pub fn reweigh(&mut self, weight: f32) {
        self.weight = weight;
        let mut keys = std::mem::take(&mut self.frontier).into_vec();
        for key in &mut keys {
            let (number, node) = (key.0 as u32, &self.nodes[key.0 as u32 as usize]);
            *key = key_of(node.estimate + (weight - 1.0) * node.remaining, number);
        }
        self.frontier = keys.into();
    }

    /// Whether the steps that were expanded in its region are as cheap wherever it enters.
    #[inline(always)]
    pub fn is_outdone<G: Graph<Step = Step>>(&self, step: &Step, estimate: f32) -> bool {
        let rivals = || self.expanded_in(G::region(step));
        rivals().next().is_some()
            && G::entrances(step).all(|point| {
                let limit = G::cost_at(step, point) + LEAST_SAVING * estimate;
                rivals().any(|rival| G::cost_at(rival, point) <= limit)
            })
    }

    #[inline(always)]
    pub fn expanded_in(&self, region: u32) -> impl Iterator<Item = &Step> {
        let last = self.last_expanded.get(region as usize).and_then(|&last| self.nodes.get(last as usize));
        std::iter::successors(last, |node| self.nodes.get(node.rival as usize)).map(|node| &node.step)
    }
}
