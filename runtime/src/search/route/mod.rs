//! The second stage of a search: a straight line if that is clear, or else a corridor of boxes.

mod boxes;
mod frontier;
mod graphs;
mod offers;
mod tree;

use glam::DVec3;
use navbake_core::grid::Span;
use navbake_formats::records::sector_flags::{OUTDOORS, SKY};

use self::graphs::{Expansion, Graph, Graphs};
use crate::meter::{Meter, SIGHT_STRETCH, Work};
use crate::query::{PathRequest, Spot, Trip};
use crate::space::{Geometry, OpenSpace, Sight};
use crate::walk::Draper;

/// The coarse graphs give no partial path, so one part in this many of the node limit is kept for the boxes.
const SHARE_FOR_BOXES: u32 = 8;

/// What was found.
pub enum Route {
    /// [`Router::line`] is the whole way.
    Straight,
    /// [`Router::corridor`] leads to `end`. That is the goal, unless the node limit came first.
    Corridor {
        end: Spot,
        is_whole: bool,
    },
    NoWay,
}

/// What is being tried.
#[derive(Debug, Clone, Copy, Default)]
enum Method {
    StraightFlight(Sight),
    /// Straight as seen from above, over whatever steps lie in the way.
    #[default]
    StraightWalk,
    Search(Graph),
}

#[derive(Default)]
pub struct Router {
    method: Method,
    graphs: Graphs,
    draper: Draper,
    pub line: Vec<DVec3>,
    /// The node of the box in which the corridor ends.
    last_node: u32,
}

impl Router {
    pub fn begin(&mut self, geometry: &Geometry, trip: Trip) {
        self.graphs.trip = trip;
        self.line.clear();
        self.line.push(trip.start.point);
        self.method = match geometry.gait() {
            None => Method::StraightFlight(Sight::new(trip.start.point, trip.goal.point)),
            Some(_) => Method::StraightWalk,
        };
    }

    /// `None` if the meter ran out first.
    pub fn advance(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) -> Option<Route> {
        let goal = self.graphs.trip.goal.point;
        while meter.has_budget() {
            match &mut self.method {
                Method::StraightFlight(sight) => {
                    let mut allowance = SIGHT_STRETCH;
                    let is_clear = sight.walk(space, &mut allowance);
                    meter.charge(Work::Sight(SIGHT_STRETCH - allowance));
                    match is_clear {
                        Some(true) => {
                            self.line.push(goal);
                            return Some(Route::Straight);
                        }
                        Some(false) => self.begin_graphs(space, request),
                        None => {}
                    }
                }
                Method::StraightWalk => {
                    let mut boxes = 1;
                    let is_clear = self.draper.walk(space, goal, &mut self.line, &mut boxes);
                    meter.charge(Work::Sight(boxes));
                    if is_clear {
                        return Some(Route::Straight);
                    }
                    self.begin_graphs(space, request);
                }
                &mut Method::Search(graph) => {
                    if let Some(route) = self.expand(space, request, graph, meter) {
                        return Some(route);
                    }
                }
            }
        }
        None
    }

    /// The boxes of the corridor, from its end back to the start.
    pub fn corridor(&self, geometry: &Geometry) -> impl Iterator<Item = Span> {
        let nodes = self.graphs.boxes.lineage(self.last_node);
        nodes.filter_map(|node| Some(geometry.cell(node.group)?.free_box(node.index as usize).span))
    }

    /// Starts on the coarsest graph that can help.
    fn begin_graphs(&mut self, geometry: &Geometry, request: &PathRequest) {
        let Trip { start, goal } = &self.graphs.trip;
        let has = |end: &Spot, flag| geometry.map.sector_has(end.sector, flag);
        // Outdoor sectors are cut along a grid, and say nothing that the pieces do not.
        let is_outdoors = has(start, OUTDOORS) && has(goal, OUTDOORS);
        let is_in_sky = has(start, SKY) || has(goal, SKY);
        let graph = if !request.coarse {
            Graph::Boxes
        } else if start.sector == goal.sector || is_outdoors || is_in_sky {
            Graph::Pieces
        } else {
            Graph::Sectors
        };
        self.enter(geometry, graph, false);
    }

    fn enter(&mut self, geometry: &Geometry, graph: Graph, guided: bool) {
        self.graphs.begin(geometry, graph, guided);
        self.method = Method::Search(graph);
    }

    /// Expands one node, and goes on to a finer graph when this one has arrived or failed.
    fn expand(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        graph: Graph,
        meter: &mut Meter,
    ) -> Option<Route> {
        if graph != Graph::Boxes && meter.expanded >= request.max_nodes - request.max_nodes / SHARE_FOR_BOXES
        {
            meter.charge(Work::Nodes(1));
            self.enter(space, Graph::Boxes, false);
            return None;
        }
        if meter.expanded >= request.max_nodes {
            return Some(self.best_so_far(space));
        }
        meter.expanded += 1;
        match (self.graphs.expand(space, graph), graph) {
            (Expansion::Offered { scans }, _) => {
                meter.charge(Work::Scans(1 + scans));
                return None;
            }
            (Expansion::Arrived { node }, Graph::Boxes) => {
                self.last_node = node;
                return Some(Route::Corridor { end: self.graphs.trip.goal, is_whole: true });
            }
            (Expansion::Arrived { .. }, Graph::Sectors) => self.enter(space, Graph::Pieces, true),
            (Expansion::Arrived { .. }, Graph::Pieces) => self.enter(space, Graph::Boxes, true),
            // Sectors mislead where a wall has cut a room in two, so pieces are tried without them.
            (Expansion::Exhausted, Graph::Sectors) => self.enter(space, Graph::Pieces, false),
            (Expansion::Exhausted, Graph::Pieces) if self.graphs.guided => {
                self.enter(space, Graph::Pieces, false)
            }
            (Expansion::Exhausted, _) => {
                meter.charge(Work::Nodes(1));
                return Some(Route::NoWay);
            }
        }
        meter.charge(Work::Nodes(1));
        None
    }

    /// The corridor to the box that seemed nearest to the goal.
    fn best_so_far(&mut self, geometry: &Geometry) -> Route {
        let (Trip { start, goal }, layout) = (self.graphs.trip, geometry.layout);
        self.last_node = self.graphs.boxes.best();
        let span = self.corridor(geometry).next().unwrap_or(start.span);
        let position = layout.to_metres(span.nearest(goal.point, layout.inset));
        let end = Spot { position, point: layout.to_voxels(position), span, ..goal };
        Route::Corridor { end, is_whole: false }
    }
}
