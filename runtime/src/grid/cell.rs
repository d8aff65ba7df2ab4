//! One cell of free space: its boxes, their connected pieces, and the links between pieces.
//!
//! Links between boxes are not stored. Testing sixteen boxes at once finds a box's neighbours about as
//! fast as reading a list would, and a rebuilt block leaves no stale list in the blocks around it.

use glam::IVec3;
use navbake_formats::records::{BoxGroup, Link, Piece};
use wide::i8x16;

use super::directory::run;
use super::layout::{BLOCK, BlockId};
use super::rows::set_bits;
use super::span::Span;

/// The number of boxes in a group.
pub const GROUP: usize = 16;

/// A piece anywhere in a layer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId {
    pub cell: BlockId,
    pub index: u16,
}

impl PieceId {
    /// The piece that a link leads to.
    #[inline]
    pub fn behind(link: &Link) -> Self {
        Self { cell: link.cell, index: link.piece }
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

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Contents<'a> {
    pub groups: &'a [BoxGroup],
    pub pieces: &'a [Piece],
    pub links: &'a [Link],
    pub gates: &'a [u32],
}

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
    pub links: Vec<Link>,
    pub gates: Vec<u32>,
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
        let Self { place, groups, pieces, links, gates } = self;
        CellView { place: *place, contents: Contents { groups, pieces, links, gates } }
    }
}

impl<'a> CellView<'a> {
    pub fn to_owned(self) -> OwnedCell {
        let Contents { groups, pieces, links, gates } = self.contents;
        let (groups, pieces, links, gates) = (groups.into(), pieces.into(), links.into(), gates.into());
        OwnedCell { place: self.place, groups, pieces, links, gates }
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
    pub fn links(&self, piece: &Piece) -> &'a [Link] {
        run(self.contents.links, piece.links)
    }

    #[inline]
    pub fn gates(&self, piece: &Piece) -> &'a [u32] {
        run(self.contents.gates, piece.gates)
    }

    /// The box around a link's contact. It is flat unless the contact turns a corner.
    #[inline]
    pub fn contact(&self, link: &Link) -> Span {
        let [min, max] = link.corners.map(|corner| IVec3::from(corner.map(i32::from)) + self.place.origin);
        Span::new(min, max)
    }

    /// One more than the highest number that a box can have.
    #[inline]
    pub fn box_capacity(&self) -> usize {
        if self.place.merged { self.contents.pieces.len().min(1) } else { GROUP * self.contents.groups.len() }
    }

    pub fn boxes(self) -> impl Iterator<Item = FreeBox> + use<'a> {
        (0..self.box_capacity()).map(move |index| self.free_box(index)).filter(|free| !free.span.is_empty())
    }

    /// The box with this number.
    #[inline]
    pub fn free_box(&self, index: usize) -> FreeBox {
        self.contents.groups.get(index / GROUP).map_or(self.only_box(), |group| self.unpack(group, index))
    }

    /// The box that holds a voxel of this cell.
    #[inline]
    pub fn box_at(&self, voxel: IVec3) -> Option<FreeBox> {
        if self.place.merged {
            return (self.box_capacity() == 1 && self.place.span.contains(voxel)).then(|| self.only_box());
        }
        let local = self.lanes(voxel);
        self.contents.groups.iter().enumerate().find_map(|(number, group)| {
            let inside = |axis: usize| {
                i8x16::from(group.max[axis]).simd_gt(local[axis])
                    & !i8x16::from(group.min[axis]).simd_gt(local[axis])
            };
            let found = (inside(0) & inside(1) & inside(2)).to_bitmask();
            (found != 0).then(|| self.unpack(group, GROUP * number + found.trailing_zeros() as usize))
        })
    }

    /// Visits the boxes that share a face, or a part of one, with `span`.
    #[inline]
    pub fn for_each_touching(&self, span: Span, mut visit: impl FnMut(FreeBox)) {
        if self.place.merged {
            if self.box_capacity() == 1 && self.place.span.shares_face(span) {
                visit(self.only_box());
            }
            return;
        }
        let (low, high) = (self.lanes(span.min), self.lanes(span.max));
        for (number, group) in self.contents.groups.iter().enumerate() {
            for lane in set_bits(touching(group, &low, &high).into()) {
                visit(self.unpack(group, GROUP * number + lane));
            }
        }
    }

    #[inline]
    fn only_box(&self) -> FreeBox {
        FreeBox { index: 0, span: self.place.span, piece: 0 }
    }

    #[inline(always)]
    fn unpack(&self, group: &BoxGroup, index: usize) -> FreeBox {
        let corner = |axes: &[[i8; GROUP]; 3]| {
            let lane = index % GROUP;
            IVec3::new(axes[0][lane].into(), axes[1][lane].into(), axes[2][lane].into()) + self.place.origin
        };
        FreeBox {
            index,
            span: Span::new(corner(&group.min), corner(&group.max)),
            piece: group.piece[index % GROUP],
        }
    }

    /// A point relative to the block, in every lane. Past one voxel outside, all points compare alike.
    #[inline(always)]
    fn lanes(&self, point: IVec3) -> [i8x16; 3] {
        let local = (point - self.place.origin).clamp(IVec3::NEG_ONE, IVec3::splat(BLOCK + 1));
        [i8x16::splat(local.x as i8), i8x16::splat(local.y as i8), i8x16::splat(local.z as i8)]
    }
}

/// A bit for each box of the group that meets the box from `low` to `high` and is flush on one axis only.
#[inline(always)]
pub fn touching(group: &BoxGroup, low: &[i8x16; 3], high: &[i8x16; 3]) -> u32 {
    let (mut apart, mut flush) = (i8x16::ZERO, i8x16::ZERO);
    for axis in 0..3 {
        let (min, max) = (i8x16::from(group.min[axis]), i8x16::from(group.max[axis]));
        apart |= min.simd_gt(high[axis]) | low[axis].simd_gt(max);
        flush += min.simd_eq(high[axis]) | max.simd_eq(low[axis]);
    }
    (flush.simd_eq(i8x16::splat(-1)) & !apart).to_bitmask()
}
