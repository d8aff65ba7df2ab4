//! Matches the cores of the previous map with the new ones, so that claims far from a change can be kept.
//!
//! Cores are numbered across the whole map, so one new wall can renumber them all. A kept claim then needs only
//! its core's new number, unless the wall split that core in two.

use std::cmp::Reverse;

use navbake_core::assemble::LayerDraft;
use navbake_core::cells::CellView;
use navbake_core::grid::Span;
use navbake_core::tables::Directory;
use navbake_formats::records::Piece;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::Label;
use crate::rebake::OldLayer;

/// The numbers of an old core and of a new one that share some space.
type CorePair = (u32, u32);

#[derive(Default)]
pub struct Renumbering {
    /// Each old core's new number. Where cores split or joined, the largest part carries it.
    numbers: FxHashMap<u32, u32>,
    /// The cells that hold the other parts. Claims near them must be made again.
    pub unsettled: Vec<Span>,
}

impl Renumbering {
    pub fn between(old: &OldLayer, new: &LayerDraft, directory: &Directory) -> Self {
        let mut shared: Vec<_> = shared_cells(old, new, directory).into_iter().collect();
        shared.sort_unstable_by_key(|(pair, cells)| (Reverse(cells.len()), *pair));
        let mut renumbering = Self::default();
        let mut taken = FxHashSet::default();
        for ((old, new), cells) in shared {
            if !renumbering.numbers.contains_key(&old) && taken.insert(new) {
                renumbering.numbers.insert(old, new);
            } else {
                renumbering.unsettled.extend(cells);
            }
        }
        renumbering
    }

    /// Gives kept pieces their labels back, with the new numbers. False if a core of theirs is gone.
    pub fn relabel(&self, pieces: &mut [Piece]) -> bool {
        for piece in pieces {
            let mut label = Label::unpack(piece.components[0]);
            if let Label::Room(core) = &mut label {
                let Some(&new) = self.numbers.get(core) else { return false };
                *core = new;
            }
            piece.sector = label.pack();
        }
        true
    }
}

/// For each pair of cores that share space, the cells in which they do.
fn shared_cells(old: &OldLayer, new: &LayerDraft, directory: &Directory) -> FxHashMap<CorePair, Vec<Span>> {
    let mut shared: FxHashMap<CorePair, Vec<Span>> = FxHashMap::default();
    for (index, (_, cell)) in new.cells(directory).enumerate() {
        let mut pairs: Vec<CorePair> = match old.kept(index) {
            Some(kept) => {
                let pieces = kept.contents.pieces.iter().zip(cell.contents.pieces);
                pieces.map(|(old, new)| (old.sector, new.sector)).collect()
            }
            None => old.overlapping(cell.place.span).flat_map(|old| overlapping_cores(old, cell)).collect(),
        };
        pairs.dedup();
        for pair in pairs {
            shared.entry(pair).or_default().push(cell.place.span);
        }
    }
    shared
}

fn overlapping_cores(old: CellView, new: CellView) -> Vec<CorePair> {
    let mut pairs = Vec::new();
    for old_box in old.boxes() {
        for new_box in new.boxes().filter(|new_box| old_box.span.overlaps(new_box.span)) {
            if let (Some(old_piece), Some(new_piece)) = (old.piece(old_box.piece), new.piece(new_box.piece)) {
                pairs.push((old_piece.sector, new_piece.sector));
            }
        }
    }
    pairs
}
