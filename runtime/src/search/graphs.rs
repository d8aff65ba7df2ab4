//! The three graphs that a path is searched on, from coarse to fine: sectors, pieces and boxes.
//!
//! Each search runs against the direction of the one before it. The coarser tree then holds, for every
//! region that it reached, the way on to the finer search's end. The finer search follows that and stays
//! within those regions, so it does not flood dead ends.

use glam::{IVec3, Vec3};
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::{self, Gate, NONE, sector_flags};

use super::boxes::expand_box;
use super::offers::Aim;
use super::tree::{Node, Tree};
use crate::query::Spot;
use crate::space::OpenSpace;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Sectors,
    Pieces,
    Boxes,
}

/// What one expansion came to.
pub enum Step {
    /// It took about this many nodes' worth of work.
    Expanded(u32),
    /// The node of this number holds the end.
    Arrived(u32),
    Exhausted,
}

/// The searches of one path.
#[derive(Default)]
pub struct Graphs {
    pub start: Spot,
    pub goal: Spot,
    origin: IVec3,
    sectors: Tree,
    pub pieces: Tree,
    pub boxes: Tree,
    /// Whether the running search follows the coarser one.
    pub guided: bool,
}

// How much A* overrates the rest of the way. More is faster, and gives longer paths.
const WEIGHT: f32 = 1.1;
const BOXES_ALONE_WEIGHT: f32 = 1.15;
const GUIDED_WEIGHT: f32 = 1.25;

/// Past this many contacts, an expansion counts as more than one node's work.
const LINKS_PER_NODE: u32 = 32;

impl Graphs {
    pub fn begin(&mut self, space: &OpenSpace, level: Level, guided: bool) {
        let (start, goal) = (self.start, self.goal);
        (self.origin, self.guided) = (voxel_of(start.point), guided);
        let (origin, from, to) = (self.origin, self.relative(&start), self.relative(&goal));
        let cell = |spot: &Spot| space.cell(spot.piece.cell).unwrap_or_default();
        match level {
            Level::Sectors => self.sectors.plant(origin, WEIGHT, start.sector, 1, 0, from),
            Level::Pieces => {
                let (capacity, index) = (cell(&goal).contents.pieces.len(), goal.piece.index.into());
                self.pieces.plant(origin, WEIGHT, goal.piece.cell, capacity, index, to);
            }
            Level::Boxes => {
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

    pub fn step(&mut self, space: &OpenSpace, level: Level) -> Step {
        let end = match level {
            Level::Sectors => (self.goal.sector, 0),
            Level::Pieces => (self.start.piece.cell, self.start.piece.index.into()),
            Level::Boxes => (self.goal.piece.cell, self.goal.box_index as u32),
        };
        let Some(from) = self.tree(level).pop() else { return Step::Exhausted };
        let has_arrived = (from.group, from.index) == end;
        let anywhere = space.layout.extent;
        let (contacts, within) = match level {
            // The coarse graphs expand their end too, so that the finer search has room around its start.
            Level::Sectors => (self.expand_sector(space, &from), anywhere),
            Level::Pieces => (self.expand_piece(space, &from).unwrap_or(0), anywhere),
            Level::Boxes if has_arrived => (0, anywhere),
            Level::Boxes => expand_box(self, space, &from).unwrap_or((0, anywhere)),
        };
        let tree = self.tree(level);
        tree.weigh_offers(within);
        if has_arrived {
            Step::Arrived(tree.expanding)
        } else {
            Step::Expanded(1 + contacts / LINKS_PER_NODE)
        }
    }

    fn tree(&mut self, level: Level) -> &mut Tree {
        match level {
            Level::Sectors => &mut self.sectors,
            Level::Pieces => &mut self.pieces,
            Level::Boxes => &mut self.boxes,
        }
    }

    pub fn relative(&self, spot: &Spot) -> Vec3 {
        (spot.point - self.origin.as_dvec3()).as_vec3()
    }

    /// Sectors are only a hint: a room may be cut in two, and the sky, which touches everything, is left out.
    fn expand_sector(&mut self, space: &OpenSpace, from: &Node) -> u32 {
        let (sector, aim) = (from.group, Aim { point: self.relative(&self.goal), beyond: 0.0 });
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
        let straight = Aim { point: self.relative(&self.start), beyond: 0.0 };
        for link in cell.contacts(piece) {
            if link.cell != next_cell.place.id {
                next_cell = space.cell(link.cell)?;
            }
            let Some(next) = space.open_piece_in(next_cell, link.piece) else { continue };
            let hint = || self.sectors.aim_from(self.sectors.known_slots(next.piece.sector)?, 0);
            let Some(aim) = (if self.guided { hint() } else { Some(straight) }) else { continue };
            let slots = self.pieces.slots_of(next_cell.place.id, next_cell.contents.pieces.len());
            self.pieces.offer(slots, link.piece.into(), cell.span_of(link), aim);
        }
        Some(cell.contacts(piece).len() as u32)
    }
}

/// Trusts the bake where the world is as baked, and looks where it is not.
fn seems_passable(space: &OpenSpace, opening: &records::Opening, contacts: &mut u32) -> bool {
    let is_shut = opening.door != NONE && space.blocks(Gate::closed(opening.door));
    let around = Span::from_corners(opening.corners).grown(1).intersection(space.layout.bounds).blocks();
    let is_changed = || around.points().take(64).any(|block| space.is_patched(block));
    if is_shut {
        false
    } else if space.patches.is_empty() || !is_changed() {
        opening.fits >> space.agent.0 & 1 != 0
    } else {
        *contacts += 8;
        space.passes(opening)
    }
}
