//! Expands one box: finds the boxes that touch it, and offers them to the search.
//!
//! A cluttered cell has a few large boxes and hundreds of small ones along its surfaces, which few paths
//! need. A quick, guided search therefore expands a box twice: at once for its large neighbours, and for the small
//! ones only if it is still running when that seems worthwhile (partial expansion A*). The slivers among those also pay a
//! *toll*, which counts in their own estimate and no further. Without it, most of a flood would be of them.

use glam::{IVec3, Vec3};
use navbake_core::cells::{CellView, FreeBox, GROUP};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, BlockId, Span, set_bits};

use super::lead::Aim;
use super::tree::{Node, Tree};
use crate::space::OpenSpace;

/// Small boxes are offered once every way through large ones seems this many voxels longer.
const SMALL_BOXES_WAIT: f32 = 16.0;
/// A box of this many voxels pays half the toll, and a larger one less.
const SLIVER: f32 = 6.0;
/// In a cell of fewer boxes than this, the toll is less in proportion.
const FULL_TOLL_FROM: f32 = 56.0;
/// Groups of boxes are tested this many at a time, so fewer would cost as much.
const GROUPS_AT_ONCE: usize = 4;
/// Beyond those, one group in this many counts as large. It was tuned on the Warframe maps.
const LARGE_SHARE: usize = 8;

/// How many of a cell's groups count as large. Boxes are stored largest first.
fn large_groups(cell: &CellView) -> usize {
    let groups = cell.contents.groups.len();
    (GROUPS_AT_ONCE + groups / LARGE_SHARE).next_multiple_of(GROUPS_AT_ONCE).min(groups)
}

/// The running search on boxes.
pub struct BoxSearch<'a> {
    pub boxes: &'a mut Tree,
    /// The finished search on pieces, if this one follows it.
    pub guide: Option<&'a Tree>,
    /// Where to head without a guide.
    pub straight: Aim,
    /// The cell of the goal, and the number of its box.
    pub goal: (BlockId, usize),
}

struct Expansion<'a, 'w> {
    search: BoxSearch<'a>,
    space: &'a OpenSpace<'w>,
    own: Span,
    entry: Vec3,
    /// Whether small boxes may wait, and whether any do.
    may_put_off: bool,
    has_put_off: bool,
    scans: u32,
}

/// `cell` is that of the node. Returns the number of boxes that it looked at, and the box itself.
pub fn expand_box(search: BoxSearch, space: &OpenSpace, cell: &CellView, from: &Node) -> (u32, Span) {
    let index = from.index as usize;
    let own = cell.free_box(index).span;
    // A way that has come to a small box is likely to need the next.
    let is_large = cell.place.merged || index < GROUP * large_groups(cell);
    let may_put_off = search.guide.is_some() && is_large && !search.boxes.is_careful();
    let mut expansion =
        Expansion { search, space, own, entry: from.point, may_put_off, has_put_off: false, scans: 0 };
    vectorized(
        #[inline(always)]
        || match cell.place.merged {
            true => expansion.offer_in_contacted_cells(cell),
            false => {
                expansion.offer(cell);
                expansion.offer_across_block_faces(cell.place.origin >> BLOCK_SHIFT);
            }
        },
    );
    if expansion.has_put_off {
        expansion.search.boxes.revisit(SMALL_BOXES_WAIT);
    }
    (expansion.scans, own)
}

impl Expansion<'_, '_> {
    /// A merged cell is one box, so its contacts name just the cells that the box touches.
    #[inline(always)]
    fn offer_in_contacted_cells(&mut self, cell: &CellView) {
        for same_cell in cell.contents.contacts.chunk_by(|a, b| a.cell == b.cell) {
            self.scans += 1;
            if let Some(next) = &self.space.cell_inline(same_cell[0].cell) {
                self.offer(next);
            }
        }
    }

    #[inline(always)]
    fn offer_across_block_faces(&mut self, block: IVec3) {
        let whole = Span::of_block(block);
        // Bits 0 to 2 are the block's lower faces, and 3 to 5 its upper ones.
        let at_faces = self.own.min.cmpeq(whole.min).bitmask() | self.own.max.cmpeq(whole.max).bitmask() << 3;
        for face in set_bits(at_faces.into()) {
            let outwards = IVec3::AXES[face % 3] * if face < 3 { -1 } else { 1 };
            if let Some(next) = &self.space.cell_at_inline(block + outwards) {
                self.offer(next);
            }
        }
    }

    /// Offers the boxes of `cell` that touch this one.
    #[inline(always)]
    fn offer(&mut self, cell: &CellView) {
        let Self { search: BoxSearch { boxes, guide, straight, goal }, space, own, entry, scans, .. } = self;
        let guide = match *guide {
            None => None,
            Some(pieces) => {
                // A guided search stays in the cells that its guide has touched.
                let Some(slots) = pieces.known_slots(cell.place.id) else { return };
                Some((pieces, slots))
            }
        };
        let all = cell.contents.groups.len();
        let large = if self.may_put_off && cell.place.id != goal.0 { large_groups(cell) } else { all };
        if boxes.is_revisit && large == all {
            return;
        }
        let groups = if boxes.is_revisit { large..all } else { 0..large };
        self.has_put_off |= groups.end < all;
        let slots = boxes.slots_of(cell.place.id, cell.box_capacity());
        let toll = boxes.toll() * SLIVER * (cell.box_capacity() as f32 / FULL_TOLL_FROM).min(1.0);
        // The boxes that touch are nearly always of one piece, so its aim is kept.
        let (mut last_piece, mut last_aim) = (u32::MAX, None);
        cell.for_each_touching_among(
            groups,
            *own,
            #[inline(always)]
            |FreeBox { index, span, piece }| {
                *scans += 1;
                if u32::from(piece) != last_piece {
                    last_piece = piece.into();
                    last_aim = match guide {
                        _ if !space.is_open(cell, piece) => None,
                        Some((pieces, slots)) => {
                            // Where the guide knows several ways on, it matters where the box lies.
                            if pieces.has_choice(slots, piece.into()) {
                                last_piece = u32::MAX;
                            }
                            pieces.aim_from(slots, piece.into(), *entry, span.intersection(*own))
                        }
                        None => Some(*straight),
                    };
                }
                if let Some(aim) = last_aim {
                    let voxels = span.size().as_vec3().element_product();
                    let toll = if (cell.place.id, index) == *goal { 0.0 } else { toll / (SLIVER + voxels) };
                    boxes.offer(slots, index, span, Aim { beyond: aim.beyond + toll, ..aim });
                }
            },
        );
    }
}
