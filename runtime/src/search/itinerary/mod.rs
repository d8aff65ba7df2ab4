//! The stage of a search that picks a goal and the traversals on the way, and weighs areas.
//!
//! It runs only for a request that has several goals, costs or traversals. One A* (`search`) runs on a walker's
//! polygons (`ground`), or on a flyer's `pieces` and then its `boxes`. It gives *legs*, the stretches between
//! traversals, each with its corridor.

mod beacons;
mod boxes;
mod corridors;
mod exits;
mod flight;
mod graph;
mod ground;
mod pieces;
mod search;
mod taut;
mod tree;

use self::boxes::Boxes;
use self::ground::Ground;
use self::search::WaySearch;
use crate::meter::Meter;
use crate::query::{Goal, Hop, PathRequest, Spot, Trip};
use crate::search::smoothing::Berth;
use crate::space::OpenSpace;
use crate::walk::Corridor;

/// What a search is among.
#[derive(Default)]
pub struct Choices {
    /// There is one, except for a search that runs backwards.
    pub starts: Vec<Spot>,
    pub goals: Vec<Goal>,
    /// The tagged and added traversals that it may take. Leaps are read from the geometry.
    pub hops: Vec<Hop>,
    /// Of any area that there is, and at most 1.
    pub least_rate: f32,
}

impl Choices {
    /// Becomes those of a search that runs against `forwards`.
    fn reverse(&mut self, forwards: &Self) {
        self.starts.clear();
        self.starts.extend(forwards.goals.iter().map(|goal| goal.spot));
        self.goals.clear();
        self.goals.push(Goal { index: 0, spot: forwards.starts[0] });
        self.hops.clear();
        self.hops.extend(forwards.hops.iter().map(|&hop| Hop { from: hop.to, to: hop.from, ..hop }));
        self.least_rate = forwards.least_rate;
    }
}

/// A stretch that the agent walks or flies.
#[derive(Debug, Clone, Copy)]
pub struct Leg {
    pub trip: Trip,
    /// The traversal that starts at its end.
    pub hop: Option<Hop>,
    /// The search's nodes on it, as a run of its chain.
    steps: [usize; 2],
}

impl Leg {
    pub fn alone(trip: Trip) -> Self {
        Self { trip, hop: None, steps: [0; 2] }
    }
}

pub enum Plan {
    /// The legs lead to this goal.
    Whole(Goal),
    /// The node limit came first. The legs lead to what seemed nearest.
    Partial,
    NoWay,
}

#[derive(Default)]
pub struct Planner {
    pub choices: Choices,
    pub legs: Vec<Leg>,
    ground: WaySearch<Ground>,
    air: WaySearch<Boxes>,
    /// Those of a flyer's guide, and whether that is still running.
    reversed: Choices,
    is_guide_running: bool,
    /// How many nodes had been expanded when the running search began.
    first_node: Option<u32>,
}

impl Planner {
    /// Whether the choices take more than a route from the start to the one goal.
    pub fn is_needed(&self, space: &OpenSpace) -> bool {
        let may_leap =
            space.filter.may_use.is_some_and(|allowed| allowed.allows_leaps()) && space.has_leaps();
        self.choices.goals.len() > 1
            || !self.choices.hops.is_empty()
            || (space.gait().is_some() && (may_leap || space.is_painted()))
    }

    pub fn begin(&mut self, space: &OpenSpace) {
        self.first_node = None;
        if space.gait().is_some() {
            return self.ground.begin(space, &self.choices);
        }
        self.reversed.reverse(&self.choices);
        self.air.graph.guide.begin(space, &self.reversed);
        self.is_guide_running = true;
        self.air.begin(space, &self.choices);
    }

    /// `None` if the meter ran out first.
    pub fn advance(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) -> Option<Plan> {
        let nodes = *self.first_node.get_or_insert(meter.expanded)..request.max_nodes;
        if space.gait().is_some() {
            return self.ground.advance(space, &self.choices, nodes, meter, &mut self.legs);
        }
        if self.is_guide_running {
            // It may take two thirds of the nodes. However it ends, it helps as far as it has come.
            let own = nodes.start..nodes.end - nodes.len() as u32 / 3;
            self.air.graph.guide.advance(space, &self.reversed, own, meter, &mut self.legs)?;
            self.is_guide_running = false;
            self.first_node = Some(meter.expanded);
            return self.advance(space, request, meter);
        }
        self.air.advance(space, &self.choices, nodes, meter, &mut self.legs)
    }

    /// The corridor of a flyer's leg, from its end back to its start.
    pub fn boxes(&self, space: &OpenSpace, leg: &Leg) -> impl Iterator<Item = Berth> {
        self.air.chain[leg.steps[0]..leg.steps[1]].iter().rev().filter_map(|step| {
            let span = space.cell(step.cell)?.free_box(step.index as usize).span;
            Some(Berth {
                span,
                rate: step.flight.rate,
                entry: self.air.graph.origin + step.flight.entry.as_dvec3(),
            })
        })
    }

    /// The corridor of a walker's leg. Unless that `is_whole`, it ends where the search did.
    pub fn write_corridor(&mut self, space: &OpenSpace, leg: &Leg, is_whole: bool, corridor: &mut Corridor) {
        let WaySearch { graph, chain, .. } = &mut self.ground;
        let end = if is_whole { graph.entry(space, &leg.trip.goal) } else { None };
        let start = graph.entry(space, &leg.trip.start).unwrap_or_default();
        graph.write_corridor(space, (start, end), &mut chain[leg.steps[0]..leg.steps[1]], corridor);
    }
}
