//! One cell of free space: its boxes, their connected pieces, and the contacts between pieces.
//!
//! Which boxes touch is not stored. Testing sixteen boxes at once finds a box's neighbours about as fast as
//! reading a list would, and a rebuilt block leaves no stale list in the blocks around it.
//!
//! A merged cell stores no boxes at all. If it has a piece, that is one box which fills the cell.

use std::ops::Range;

use glam::{IVec2, IVec3};
use navbake_formats::records::{BoxGroup, Gate, PackedContact, Piece};
use navbake_formats::run;

use super::probe::{ColumnProbe, Probe, VoxelProbe, large_boxes};
use crate::grid::{BLOCK, BlockId, Span, set_bits};

/// The number of boxes in a group.
pub const GROUP: usize = 16;

/// A group of inside-out boxes, which no probe finds.
pub(crate) const UNUSED_GROUP: BoxGroup =
    BoxGroup { min: [[i8::MAX; GROUP]; 3], max: [[0; GROUP]; 3], piece: [0; GROUP] };

/// The boxes of a block that is all free. Many cells are, so a map does not store them.
pub(crate) static WHOLE_BLOCK_GROUPS: &[BoxGroup] = &[{
    let mut group = UNUSED_GROUP;
    let mut axis = 0;
    while axis < 3 {
        group.min[axis][0] = 0;
        group.max[axis][0] = BLOCK as i8;
        axis += 1;
    }
    group
}];

/// A piece anywhere in a layer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId {
    pub cell: BlockId,
    pub index: u16,
}

impl PieceId {
    /// The piece that a contact leads to.
    #[inline]
    pub fn behind(contact: &PackedContact) -> Self {
        Self { cell: contact.cell, index: contact.piece }
    }
}

/// Where a cell lies.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub id: BlockId,
    /// The least voxel of its least block.
    pub origin: IVec3,
    /// Its voxels within the bounds.
    pub span: Span,
    /// Whether it is empty blocks, with at most one box, which fills it, rather than a single block.
    pub merged: bool,
}

/// A cell's share of each table of a layer.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Contents<'a> {
    pub groups: &'a [BoxGroup],
    pub pieces: &'a [Piece],
    pub contacts: &'a [PackedContact],
    pub gates: &'a [Gate],
}

/// A cell, borrowed from a map or from an [`OwnedCell`].
#[derive(Clone, Copy, Default)]
pub struct CellView<'a> {
    pub place: Place,
    pub contents: Contents<'a>,
}

/// A cell that owns its memory.
#[derive(Debug, Clone, Default)]
pub struct OwnedCell {
    pub place: Place,
    pub groups: Vec<BoxGroup>,
    pub pieces: Vec<Piece>,
    pub contacts: Vec<PackedContact>,
    pub gates: Vec<Gate>,
}

/// A box of free voxels.
#[derive(Debug, Clone, Copy, Default)]
pub struct FreeBox {
    /// Its number in its cell.
    pub index: usize,
    pub span: Span,
    pub piece: u16,
}

impl OwnedCell {
    #[inline]
    pub fn view(&self) -> CellView<'_> {
        let Self { place, groups, pieces, contacts, gates } = self;
        CellView { place: *place, contents: Contents { groups, pieces, contacts, gates } }
    }
}

impl<'a> CellView<'a> {
    pub fn to_owned(self) -> OwnedCell {
        let Contents { groups, pieces, contacts, gates } = self.contents;
        OwnedCell {
            place: self.place,
            groups: groups.into(),
            pieces: pieces.into(),
            contacts: contacts.into(),
            gates: gates.into(),
        }
    }

    #[inline]
    pub fn piece_id(&self, index: u16) -> PieceId {
        PieceId { cell: self.place.id, index }
    }

    #[inline]
    pub fn piece(&self, index: u16) -> Option<&'a Piece> {
        self.contents.pieces.get(usize::from(index))
    }

    /// Every piece with its index.
    pub fn pieces(&self) -> impl Iterator<Item = (u16, &'a Piece)> + use<'a> {
        (0..=u16::MAX).zip(self.contents.pieces)
    }

    #[inline]
    pub fn contacts(&self, piece: &Piece) -> &'a [PackedContact] {
        run(self.contents.contacts, piece.contacts)
    }

    /// The leaves that block a piece while they stand.
    #[inline]
    pub fn gates(&self, piece: &Piece) -> &'a [Gate] {
        run(self.contents.gates, piece.gates)
    }

    /// The box around a contact. It is flat unless the contact turns a corner.
    #[inline]
    pub fn span_of(&self, contact: &PackedContact) -> Span {
        let corner = |[x, y, z]: [u16; 3]| IVec3::new(x.into(), y.into(), z.into());
        Span::new(corner(contact.corners[0]), corner(contact.corners[1])).moved(self.place.origin)
    }

    /// One more than the highest number that a box can have.
    #[inline]
    pub fn box_capacity(&self) -> usize {
        if self.place.merged { self.contents.pieces.len().min(1) } else { GROUP * self.contents.groups.len() }
    }

    #[inline]
    pub fn boxes(self) -> impl Iterator<Item = FreeBox> + use<'a> {
        // Only the last group has unused lanes, and they come last.
        let unused =
            self.contents.groups.last().map_or(0, |group| group.max[0].iter().filter(|&&x| x == 0).count());
        let count = self.box_capacity().saturating_sub(unused);
        (0..count).map(move |index| self.free_box(index)).filter(|free| !free.span.is_empty())
    }

    /// The box with this number.
    #[inline]
    pub fn free_box(&self, index: usize) -> FreeBox {
        match self.contents.groups.get(index / GROUP) {
            Some(group) => self.unpack(group, index),
            None => self.only_box(),
        }
    }

    /// The box that holds a voxel of this cell.
    #[inline(always)]
    pub fn box_at(&self, voxel: IVec3) -> Option<FreeBox> {
        if self.place.merged {
            return (self.has_only_box() && self.place.span.contains(voxel)).then(|| self.only_box());
        }
        let probe = VoxelProbe::new(voxel - self.place.origin)?;
        for (number, group) in self.contents.groups.iter().enumerate() {
            let found = probe.within(group);
            if found != 0 {
                return Some(self.unpack(group, GROUP * number + found.trailing_zeros() as usize));
            }
        }
        None
    }

    /// Visits the boxes that share a face, or a part of one, with `span`.
    #[inline(always)]
    pub fn for_each_touching(&self, span: Span, visit: impl FnMut(FreeBox)) {
        self.for_each_touching_among(0..self.contents.groups.len(), span, visit);
    }

    /// The same, for the boxes of some of its groups. Groups start with the largest boxes of each zone.
    #[inline(always)]
    pub fn for_each_touching_among(&self, groups: Range<usize>, span: Span, mut visit: impl FnMut(FreeBox)) {
        if self.place.merged {
            if self.has_only_box() && self.place.span.shares_face(span) {
                visit(self.only_box());
            }
            return;
        }
        let Some(probe) = Probe::new(span.moved(-self.place.origin)) else { return };
        // Most groups have no such box, and a branch for each would be mispredicted too often. So four
        // groups are tested together, into one mask of 64 boxes.
        let first = GROUP * groups.start;
        for (number, four) in self.contents.groups[groups].chunks(4).enumerate() {
            let found = match four {
                [a, b, c, d] => {
                    u64::from(probe.touching(a) | probe.touching(b) << GROUP)
                        | u64::from(probe.touching(c) | probe.touching(d) << GROUP) << (2 * GROUP)
                }
                _ => four.iter().rfold(0, |found, group| found << GROUP | u64::from(probe.touching(group))),
            };
            for index in set_bits(found) {
                visit(self.unpack(&four[index / GROUP], first + 4 * GROUP * number + index));
            }
        }
    }

    /// Visits the boxes of a piece that have at least so many voxels, in order, until `visit` is true of one.
    #[inline(always)]
    pub fn any_large(&self, piece: u16, least: u16, mut visit: impl FnMut(FreeBox) -> bool) -> bool {
        if self.place.merged {
            return self.has_only_box() && piece == 0 && visit(self.only_box());
        }
        for (number, group) in self.contents.groups.iter().enumerate() {
            for lane in set_bits(large_boxes(group, piece, least.max(1)).into()) {
                if visit(self.unpack(group, GROUP * number + lane)) {
                    return true;
                }
            }
        }
        false
    }

    /// Visits the boxes that share a voxel with `span`.
    #[inline(always)]
    pub fn for_each_overlapping(&self, span: Span, mut visit: impl FnMut(FreeBox)) {
        if self.place.merged {
            if self.has_only_box() && self.place.span.overlaps(span) {
                visit(self.only_box());
            }
            return;
        }
        let Some(probe) = Probe::new(span.moved(-self.place.origin)) else { return };
        for (number, group) in self.contents.groups.iter().enumerate() {
            for lane in set_bits(probe.overlapping(group).into()) {
                let free = self.unpack(group, GROUP * number + lane);
                // The probe takes a negative coordinate of a damaged map for a large one.
                if free.span.overlaps(span) {
                    visit(free);
                }
            }
        }
    }

    /// Visits the boxes of one block's cell that hold a voxel of a column, from `low` up to `high`. All of
    /// those are relative to the block.
    #[inline(always)]
    pub fn for_each_in_column(&self, column: IVec2, [low, high]: [i32; 2], mut visit: impl FnMut(FreeBox)) {
        let probe = ColumnProbe::new(column, low, high);
        for (number, group) in self.contents.groups.iter().enumerate() {
            for lane in set_bits(probe.within(group).into()) {
                visit(self.unpack(group, GROUP * number + lane));
            }
        }
    }

    /// Whether a merged cell is free, and not blocked.
    #[inline(always)]
    fn has_only_box(&self) -> bool {
        !self.contents.pieces.is_empty()
    }

    /// The box that fills a merged cell.
    #[inline]
    fn only_box(&self) -> FreeBox {
        FreeBox { index: 0, span: self.place.span, piece: 0 }
    }

    #[inline(always)]
    fn unpack(&self, group: &BoxGroup, index: usize) -> FreeBox {
        let lane = index % GROUP;
        let corner =
            |[x, y, z]: &[[i8; GROUP]; 3]| IVec3::new(x[lane].into(), y[lane].into(), z[lane].into());
        let span = Span::new(corner(&group.min), corner(&group.max)).moved(self.place.origin);
        FreeBox { index, span, piece: group.piece[lane] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_box_is_not_taken_to_overlap() {
        let mut groups = [WHOLE_BLOCK_GROUPS[0]];
        let count = |groups: &[BoxGroup]| {
            let cell =
                CellView { contents: Contents { groups, ..Contents::default() }, ..CellView::default() };
            let mut count = 0;
            cell.for_each_overlapping(Span::unit(IVec3::ONE), |_| count += 1);
            count
        };
        assert_eq!(count(&groups), 1);
        groups[0].max[0][0] = -1;
        assert_eq!(count(&groups), 0);
    }
}
