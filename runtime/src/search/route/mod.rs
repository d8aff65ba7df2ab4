//! The second stage of a search: for a flyer a straight line if that is clear, or else a corridor of boxes.
//! For a walker, a corridor of polygons.

mod boxes;
mod frontier;
mod graphs;
mod offers;
mod polygons;
mod tree;
mod view;

use navbake_core::grid::Span;
use navbake_formats::records::sector_flags::{OUTDOORS, SKY};

use self::graphs::{Expansion, Graph, Graphs};
use self::polygons::{Outcome, PolygonSearch};
use crate::meter::{Meter, SIGHT_STRETCH, Work};
use crate::query::{PathRequest, Spot, Trip};
use crate::space::{Geometry, OpenSpace, Sight, base_of};
use crate::walk::{Corridor, entry_of};

/// The coarse graphs give no partial path, so one part in this many of the node limit is kept for the boxes.
const SHARE_FOR_BOXES: u32 = 8;

/// What was found.
pub enum Route {
    Straight,
    /// [`Router::ground`] leads to the goal, unless the node limit came first.
    Ground {
        is_whole: bool,
    },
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
    /// A walker's only method.
    Polygons,
    #[default]
    Failed,
    Search(Graph),
}

#[derive(Default)]
pub struct Router {
    method: Method,
    graphs: Graphs,
    polygons: PolygonSearch,
    pub ground: Corridor,
    /// The node of the box in which the corridor ends.
    last_node: u32,
}

impl Router {
    pub fn begin(&mut self, space: &OpenSpace, trip: Trip) {
        self.graphs.trip = trip;
        let Some(gait) = space.gait() else {
            self.method = Method::StraightFlight(Sight::new(trip.start.point, trip.goal.point));
            return;
        };
        let mesh = &space.mesh();
        let entry = |end: &Spot| entry_of(space, mesh, end.point, base_of(gait, end.span));
        self.method = match (entry(&trip.start), entry(&trip.goal)) {
            (Some(start), Some(goal)) => {
                self.polygons.begin(mesh, start, goal);
                Method::Polygons
            }
            _ => Method::Failed,
        };
    }

    /// `None` if the meter ran out first.
    pub fn advance(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) -> Option<Route> {
        while meter.has_budget() {
            match &mut self.method {
                Method::StraightFlight(sight) => {
                    let mut allowance = SIGHT_STRETCH;
                    let is_clear = sight.walk(space, &mut allowance);
                    meter.charge(Work::Sight(SIGHT_STRETCH - allowance));
                    match is_clear {
                        Some(true) => return Some(Route::Straight),
                        Some(false) => self.begin_graphs(space, request),
                        None => {}
                    }
                }
                Method::Polygons => return self.search_polygons(space, request, meter),
                Method::Failed => return Some(Route::NoWay),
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

    fn search_polygons(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        meter: &mut Meter,
    ) -> Option<Route> {
        let mesh = &space.mesh();
        let is_whole = match self.polygons.advance(space, mesh, request.max_nodes, meter)? {
            Outcome::Arrived => true,
            Outcome::Limited => false,
            Outcome::NoWay => return Some(Route::NoWay),
        };
        self.polygons.write_corridor(mesh, space.layout.inset, &mut self.ground);
        Some(Route::Ground { is_whole })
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
