//! Picks the boxes of a piece that a field spreads through.
//!
//! Around a curved surface, nine boxes in ten are slivers that no flight needs. A piece's *skeleton* leaves those
//! out, and still has every way that there is:
//!
//! 1. It has the large boxes, and those with a source.
//! 2. Where two pieces touch, so do their skeletons. If no large boxes do, both take the pair with the widest face.
//! 3. It is connected, by chains of small boxes if need be.

use navbake_core::cells::{CellView, FreeBox};
use navbake_core::grid::{BLOCK, Span, SpanLanes};
use navbake_formats::records::sector_flags::OUTDOORS;

use crate::space::{Geometry, OpenPiece};

/// A cell with at most this many groups of boxes keeps them all.
const PLAIN_GROUPS: usize = 1;
/// A box is large if it holds one part in this many of its piece. Indoors and in a cramped piece, chinks are the ways, so
/// it keeps small ones. In the open, fewer parts halve a forest's time and lengthen its flights by under 1%.
const PARTS: u32 = 400;
const PARTS_IN_THE_OPEN: u32 = 64;
/// A piece of fewer voxels than this is cramped.
const CRAMPED: u32 = BLOCK.pow(3) as u32 / 4;

/// Whether a cell has so few boxes that its skeleton is all of them.
#[inline]
pub fn is_plain(cell: &CellView) -> bool {
    cell.contents.groups.len() <= PLAIN_GROUPS
}

/// Visits the large boxes of a piece, until `visit` is true of one.
#[inline(always)]
fn any_large(geometry: &Geometry, cell: &CellView, index: u16, visit: impl FnMut(FreeBox) -> bool) -> bool {
    let least = cell.piece(index).filter(|_| !is_plain(cell)).map_or(0, |piece| {
        let is_in_the_open = piece.voxels >= CRAMPED && geometry.map.sector_has(piece.sector, OUTDOORS);
        piece.voxels.div_ceil(if is_in_the_open { PARTS_IN_THE_OPEN } else { PARTS })
    });
    cell.any_large(index, least as u16, visit)
}

/// What a skeleton has made of a box.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    None,
    /// It is in the skeleton, and not yet known to be connected to the first box.
    Stray,
    Joined,
}

/// Memory that is reused from piece to piece.
#[derive(Default)]
pub struct Skeleton {
    /// The last skeleton that was found, in the order of the boxes' numbers.
    pub boxes: Vec<FreeBox>,
    /// The large ones at the contact at hand.
    near: Vec<SpanLanes>,
    /// By a box's number.
    roles: Vec<Role>,
    /// The boxes that a flood has come to, each with the index here of the one before, and whether it has each box.
    flood: Vec<(FreeBox, usize)>,
    is_flooded: Vec<bool>,
    stack: Vec<FreeBox>,
}

impl Skeleton {
    /// `sources` are numbers of the piece's boxes.
    #[inline(always)]
    pub fn find(&mut self, geometry: &Geometry, open: &OpenPiece, sources: impl Iterator<Item = usize>) {
        let (cell, piece) = (&open.cell, open.id.index);
        self.boxes.clear();
        any_large(geometry, cell, piece, |free| {
            self.boxes.push(free);
            false
        });
        if is_plain(cell) {
            return;
        }
        self.roles.clear();
        self.roles.resize(cell.box_capacity(), Role::None);
        for free in &self.boxes {
            self.roles[free.index] = Role::Stray;
        }
        let large = self.boxes.len();
        for contact in open.contacts() {
            let Some(other) = geometry.cell(contact.cell) else { continue };
            let around = cell.span_of(contact).grown(1);
            self.near.clear();
            let spans = self.boxes[..large].iter().map(|own| own.span);
            self.near.extend(spans.filter(|span| span.overlaps(around)).map(SpanLanes::from));
            let touches = |far: FreeBox| self.near.iter().any(|own| own.shares_face(far.span.into()));
            if (self.near.is_empty() || !any_large(geometry, &other, contact.piece, touches))
                && let Some(own) = widest_crossing(cell, piece, &other, contact.piece, around)
            {
                self.add(own);
            }
        }
        for source in sources.filter(|&source| source < cell.box_capacity()) {
            self.add(cell.free_box(source));
        }
        for index in 0..self.boxes.len() {
            let free = self.boxes[index];
            if self.roles[free.index] == Role::Stray {
                if index > 0 {
                    self.add_chain_from(cell, free);
                }
                self.join_from(free);
            }
        }
        self.boxes.sort_unstable_by_key(|free| free.index);
    }

    fn add(&mut self, free: FreeBox) {
        if self.roles[free.index] == Role::None {
            self.roles[free.index] = Role::Stray;
            self.boxes.push(free);
        }
    }

    /// Marks a stray box as joined, and all that it is connected to.
    #[inline(always)]
    fn join_from(&mut self, first: FreeBox) {
        self.roles[first.index] = Role::Joined;
        self.stack.push(first);
        while let Some(own) = self.stack.pop() {
            for other in &self.boxes {
                if (self.roles[other.index] == Role::Stray)
                    & SpanLanes::from(other.span).shares_face(own.span.into())
                {
                    self.roles[other.index] = Role::Joined;
                    self.stack.push(*other);
                }
            }
        }
    }

    /// Adds the fewest boxes that lead from a stray one to a joined one.
    fn add_chain_from(&mut self, cell: &CellView, stray: FreeBox) {
        self.is_flooded.clear();
        self.is_flooded.resize(cell.box_capacity(), false);
        self.is_flooded[stray.index] = true;
        self.flood.clear();
        self.flood.push((stray, 0));
        let mut at = 0;
        while let Some(&(own, _)) = self.flood.get(at) {
            let mut has_arrived = false;
            cell.for_each_touching(own.span, |other| {
                has_arrived |= self.roles[other.index] == Role::Joined;
                if other.piece == own.piece && !std::mem::replace(&mut self.is_flooded[other.index], true) {
                    self.flood.push((other, at));
                }
            });
            if has_arrived {
                break;
            }
            at += 1;
        }
        while at > 0
            && let Some(&(free, before)) = self.flood.get(at)
        {
            self.add(free);
            at = before;
        }
    }
}

/// Of the two boxes by which two pieces share the widest face, the first piece's. Both sides find the same pair.
///
/// All such pairs reach into `around`.
#[inline(always)]
fn widest_crossing(cell: &CellView, piece: u16, other: &CellView, far: u16, around: Span) -> Option<FreeBox> {
    let is_first = cell.piece_id(piece) < other.piece_id(far);
    let mut widest = None;
    let weigh = |own: FreeBox| {
        if own.piece != piece {
            return;
        }
        other.for_each_touching(own.span, |theirs| {
            let area = own.span.intersection(theirs.span).size().max(glam::IVec3::ONE).element_product();
            let rank = (area, if is_first { [own.index, theirs.index] } else { [theirs.index, own.index] });
            if theirs.piece == far && widest.is_none_or(|(known, _)| rank > known) {
                widest = Some((rank, own));
            }
        });
    };
    cell.for_each_overlapping(around, weigh);
    widest.map(|(_, own)| own)
}
