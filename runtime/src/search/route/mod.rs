//! The second stage of a search: for a flyer a straight line if that is clear, or else a corridor of boxes.
//! For a walker, a corridor of polygons.

mod boxes;
mod doubt;
mod frontier;
mod graphs;
mod labels;
mod lead;
mod offers;
mod polygons;
mod rounds;
mod sectors;
mod tree;
mod view;

use navbake_core::grid::Span;
use navbake_formats::records::sector_flags::{OUTDOORS, SKY};

use self::doubt::Bias;
pub use self::frontier::key_of;
use self::graphs::{Expansion, Graph, Graphs};
pub use self::labels::Labels;
use self::polygons::{Outcome, PolygonSearch};
use self::rounds::Round;
use crate::meter::{Meter, SIGHT_STRETCH, Work};
use crate::query::{PathRequest, Spot, Trip};
use crate::space::{Geometry, OpenSpace, Sight, base_of};
use crate::walk::{Corridor, entry_of};

/// The coarse graphs give no partial path, so one part in this many of the node limit is kept for the boxes.
const SHARE_FOR_BOXES: u32 = 8;

/// A second round ends when the search has expanded this many times the nodes of the first, and this many more.
const SECOND_ROUND: (u32, u32) = (4, 1500);
/// A third ends after this many nodes of its own.
const THIRD_ROUND: u32 = 1000;
/// Even careful estimates are a few percent off, so a thorough round goes on after it has arrived: for this many more
/// corridors, within this many nodes.
const RUNNERS_UP: (u32, u32) = (7, 300);

/// A straight flight is taken if its mean rate is within this share of the least.
const STRAIGHT_SLACK: f64 = 0.01;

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
    /// Among areas, a flight that is not straight must be weighed.
    NeedsItinerary,
    /// There is none, or in a later round none that is shorter.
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
    /// Of any area that there is, and at most 1.
    pub least_rate: f32,
    polygons: PolygonSearch,
    pub ground: Corridor,
    /// A flyer's boxes, from the end back to the start.
    pub corridor: Vec<Span>,
    do_sectors_mislead: bool,
    /// A round after the first ends when this many nodes have been expanded in all.
    round_limit: u32,
    /// The corridors that this round has given, and how many of their lines it has heard of.
    arrivals: u32,
    lines_heard: u32,
}

impl Router {
    pub fn begin(&mut self, space: &OpenSpace, request: &PathRequest, trip: Trip) {
        self.graphs.trip = trip;
        self.graphs.round = Round::First;
        self.graphs.bias = Bias::default();
        self.graphs.untried = f32::INFINITY;
        self.do_sectors_mislead = false;
        let Some(gait) = space.gait() else {
            self.method = Method::StraightFlight(Sight::new(trip.start.point, trip.goal.point));
            return;
        };
        let mesh = &space.mesh();
        let entry = |end: &Spot| entry_of(space, mesh, end.point, base_of(gait, end.span));
        self.method = match (entry(&trip.start), entry(&trip.goal)) {
            (Some(start), Some(goal)) => {
                self.polygons.begin(mesh, start, goal, request.shortest);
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
                        Some(true) if self.is_straight_cheapest(space, meter) => {
                            return Some(Route::Straight);
                        }
                        Some(_) if space.is_painted() => return Some(Route::NeedsItinerary),
                        Some(_) => self.begin_graphs(space, request),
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

    /// Hears the length of the best line so far, in voxels. True if it now seeks a shorter one.
    pub fn reconsider(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        length: f32,
        meter: &Meter,
    ) -> bool {
        if self.seeks_runner_up(meter) {
            return true;
        }
        let Graphs { trip: Trip { start, goal }, round, untried, bias, .. } = &mut self.graphs;
        let straight = start.point.distance(goal.point) as f32;
        if *round == Round::First {
            bias.nodes = meter.expanded;
        }
        let Some(next) = round.next(request, [length, straight, *untried], *bias) else { return false };
        *round = next;
        if next.is_reversed() {
            std::mem::swap(start, goal);
        }
        self.round_limit = match next {
            Round::Second { .. } => {
                meter.expanded.saturating_mul(SECOND_ROUND.0).saturating_add(SECOND_ROUND.1)
            }
            Round::Third(_) => meter.expanded.saturating_add(THIRD_ROUND),
            _ => u32::MAX,
        };
        self.begin_graphs(space, request);
        true
    }

    /// Whether the search on boxes goes on where it has arrived. It has ended if the last line came with no new corridor.
    fn seeks_runner_up(&mut self, meter: &Meter) -> bool {
        self.lines_heard += 1;
        if !self.graphs.round.is_thorough() || self.arrivals < self.lines_heard {
            return false;
        }
        if self.arrivals == 1 {
            self.round_limit = meter.expanded.saturating_add(RUNNERS_UP.1);
        }
        self.arrivals <= RUNNERS_UP.0
    }

    /// Keeps the boxes from a node back to the search's first.
    fn write_corridor(&mut self, geometry: &Geometry, last_node: u32) {
        let nodes = self.graphs.boxes.lineage(last_node);
        self.corridor.clear();
        self.corridor.extend(
            nodes.filter_map(|node| Some(geometry.cell(node.group)?.free_box(node.index as usize).span)),
        );
    }

    fn arrive(&mut self, geometry: &Geometry, node: u32) -> Route {
        self.arrivals += 1;
        self.write_corridor(geometry, node);
        let mut end = self.graphs.trip.goal;
        if self.graphs.round.is_reversed() {
            self.corridor.reverse();
            end = self.graphs.trip.start;
        }
        Route::Corridor { end, is_whole: true }
    }

    fn is_straight_cheapest(&self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let (Trip { start, goal }, mut boxes) = (&self.graphs.trip, 0);
        let rate = space.rate_of_flight(start.point, goal.point, &mut boxes);
        meter.charge(Work::Sight(boxes));
        rate <= f64::from(self.least_rate) * (1.0 + STRAIGHT_SLACK)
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
        self.polygons.write_corridor(mesh, space.layout, &mut self.ground);
        Some(Route::Ground { is_whole })
    }

    /// Starts on the coarsest graph that can help.
    fn begin_graphs(&mut self, geometry: &Geometry, request: &PathRequest) {
        (self.arrivals, self.lines_heard) = (0, 0);
        let Trip { start, goal } = &self.graphs.trip;
        let has = |end: &Spot, flag| geometry.map.sector_has(end.sector, flag);
        // Outdoor sectors are cut along a grid, and say nothing that the pieces do not.
        let is_outdoors = has(start, OUTDOORS) && has(goal, OUTDOORS);
        let is_in_sky = has(start, SKY) || has(goal, SKY);
        let graph = if !request.coarse {
            Graph::Boxes
        } else if start.sector == goal.sector || is_outdoors || is_in_sky || self.do_sectors_mislead {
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

    /// Goes on without the coarser searches, and forgets what they have said.
    fn fall_back(&mut self, geometry: &Geometry, graph: Graph) {
        self.graphs.untried = f32::INFINITY;
        self.graphs.bias.sectors = 0;
        self.do_sectors_mislead = true;
        self.enter(geometry, graph, false);
    }

    /// Expands one node, and goes on to a finer graph when this one has arrived or failed.
    fn expand(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        graph: Graph,
        meter: &mut Meter,
    ) -> Option<Route> {
        let is_first_round = self.graphs.round == Round::First;
        if !is_first_round && meter.expanded >= self.round_limit.min(request.max_nodes) {
            return Some(Route::NoWay);
        }
        let limit_of_coarse = request.max_nodes - request.max_nodes / SHARE_FOR_BOXES;
        if is_first_round && graph != Graph::Boxes && meter.expanded >= limit_of_coarse {
            meter.charge(Work::Nodes(1));
            self.fall_back(space, Graph::Boxes);
            return None;
        }
        if meter.expanded >= request.max_nodes {
            return Some(self.best_so_far(space));
        }
        let expansion = self.graphs.expand(space, graph);
        meter.expanded += u32::from(!matches!(expansion, Expansion::Skipped));
        match (expansion, graph) {
            (Expansion::Skipped, _) => {}
            (Expansion::Offered { scans }, _) => {
                meter.charge(Work::Scans(1 + scans));
                return None;
            }
            (Expansion::Arrived { node }, Graph::Boxes) => return Some(self.arrive(space, node)),
            (Expansion::Arrived { .. }, Graph::Sectors) => self.enter(space, Graph::Pieces, true),
            (Expansion::Arrived { .. }, Graph::Pieces) => self.enter(space, Graph::Boxes, true),
            // Sectors mislead where a wall has cut a room in two, so pieces are tried without them.
            (Expansion::Exhausted, Graph::Sectors | Graph::Pieces)
                if is_first_round && (graph == Graph::Sectors || self.graphs.guided) =>
            {
                self.fall_back(space, Graph::Pieces);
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
    fn best_so_far(&mut self, space: &OpenSpace) -> Route {
        let (Trip { start, goal }, layout) = (self.graphs.trip, space.layout);
        self.write_corridor(space, self.graphs.boxes.best());
        let span = self.corridor.first().copied().unwrap_or(start.span);
        let position = layout.to_metres(span.nearest(goal.point, layout.inset));
        let end = Spot { position, point: layout.to_voxels(position), span, ..goal };
        Route::Corridor { end, is_whole: false }
    }
}
