//! Finds the contacts between the pieces of neighbouring cells.

use glam::IVec3;
use navbake_formats::records::{PackedContact, Piece};

use crate::cells::{CellView, FreeBox, PieceId, Place};
use crate::cpu::vectorized;
use crate::grid::Span;

/// Where a piece of the cell at hand meets another piece.
#[derive(Debug, Clone, Copy)]
pub struct Contact {
    pub from: u16,
    pub to: PieceId,
    /// The box around all the faces that the two share.
    pub span: Span,
    /// The area of those faces.
    pub area: u32,
}

impl Contact {
    /// The contacts that a cell stores, unpacked.
    pub fn of<'a>(cell: CellView<'a>) -> impl Iterator<Item = Self> + use<'a> {
        cell.pieces().flat_map(move |(from, piece)| {
            cell.contacts(piece).iter().map(move |packed| Self {
                from,
                to: PieceId::behind(packed),
                span: cell.span_of(packed),
                area: packed.area.into(),
            })
        })
    }
}

/// Visits each cell that lies against a face of `place`, once.
pub fn for_each_neighbour<'a>(
    place: Place,
    cell_at: impl Fn(IVec3) -> Option<CellView<'a>>,
    mut visit: impl FnMut(CellView<'a>),
) {
    for slab in place.span.blocks().shell() {
        for block in slab.points() {
            // A merged cell is met many times; it counts at its first block in this slab.
            if let Some(cell) = cell_at(block)
                && !cell.place.span.is_empty()
                && cell.place.span.blocks().intersection(slab).min == block
            {
                visit(cell);
            }
        }
    }
}

/// Every contact of a cell's pieces, with each other and with those of the cells around.
pub fn find_contacts<'a>(cell: CellView, cell_at: impl Fn(IVec3) -> Option<CellView<'a>>) -> Vec<Contact> {
    let mut found = Vec::with_capacity(16);
    if cell.contents.pieces.is_empty() {
        return found;
    }
    vectorized(
        #[inline(always)]
        || add_inner_contacts(cell, &mut found),
    );
    for_each_neighbour(cell.place, cell_at, |other| {
        vectorized(
            #[inline(always)]
            || add_outer_contacts(&cell, &other, &mut found),
        );
    });
    found
}

/// Adds the contacts of a cell with one that lies against it.
#[inline(always)]
fn add_outer_contacts(cell: &CellView, other: &CellView, found: &mut Vec<Contact>) {
    let start = found.len();
    // Open space is mostly cells that are one box, in which nothing need be looked for.
    let is_one_box = match other.contents.pieces {
        [] => return,
        [only] => only.voxels == other.place.span.size().element_product() as u32,
        _ => false,
    };
    cell.for_each_touching(
        other.place.span,
        #[inline(always)]
        |own| {
            if is_one_box {
                return add(found, start, own, other.piece_id(0), other.place.span);
            }
            other.for_each_touching(
                own.span,
                #[inline(always)]
                |theirs| add(found, start, own, other.piece_id(theirs.piece), theirs.span),
            );
        },
    );
}

/// Adds the contacts within one cell. Each pair of pieces is found from the later one, and then mirrored.
#[inline(always)]
fn add_inner_contacts(cell: CellView, found: &mut Vec<Contact>) {
    if cell.contents.pieces.len() < 2 {
        return;
    }
    for own in cell.boxes().filter(|own| own.piece > 0) {
        cell.for_each_touching(
            own.span,
            #[inline(always)]
            |theirs| {
                if theirs.piece < own.piece {
                    add(found, 0, own, cell.piece_id(theirs.piece), theirs.span);
                }
            },
        );
    }
    for index in 0..found.len() {
        let contact = found[index];
        found.push(Contact { from: contact.to.index, to: cell.piece_id(contact.from), ..contact });
    }
}

/// Merges one shared face into the contacts from `start` on.
#[inline(always)]
fn add(found: &mut Vec<Contact>, start: usize, own: FreeBox, to: PieceId, theirs: Span) {
    let face = own.span.intersection(theirs);
    let area = face.size().max(IVec3::ONE).element_product() as u32;
    match found[start..].iter_mut().rev().find(|contact| (contact.from, contact.to) == (own.piece, to)) {
        Some(contact) => {
            contact.span = contact.span.union(face);
            contact.area = contact.area.saturating_add(area);
        }
        None => found.push(Contact { from: own.piece, to, span: face, area }),
    }
}

/// Packs the contacts of the cell at `place`, in one order however found, and gives each piece its run.
pub fn pack_contacts(mut contacts: Vec<Contact>, place: Place, pieces: &mut [Piece]) -> Vec<PackedContact> {
    contacts.sort_unstable_by_key(|contact| (contact.from, contact.to));
    let mut end = 0;
    for (index, piece) in pieces.iter_mut().enumerate() {
        let start = end;
        end += contacts[start..].iter().take_while(|contact| usize::from(contact.from) == index).count();
        piece.contacts = [start as u32, end as u32];
    }
    let pack = |contact: &Contact| PackedContact {
        cell: contact.to.cell,
        piece: contact.to.index,
        area: contact.area.min(u16::MAX.into()) as u16,
        corners: [contact.span.min, contact.span.max]
            .map(|at| (at - place.origin).to_array().map(|n| n as u16)),
    };
    contacts.iter().map(pack).collect()
}
