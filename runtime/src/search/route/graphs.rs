//! The three graphs that a path is searched on, from coarse to fine: sectors, pieces and boxes.
//!
//! Each search runs against the direction of the one before it:
//!
//! ```text
//! sectors   start ----> goal
//! pieces    start <---- goal    heads for the parent of the sector that it is in
//! boxes     start ----> goal    heads for the parent of the piece that it is in
//! ```
//!
//! A search tree points back to its root, which is where the next search wants to go. So the coarser tree
//! gives the finer search a direction and a distance everywhere that it has been, round corners too. The
//! finer search is *guided*: it follows that and stays there, and so floods no dead ends.

use glam::{IVec3, Vec3};
use navbake_core::grid::voxel_of;

use super::boxes::{BoxSearch, expand_box};
use super::doubt::Bias;
use super::lead::Aim;
use super::rounds::Round;
use super::sectors::expand_sector;
use super::tree::{Next, Node, Tree};
use crate::query::{Spot, Trip};
use crate::space::{Geometry, OpenSpace};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Graph {
    Sectors,
    Pieces,
    Boxes,
}

/// What one expansion came to.
pub enum Expansion {
    /// The node's neighbours were offered, which took looking at this many boxes or contacts.
    Offered { scans: u32 },
    /// The node was needless.
    Skipped,
    /// The node of this number holds the end.
    Arrived { node: u32 },
    /// No node was left.
    Exhausted,
}

/// The searches of one path.
#[derive(Default)]
pub struct Graphs {
    pub trip: Trip,
    /// The voxel of the start. The trees measure from it.
    origin: IVec3,
    sectors: Tree,
    pieces: Tree,
    pub boxes: Tree,
    /// Whether the running search follows the coarser one.
    pub guided: bool,
    pub round: Round,
    /// The estimate up to which the running search goes on, once it has arrived.
    horizon: Option<f32>,
    /// The least estimate that the coarse searches have left untried.
    pub untried: f32,
    pub bias: Bias,
}

impl Graphs {
    pub fn begin(&mut self, space: &Geometry, graph: Graph, guided: bool) {
        let Trip { start, goal } = self.trip;
        self.origin = voxel_of(start.point);
        self.guided = guided;
        let (origin, from, to) = (self.origin, self.relative(&start), self.relative(&goal));
        let cell = |spot: &Spot| space.cell(spot.piece.cell).unwrap_or_default();
        let manner = self.round.manner(graph, guided, to.distance(from));
        self.horizon = None;
        match graph {
            // It goes on from where the first round left it.
            Graph::Sectors if matches!(self.round, Round::Second { .. }) => {
                self.horizon = Some(self.round.horizon(graph, 0.0));
            }
            Graph::Sectors => self.sectors.plant(origin, manner, start.sector, 1, 0, from),
            Graph::Pieces => {
                let (capacity, index) = (cell(&goal).contents.pieces.len(), goal.piece.index.into());
                self.pieces.plant(origin, manner, goal.piece.cell, capacity, index, to);
            }
            Graph::Boxes => {
                let capacity = cell(&start).box_capacity();
                self.boxes.plant(origin, manner, start.piece.cell, capacity, start.box_index, from);
            }
        }
    }

    /// Expands the most promising node of the running search.
    pub fn expand(&mut self, space: &OpenSpace, graph: Graph) -> Expansion {
        let Trip { start, goal } = &self.trip;
        let end = match graph {
            Graph::Sectors => (goal.sector, 0),
            Graph::Pieces => (start.piece.cell, start.piece.index.into()),
            Graph::Boxes => (goal.piece.cell, goal.box_index as u32),
        };
        let from = match self.tree(graph).pop() {
            Next::Node(node) => node,
            Next::Outdone => return Expansion::Skipped,
            Next::Nothing if self.horizon.is_some() => return Expansion::Arrived { node: 0 },
            Next::Nothing => return Expansion::Exhausted,
        };
        let has_arrived = (from.group, from.index) == end;
        // A box offers its whole neighbours, which cut to the box itself leaves the faces between them.
        let anywhere = space.layout.extent;
        let (scans, within) = match graph {
            // The coarse graphs expand their end too, so that the finer search has room around its start.
            Graph::Sectors => {
                let goal = Aim { point: self.relative(&self.trip.goal), beyond: 0.0 };
                (expand_sector(&mut self.sectors, space, &from, goal), anywhere)
            }
            Graph::Pieces => (self.expand_piece(space, &from).unwrap_or(0), anywhere),
            Graph::Boxes if has_arrived => return Expansion::Arrived { node: self.boxes.expanding },
            Graph::Boxes => match space.cell_inline(from.group) {
                Some(cell) => {
                    self.bias.note_cell(cell.box_capacity());
                    expand_box(self.box_search(), space, &cell, &from)
                }
                None => (0, anywhere),
            },
        };
        self.tree(graph).weigh_offers(within);
        let estimate = self.tree(graph).estimate_of_last();
        if has_arrived && self.horizon.is_none() {
            self.horizon = Some(self.round.horizon(graph, estimate));
            if graph == Graph::Sectors {
                self.bias.sectors = self.sectors.lineage(self.sectors.expanding).count();
            }
        }
        if self.horizon.is_some_and(|horizon| estimate >= horizon) {
            self.untried = self.untried.min(estimate);
            return Expansion::Arrived { node: 0 };
        }
        Expansion::Offered { scans }
    }

    fn tree(&mut self, graph: Graph) -> &mut Tree {
        match graph {
            Graph::Sectors => &mut self.sectors,
            Graph::Pieces => &mut self.pieces,
            Graph::Boxes => &mut self.boxes,
        }
    }

    fn box_search(&mut self) -> BoxSearch<'_> {
        let straight = Aim { point: self.relative(&self.trip.goal), beyond: 0.0 };
        let guide = self.guided.then_some(&self.pieces);
        let goal = (self.trip.goal.piece.cell, self.trip.goal.box_index);
        BoxSearch { boxes: &mut self.boxes, guide, straight, goal }
    }

    fn relative(&self, spot: &Spot) -> Vec3 {
        (spot.point - self.origin.as_dvec3()).as_vec3()
    }

    /// Returns the number of contacts.
    fn expand_piece(&mut self, space: &OpenSpace, from: &Node) -> Option<u32> {
        let cell = space.cell_inline(from.group)?;
        let (piece, mut next_cell) = (cell.piece(from.index as u16)?, cell);
        let straight = Aim { point: self.relative(&self.trip.start), beyond: 0.0 };
        for contact in cell.contacts(piece) {
            if contact.cell != next_cell.place.id {
                next_cell = space.cell_inline(contact.cell)?;
            }
            let Some(next) = space.open_piece_in(next_cell, contact.piece) else { continue };
            let span = cell.span_of(contact);
            let hint =
                || self.sectors.aim_from(self.sectors.known_slots(next.piece.sector)?, 0, from.point, span);
            let Some(aim) = (if self.guided { hint() } else { Some(straight) }) else { continue };
            let slots = self.pieces.slots_of(next_cell.place.id, next_cell.contents.pieces.len());
            self.pieces.offer(slots, contact.piece.into(), span, aim);
        }
        Some(cell.contacts(piece).len() as u32)
    }
}
