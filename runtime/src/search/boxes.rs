//! Expands one box: finds the boxes that touch it, and offers them to the search.

use glam::IVec3;
use navbake_core::cells::{CellView, FreeBox, GROUP};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Span, set_bits};

use super::graphs::Graphs;
use super::offers::Aim;
use super::tree::Node;
use crate::space::OpenSpace;

/// Most boxes of a cluttered cell are crumbs along its surfaces, which few paths need. They are offered only
/// once every way through larger boxes seems this many voxels longer.
const CRUMBS_WAIT: f32 = 12.0;

/// How many of a cell's groups are not taken for crumbs.
fn large_groups(cell: &CellView) -> usize {
    let groups = cell.contents.groups.len();
    (4 + groups / 8).next_multiple_of(4).min(groups)
}

struct Expansion<'a, 'w> {
    graphs: &'a mut Graphs,
    space: &'a OpenSpace<'w>,
    own: Span,
    /// Whether crumbs may wait, and whether any do.
    may_put_off: bool,
    has_put_off: bool,
    contacts: u32,
}

/// Returns the number of boxes that it looked at, and the box itself.
pub fn expand_box(graphs: &mut Graphs, space: &OpenSpace, from: &Node) -> Option<(u32, Span)> {
    let (cell, index) = (space.cell(from.group)?, from.index as usize);
    let own = cell.free_box(index).span;
    // A way that has come to a crumb is likely to need the next.
    let may_put_off = graphs.guided && (cell.place.merged || index < GROUP * large_groups(&cell));
    let mut expansion = Expansion { graphs, space, own, may_put_off, has_put_off: false, contacts: 0 };
    expansion.offer_around(&cell);
    if expansion.has_put_off {
        expansion.graphs.boxes.revisit(CRUMBS_WAIT);
    }
    Some((expansion.contacts, own))
}

impl Expansion<'_, '_> {
    fn offer_around(&mut self, cell: &CellView) {
        if cell.place.merged {
            for same_cell in cell.contents.contacts.chunk_by(|a, b| a.cell == b.cell) {
                self.contacts += 1;
                self.space.cell(same_cell[0].cell).inspect(|next| self.offer(next));
            }
            return;
        }
        self.offer(cell);
        let (own, block) = (self.own, cell.place.origin >> BLOCK_SHIFT);
        let whole = Span::of_block(block);
        let at_faces = own.min.cmpeq(whole.min).bitmask() | own.max.cmpeq(whole.max).bitmask() << 3;
        for face in set_bits(at_faces.into()) {
            let step = IVec3::AXES[face % 3] * if face < 3 { -1 } else { 1 };
            self.space.cell_at(block + step).inspect(|next| self.offer(next));
        }
    }

    /// Offers the boxes of `cell` that touch this one.
    fn offer(&mut self, cell: &CellView) {
        let Self { graphs, space, own, contacts, .. } = self;
        let guide = graphs.guided.then(|| graphs.pieces.known_slots(cell.place.id));
        if guide.is_some_and(|slots| slots.is_none()) {
            return;
        }
        let all = cell.contents.groups.len();
        let large = if self.may_put_off && cell.place.id != graphs.goal.piece.cell {
            large_groups(cell)
        } else {
            all
        };
        let groups = match graphs.boxes.is_revisit {
            true if large == all => return,
            true => large..all,
            false => 0..large,
        };
        self.has_put_off |= groups.end < all;
        let straight = Aim { point: graphs.relative(&graphs.goal), beyond: 0.0 };
        let Graphs { pieces, boxes, .. } = graphs;
        let slots = boxes.slots_of(cell.place.id, cell.box_capacity());
        let aim_from = |piece: u16| match guide.flatten() {
            _ if !space.is_open(cell, piece) => None,
            Some(slots) => pieces.aim_from(slots, piece.into()),
            None => Some(straight),
        };
        // The boxes that touch are nearly always of one piece.
        let mut last = (u32::MAX, None);
        vectorized(
            #[inline(always)]
            || {
                cell.for_each_touching_among(
                    groups,
                    *own,
                    #[inline(always)]
                    |FreeBox { index, span, piece }| {
                        *contacts += 1;
                        if u32::from(piece) != last.0 {
                            last = (piece.into(), aim_from(piece));
                        }
                        if let Some(aim) = last.1 {
                            boxes.offer(slots, index, span, aim);
                        }
                    },
                );
            },
        );
    }
}
