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
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::{self, Gate, NONE, sector_flags};

use super::boxes::{BoxSearch, expand_box};
use super::offers::Aim;
use super::tree::{Node, Tree};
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
}

// How much A* overrates the rest of the way. More is faster, and gives longer paths.
const WEIGHT: f32 = 1.1;
const BOXES_ALONE_WEIGHT: f32 = 1.15;
const GUIDED_WEIGHT: f32 = 1.25;

/// Looking whether an opening can be passed costs about as much as looking at this many contacts.
const SCANS_PER_OPENING: u32 = 8;
/// Of a large opening, only this many blocks are asked whether the world has changed them.
const BLOCKS_ASKED: usize = 64;

impl Graphs {
    pub fn begin(&mut self, space: &Geometry, graph: Graph, guided: bool) {
        let Trip { start, goal } = self.trip;
        self.origin = voxel_of(start.point);
        self.guided = guided;
        let (origin, from, to) = (self.origin, self.relative(&start), self.relative(&goal));
        let cell = |spot: &Spot| space.cell(spot.piece.cell).unwrap_or_default();
        match graph {
            Graph::Sectors => self.sectors.plant(origin, WEIGHT, start.sector, 1, 0, from),
            Graph::Pieces => {
                let (capacity, index) = (cell(&goal).contents.pieces.len(), goal.piece.index.into());
                self.pieces.plant(origin, WEIGHT, goal.piece.cell, capacity, index, to);
            }
            Graph::Boxes => {
                let weight = if guided { GUIDED_WEIGHT } else { BOXES_ALONE_WEIGHT };
                self.boxes.plant(
                    origin,
                    weight,
                    start.piece.cell,
                    cell(&start).box_capacity(),
                    start.box_index,
                    from,
                );
            }
        }
    }

    /// Expands the most promising node of the running search.
    pub fn expand(&mut self, space: &OpenSpace, graph: Graph) -> Expansion {
        let end = match graph {
            Graph::Sectors => (self.trip.goal.sector, 0),
            Graph::Pieces => (self.trip.start.piece.cell, self.trip.start.piece.index.into()),
            Graph::Boxes => (self.trip.goal.piece.cell, self.trip.goal.box_index as u32),
        };
        let Some(from) = self.tree(graph).pop() else { return Expansion::Exhausted };
        let has_arrived = (from.group, from.index) == end;
        // A box offers its whole neighbours, which cut to the box itself leaves the faces between them.
        let anywhere = space.layout.extent;
        let (contacts, within) = match graph {
            // The coarse graphs expand their end too, so that the finer search has room around its start.
            Graph::Sectors => (self.expand_sector(space, &from), anywhere),
            Graph::Pieces => (self.expand_piece(space, &from).unwrap_or(0), anywhere),
            Graph::Boxes if has_arrived => (0, anywhere),
            Graph::Boxes => expand_box(self.box_search(), space, &from).unwrap_or((0, anywhere)),
        };
        let tree = self.tree(graph);
        tree.weigh_offers(within);
        if has_arrived {
            Expansion::Arrived { node: tree.expanding }
        } else {
            Expansion::Offered { scans: contacts }
        }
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
        BoxSearch { boxes: &mut self.boxes, guide, straight, goal_cell: self.trip.goal.piece.cell }
    }

    fn relative(&self, spot: &Spot) -> Vec3 {
        (spot.point - self.origin.as_dvec3()).as_vec3()
    }

    /// Sectors are only a hint: a room may be cut in two, and the sky, which touches everything, is left out.
    fn expand_sector(&mut self, space: &OpenSpace, from: &Node) -> u32 {
        let (sector, aim) = (from.group, Aim { point: self.relative(&self.trip.goal), beyond: 0.0 });
        let mut contacts = 0;
        for opening in space.map.opening_records(sector).copied().chain(space.breaches(sector)) {
            let other = opening.sectors[usize::from(opening.sectors[0] == sector)];
            let slots = self.sectors.slots_of(other, 1);
            contacts += 1;
            if self.sectors.is_open(slots, 0)
                && !space.map.sector_has(other, sector_flags::SKY)
                && seems_passable(space, &opening, &mut contacts)
            {
                self.sectors.offer(slots, 0, Span::from_corners(opening.corners), aim);
            }
        }
        contacts
    }

    fn expand_piece(&mut self, space: &OpenSpace, from: &Node) -> Option<u32> {
        let cell = space.cell(from.group)?;
        let (piece, mut next_cell) = (cell.piece(from.index as u16)?, cell);
        let straight = Aim { point: self.relative(&self.trip.start), beyond: 0.0 };
        for contact in cell.contacts(piece) {
            if contact.cell != next_cell.place.id {
                next_cell = space.cell(contact.cell)?;
            }
            let Some(next) = space.open_piece_in(next_cell, contact.piece) else { continue };
            let hint = || self.sectors.aim_from(self.sectors.known_slots(next.piece.sector)?, 0);
            let Some(aim) = (if self.guided { hint() } else { Some(straight) }) else { continue };
            let slots = self.pieces.slots_of(next_cell.place.id, next_cell.contents.pieces.len());
            self.pieces.offer(slots, contact.piece.into(), cell.span_of(contact), aim);
        }
        Some(cell.contacts(piece).len() as u32)
    }
}

/// Trusts the bake where the world is as baked, and looks where it is not.
fn seems_passable(space: &OpenSpace, opening: &records::Opening, scans: &mut u32) -> bool {
    if opening.door != NONE && space.blocks(Gate::closed(opening.door)) {
        return false;
    }
    let around = Span::from_corners(opening.corners).grown(1).intersection(space.layout.bounds).blocks();
    if !space.patches.is_empty() && around.points().take(BLOCKS_ASKED).any(|block| space.is_patched(block)) {
        *scans += SCANS_PER_OPENING;
        return space.passes(opening);
    }
    opening.fits >> space.agent.0 & 1 != 0
}
