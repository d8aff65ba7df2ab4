//! Matches the cores of the last bake with the new ones, so that claims far from a change can be kept.

use navbake_core::cells::CellView;
use navbake_core::grid::Span;
use navbake_core::tables::Directory;
use navbake_formats::records::Piece;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::Label;
use crate::layer::OpenLayer;
use crate::previous::OldLayer;

#[derive(Default)]
pub struct Renumbering {
    /// Each old core's new number. Where cores split or joined, the largest part carries it.
    numbers: FxHashMap<u32, u32>,
    /// The cells that hold the other parts. Claims near them must be made again.
    pub unsettled: Vec<Span>,
}

impl Renumbering {
    pub fn between(old: &OldLayer, new: &OpenLayer, directory: &Directory) -> Self {
        let mut shared: FxHashMap<(u32, u32), Vec<Span>> = FxHashMap::default();
        for (index, (_, cell)) in new.cells(directory).enumerate() {
            let mut pairs: Vec<_> = match old.kept(index) {
                Some(kept) => {
                    kept.pieces().zip(cell.pieces()).map(|(old, new)| (old.1.sector, new.1.sector)).collect()
                }
                None => {
                    old.overlapping(cell.place.span).flat_map(|old| overlapping_cores(old, cell)).collect()
                }
            };
            pairs.dedup();
            pairs.into_iter().for_each(|pair| shared.entry(pair).or_default().push(cell.place.span));
        }
        let mut shared: Vec<_> = shared.into_iter().collect();
        shared.sort_unstable_by_key(|(pair, cells)| (std::cmp::Reverse(cells.len()), *pair));
        let (mut renumbering, mut taken) = (Self::default(), FxHashSet::default());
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
        pieces.iter_mut().all(|piece| {
            let label = match Label::unpack(piece.components[0]) {
                Label::Room(core) => self.numbers.get(&core).copied().map(Label::Room),
                other => Some(other),
            };
            label.map(|label| piece.sector = label.pack()).is_some()
        })
    }
}

fn overlapping_cores<'a>(old: CellView<'a>, new: CellView<'a>) -> impl Iterator<Item = (u32, u32)> {
    let pairs = old
        .boxes()
        .flat_map(move |a| new.boxes().filter(move |b| a.span.overlaps(b.span)).map(move |b| (a, b)));
    pairs.filter_map(move |(a, b)| Some((old.piece(a.piece)?.sector, new.piece(b.piece)?.sector)))
}
