//! Records where the sectors lie, in the short form that a map stores.

use navbake_core::assemble::{LayerDraft, gather_labels};
use navbake_core::kernels::add_labels;
use navbake_core::tables::Directory;
use navbake_formats::LabelTables;
use navbake_formats::records::{NONE, Piece};

use crate::rebake::Changes;
use crate::work::{Cancelled, Tasks};

/// In a cached claim, in place of a sector: the floor plan divided its cell, so its pieces are not those labelled.
const DIVIDED: u32 = NONE - 1;

/// The labels of the claims, whose pieces have their sectors by now. `fresh` has the cells that no cache gave.
pub fn label_cells(
    claims: &LayerDraft,
    mut fresh: Vec<usize>,
    directory: &Directory,
    changes: Option<&Changes>,
    tasks: &Tasks,
) -> Result<LabelTables, Cancelled> {
    fresh.sort_unstable();
    let (view, old_claims) = (claims.view(), changes.and_then(Changes::old_claims));
    // A claim that was kept has the same boxes, so its labels differ at most in their numbers.
    let kept = |index: usize, pieces: &[Piece]| {
        let old = old_claims.as_ref()?.kept(index)?;
        let is_kept = fresh.binary_search(&index).is_err()
            && old.contents.pieces.iter().all(|piece| piece.sector != DIVIDED)
            && are_grouped_alike(old.contents.pieces, pieces);
        changes.filter(|_| is_kept)?.old_labels(index)
    };
    gather_labels(tasks, directory.cells.len(), |index, words| {
        let cell = directory.cell(&view, index).unwrap_or_default();
        let Some(old) = kept(index, cell.contents.pieces) else { return add_labels(cell, words) };
        for (own, sector) in old.chunk_by(|_, next| next.sector().is_none()).zip(cell.sectors()) {
            words.extend(own.iter().map(|word| word.with_sector(sector)));
        }
    })
}

/// Gives the claims, which go in the cache, the sectors that their pieces got once they were divided.
pub fn note_sectors(claims: &mut LayerDraft, divided: &LayerDraft, cells: usize) {
    for index in 0..cells {
        let own = claims.first_piece(index)..claims.first_piece(index + 1);
        let was_cut = divided.built.binary_search(&index).is_ok();
        for (offset, piece) in claims.pieces[own].iter_mut().enumerate() {
            piece.sector =
                if was_cut { DIVIDED } else { divided.pieces[divided.first_piece(index) + offset].sector };
        }
    }
}

/// Whether the same pieces share a sector, whatever its number.
fn are_grouped_alike(old: &[Piece], new: &[Piece]) -> bool {
    let first_with =
        |pieces: &[Piece], piece: &Piece| pieces.iter().position(|other| other.sector == piece.sector);
    old.iter().zip(new).all(|(before, after)| first_with(old, before) == first_with(new, after))
}
