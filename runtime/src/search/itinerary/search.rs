//! A* over convex *regions*, each of one rate, with exits to goals and traversals.
//!
//! A node is a *step*: one way into a region, which can tell what it costs to get to any point there. Where rates
//! differ or a teleport lands, no one way is best for all of a region. So a region is expanded again for each step
//! that is cheaper than all before it at some point where it enters.
//!
//! Cheap areas make the estimate weak, so on a large level the search can near its node limit. It then hurries: a
//! whole path that may not be the cheapest is of more use than a part of one.

use std::ops::Range;

use glam::Vec3;
use navbake_formats::records::NONE;

use super::beacons::Beacons;
use super::exits::{Exit, Exits};
use super::graph::{Around, Graph};
use super::tree::{Node, Tree};
use super::{Choices, Leg, Plan};
use crate::meter::{Meter, Work};
use crate::query::{Hop, Spot, Trip};
use crate::space::OpenSpace;

/// A search that has used so many eighths of its nodes overrates the rest by this much, whatever areas might save.
const HURRIES: [(u32, f32); 3] = [(4, 1.3), (5, 2.5), (6, 10.0)];

pub struct WaySearch<G: Graph> {
    pub graph: G,
    /// The steps of the way that was found, from its start.
    pub chain: Vec<G::Step>,
    tree: Tree<G::Step>,
    beacons: Beacons,
    exits: Exits,
    /// The expanded node that seemed nearest to a goal.
    nearest: u32,
    /// The estimate of the node that was taken last.
    horizon: f32,
}

impl<G: Graph + Default> Default for WaySearch<G> {
    fn default() -> Self {
        Self {
            graph: G::default(),
            chain: Vec::new(),
            tree: Tree::default(),
            beacons: Beacons::default(),
            exits: Exits::default(),
            nearest: 0,
            horizon: 0.0,
        }
    }
}

impl<G: Graph> WaySearch<G> {
    pub fn begin(&mut self, space: &OpenSpace, choices: &Choices) {
        self.tree.clear(G::WEIGHT);
        self.exits.clear();
        self.nearest = 0;
        self.horizon = 0.0;
        self.graph.begin(space, choices, &mut self.exits);
        let at = |spot: &Spot| self.graph.relative(spot.point);
        let hops = choices.hops.iter().map(|hop| (at(&hop.from), at(&hop.to), hop.cost as f32));
        self.beacons.set(choices.least_rate, choices.goals.iter().map(|goal| at(&goal.spot)), hops);
        for start in &choices.starts {
            self.land(space, start, NONE, 0.0);
        }
    }

    /// The steps that were expanded in a region.
    #[inline(always)]
    pub fn expanded_in(&self, region: u32) -> impl Iterator<Item = &G::Step> {
        self.tree.expanded_in(region)
    }

    /// No way to a point that the search has not come to costs less than this.
    #[inline(always)]
    pub fn least_cost_to(&self, point: Vec3) -> f32 {
        self.horizon - self.beacons.rest_from(point)
    }

    /// `None` if the meter ran out first. `nodes` are the counts of expanded nodes at which it starts and must end.
    pub fn advance(
        &mut self,
        space: &OpenSpace,
        choices: &Choices,
        nodes: Range<u32>,
        meter: &mut Meter,
        legs: &mut Vec<Leg>,
    ) -> Option<Plan> {
        while meter.has_budget() {
            let Some(number) = self.tree.pop() else { return Some(Plan::NoWay) };
            let node = self.tree.nodes[number as usize];
            self.horizon = node.estimate;
            let Some(placed) = self.exits.all.get(node.exit as usize) else {
                if !self.tree.admit::<G>(number) {
                    continue;
                }
                if meter.expanded >= nodes.end {
                    let end = self.graph.spot_of(space, &self.tree.nodes[self.nearest as usize].step);
                    self.write_legs(space, choices, (self.nearest, end.unwrap_or(choices.starts[0])), legs);
                    return Some(Plan::Partial);
                }
                let has_come =
                    |eighths: u32| meter.expanded == nodes.start + (nodes.end - nodes.start) / 8 * eighths;
                if let Some((_, weight)) = HURRIES.into_iter().find(|&(eighths, _)| has_come(eighths)) {
                    self.tree.reweigh(weight * G::WEIGHT / choices.least_rate);
                    meter.charge(Work::Scans(self.tree.nodes.len() as u32));
                }
                meter.expanded += 1;
                meter.charge(Work::Offers(1 + self.expand(space, choices, number)));
                continue;
            };
            if let Exit::Goal(index) = placed.exit {
                self.write_legs(space, choices, (node.parent, choices.goals[index].spot), legs);
                return Some(Plan::Whole(choices.goals[index]));
            }
            // A cheaper way may have come to the exit since.
            if G::cost_at(&node.step, placed.point) <= placed.cost
                && let Some(hop) = hop_of(space, choices, placed.exit)
            {
                meter.charge(Work::Nodes(1));
                self.land(space, &hop.to, number, placed.cost + hop.cost as f32);
            }
        }
        None
    }

    fn land(&mut self, space: &OpenSpace, spot: &Spot, parent: u32, cost: f32) {
        if let Some(step) = self.graph.step_at(space, spot, cost) {
            let rest = self.beacons.rest_from(self.graph.relative(spot.point));
            self.tree.push(step, [parent, NONE], [cost, cost + rest]);
        }
    }

    /// Returns the number of ways on that it weighed.
    fn expand(&mut self, space: &OpenSpace, choices: &Choices, number: u32) -> u32 {
        let Self { graph, tree, beacons, exits, nearest, .. } = self;
        let Node { step, remaining, .. } = tree.nodes[number as usize];
        if remaining < tree.nodes[*nearest as usize].remaining {
            *nearest = number;
        }
        let mut offers = 0;
        graph.expand(space, Around { choices, beacons, exits }, &step, |next, [cost, estimate]| {
            offers += 1;
            if !tree.is_outdone::<G>(&next, estimate) {
                tree.push(next, [number, NONE], [cost, estimate]);
            }
        });
        let mut exit = exits.of(G::region(&step));
        while let Some(placed) = exits.all.get_mut(exit as usize) {
            let cost = G::cost_at(&step, placed.point);
            if cost < placed.cost {
                placed.cost = cost;
                let (price, end) = match placed.exit {
                    Exit::Goal(_) => (0.0, None),
                    Exit::Hop(index) => (choices.hops[index].cost, Some(choices.hops[index].to.point)),
                    Exit::Leap(leap) => {
                        let [from, to] = leap.ends.map(|end| space.layout.to_voxels(end));
                        (from.distance(to), Some(to))
                    }
                };
                let (cost, rest) =
                    (cost + price as f32, end.map_or(0.0, |end| beacons.rest_from(graph.relative(end))));
                tree.push(step, [number, exit], [cost, cost + rest]);
            }
            exit = placed.next;
        }
        offers
    }

    /// The legs to a node, and on to a spot in its region.
    fn write_legs(
        &mut self,
        space: &OpenSpace,
        choices: &Choices,
        (last, end): (u32, Spot),
        legs: &mut Vec<Leg>,
    ) {
        // Everything is gathered from the end, and then turned round.
        self.chain.clear();
        legs.clear();
        let mut leg = Leg::alone(Trip { start: choices.starts[0], goal: end });
        let nodes = &self.tree.nodes;
        for node in std::iter::successors(nodes.get(last as usize), |node| nodes.get(node.parent as usize)) {
            let exit = self.exits.all.get(node.exit as usize);
            let Some(hop) = exit.and_then(|placed| hop_of(space, choices, placed.exit)) else {
                self.chain.push(node.step);
                leg.steps[1] = self.chain.len();
                continue;
            };
            leg.trip.start = hop.to;
            legs.push(leg);
            leg = Leg {
                trip: Trip { start: choices.starts[0], goal: hop.from },
                hop: Some(hop),
                steps: [self.chain.len(); 2],
            };
        }
        legs.push(leg);
        legs.reverse();
        self.chain.reverse();
        for leg in legs {
            leg.steps = [leg.steps[1], leg.steps[0]].map(|from_end| self.chain.len() - from_end);
        }
    }
}

fn hop_of(space: &OpenSpace, choices: &Choices, exit: Exit) -> Option<Hop> {
    match exit {
        Exit::Goal(_) => None,
        Exit::Hop(index) => Some(choices.hops[index]),
        Exit::Leap(leap) => Hop::of_leap(space, space.gait()?, &leap),
    }
}
