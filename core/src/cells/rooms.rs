//! The sectors of one cell.
//!
//! The static solids are stored anyway, and they part most sectors. So a cell's *labels* say only what the solids
//! do not. A voxel outside them has the sector of a box that holds it. Failing that it has the sector of the voxel
//! under it, and if that is solid or in another block, the cell's default sector. From the side:
//!
//! ```text
//!   a a a # # b      a  the default sector
//!   a # # b b b      B  one box, which gives all of b its sector
//!   # B B B B B      #  solid
//! ```
//!
//! Boxes may overlap each other and the solids. A cell with one sector has none.

use glam::IVec3;
use navbake_formats::records::{LabelWord, Labelling, NONE};

use super::{CellView, Contents, Place};
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, Rows, Span};

/// No sound cell has more words than this, since each box has a voxel that no other one has.
const MOST_WORDS: usize = 2 * (BLOCK as usize).pow(3);

/// The space of a cell that is outside the static geometry. A pocket counts as the sector `NONE`.
#[derive(Clone, Copy)]
pub struct RoomCell<'a> {
    pub place: Place,
    form: Form<'a>,
}

#[derive(Clone, Copy)]
enum Form<'a> {
    Labels {
        words: &'a [LabelWord],
        solid: Bricks<'a>,
    },
    /// A map of format 1 covers the space with boxes, as it does an agent's.
    Boxes(Contents<'a>),
}

impl<'a> RoomCell<'a> {
    pub fn labelled(place: Place, words: &'a [LabelWord], solid: Bricks<'a>) -> Self {
        Self { place, form: Form::Labels { words: &words[..words.len().min(MOST_WORDS)], solid } }
    }

    pub fn of_boxes(cell: CellView<'a>) -> Self {
        Self { place: cell.place, form: Form::Boxes(cell.contents) }
    }

    /// Each once, in a fixed order.
    pub fn sectors(&self) -> impl Iterator<Item = u32> + use<'a> {
        let (words, cell) = match self.form {
            Form::Labels { words, .. } => (words, CellView::default()),
            Form::Boxes(contents) => (&[][..], CellView { place: self.place, contents }),
        };
        words.iter().filter_map(|word| word.sector()).chain(cell.sectors())
    }

    /// `None` in the static geometry and outside the cell.
    pub fn sector_at(&self, voxel: IVec3) -> Option<u32> {
        match self.form {
            Form::Labels { words, solid } if self.place.span.contains(voxel) => {
                labelled_sector(words, solid, voxel - self.place.origin)
            }
            Form::Labels { .. } => None,
            Form::Boxes(contents) => {
                let cell = CellView { place: self.place, contents };
                Some(cell.piece(cell.box_at(voxel)?.piece)?.sector)
            }
        }
    }

    /// Visits each sector with its voxels in one block of the cell. `origin` is the least voxel of that block.
    pub fn for_each_sector(&self, origin: IVec3, mut visit: impl FnMut(u32, &Rows)) {
        match self.form {
            Form::Labels { words, solid } => divide(words, solid, self.place.span.moved(-origin), &mut visit),
            Form::Boxes(contents) => {
                let cell = CellView { place: self.place, contents };
                for sector in cell.sectors() {
                    visit(sector, &cell.voxels_of(sector, origin));
                }
            }
        }
    }
}

impl<'a> CellView<'a> {
    /// The sectors of its pieces, each once, in the order in which they first come.
    pub fn sectors(self) -> impl Iterator<Item = u32> + use<'a> {
        let pieces = self.contents.pieces;
        let is_first =
            move |index: u16, sector| pieces[..index.into()].iter().all(|other| other.sector != sector);
        self.pieces()
            .filter(move |(index, piece)| is_first(*index, piece.sector))
            .map(|(_, piece)| piece.sector)
    }

    /// The voxels of its pieces in one sector, within the block whose least voxel is `origin`.
    pub fn voxels_of(self, sector: u32, origin: IVec3) -> Rows {
        let mut rows = Rows::EMPTY;
        vectorized(
            #[inline(always)]
            || {
                for free in self.boxes() {
                    if self.piece(free.piece).is_some_and(|piece| piece.sector == sector) {
                        rows.fill(free.span.moved(-origin));
                    }
                }
            },
        );
        rows
    }
}

#[inline(always)]
fn span_of(corners: [[u8; 3]; 2]) -> Span {
    let [first, last] = corners.map(|[x, y, z]| IVec3::new(x.into(), y.into(), z.into()));
    Span::new(first, last + 1)
}

/// The sector of a voxel, which is relative to the block.
fn labelled_sector(words: &[LabelWord], solid: Bricks, voxel: IVec3) -> Option<u32> {
    if solid.get(voxel) {
        return None;
    }
    if let [only] = words {
        return only.sector();
    }
    let solids_under = solid.column(voxel.x, voxel.z) & ((1 << (voxel.y & 31)) - 1);
    // The box that reaches highest between the solid under the voxel and the voxel itself decides.
    let mut lowest = BLOCK - solids_under.leading_zeros() as i32;
    let (mut current, mut default, mut found) = (NONE, None, None);
    for word in words {
        match word.unpack() {
            Labelling::Sector { sector, is_default } => {
                current = sector;
                default = if is_default { Some(sector) } else { default };
            }
            Labelling::Box(corners) => {
                let span = span_of(corners);
                let top = voxel.with_y(voxel.y.min(span.max.y - 1));
                if top.y >= lowest && span.contains(top) {
                    lowest = top.y;
                    found = Some(current);
                }
            }
        }
    }
    found.or(default)
}

/// Divides the voxels `within` the block that are not solid among the sectors. The default one comes last.
fn divide(words: &[LabelWord], solid: Bricks, within: Span, visit: &mut dyn FnMut(u32, &Rows)) {
    vectorized(
        #[inline(always)]
        || {
            let mut left = Rows::of(within);
            left -= &solid.to_rows();
            // The voxels that take the sector of the one under them.
            let mut heirs = left.clone();
            heirs -= &in_boxes(words);
            let mut default = None;
            for own in words.chunk_by(|_, next| next.sector().is_none()) {
                match own[0].unpack() {
                    Labelling::Sector { sector, is_default: true } => default = Some(sector),
                    Labelling::Sector { sector, .. } => {
                        let mut rows = in_boxes(own);
                        rows.claim_from(&mut left);
                        rise(&mut rows, &heirs);
                        left -= &rows;
                        visit(sector, &rows);
                    }
                    Labelling::Box(_) => {}
                }
            }
            if let Some(sector) = default {
                visit(sector, &left);
            }
        },
    );
}

#[inline(always)]
fn in_boxes(words: &[LabelWord]) -> Rows {
    let mut rows = Rows::EMPTY;
    for word in words {
        if let Labelling::Box(corners) = word.unpack() {
            rows.fill(span_of(corners));
        }
    }
    rows
}

/// Extends the set voxels upwards, for as long as there are `heirs` above them.
#[inline(always)]
fn rise(rows: &mut Rows, heirs: &Rows) {
    for (slice, heirs) in rows.0.iter_mut().zip(&heirs.0) {
        let mut under = 0;
        for (row, heirs) in slice.iter_mut().zip(heirs) {
            *row |= under & heirs;
            under = *row;
        }
    }
}
