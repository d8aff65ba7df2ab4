//! Builds the cells of a layer that the previous map does not have, and keeps the rest.

use navbake_core::assemble::{Contacts, LayerDraft};
use navbake_core::cells::{Contents, OwnedCell, Place};
use navbake_core::grid::Span;
use navbake_core::tables::Directory;
use navbake_formats::records::Piece;

use crate::rebake::OldLayer;
use crate::work::{Cancelled, Tasks};

/// `build` gives the cell of an index and a place, without contacts. Each thread has its own `Scratch`.
///
/// A cell that `old` still has is kept instead, if `relabel` can bring the sectors of its pieces up to date.
/// This is one long pass.
pub fn build_layer<Scratch: Default>(
    directory: &Directory,
    old: Option<&OldLayer>,
    contacts: Contacts,
    tasks: &Tasks,
    relabel: impl Fn(usize, &mut [Piece]) -> bool + Sync,
    build: impl Fn(&mut Scratch, usize, Place) -> OwnedCell + Sync,
) -> Result<LayerDraft, Cancelled> {
    let layer = LayerDraft::gather(&tasks.long_pass(), directory, |scratch, index, batch| {
        if let Some(cell) = old.and_then(|old| old.kept(index)) {
            let mut pieces = cell.contents.pieces.to_vec();
            if relabel(index, &mut pieces) {
                batch.push(Contents { pieces: &pieces, contacts: &[], ..cell.contents });
                return;
            }
        }
        let place = directory.place(index).expect("the index is a cell's");
        batch.push(build(scratch, index, place).view().contents);
        batch.built.push(index);
    })?;
    let Some(old) = old else { return layer.connect(tasks, directory, contacts, |_| None) };
    // A cell's contacts stay as they were if it and all its neighbours do.
    let is_disturbed = with_neighbours(directory, &layer.built);
    layer.connect(tasks, directory, contacts, |index| {
        if is_disturbed[index] { None } else { old.kept(index).map(|cell| cell.contents.contacts) }
    })
}

/// For each cell, whether it is one of `indices` or lies against one.
pub fn with_neighbours(directory: &Directory, indices: &[usize]) -> Vec<bool> {
    let mut is_near = vec![false; directory.cells.len()];
    for place in indices.iter().filter_map(|&index| directory.place(index)) {
        let blocks = place.span.blocks().shell().chain([place.span.blocks()]).flat_map(Span::points);
        for index in blocks.filter_map(|block| directory.index_of(block)) {
            is_near[index] = true;
        }
    }
    is_near
}
