//! Builds every cell of a layer in parallel, links the cells, and lays them out in flat tables.

use navbake_core::cells::{CellView, Contents, OwnedCell, PieceId, Place};
use navbake_core::grid::Span;
use navbake_core::kernels::{find_contacts, pack_contacts};
use navbake_core::tables::{Directory, Layer};
use navbake_formats::LayerTables;
use navbake_formats::records::{BoxGroup, CellStart, Gate, PackedContact, Piece};
use rayon::prelude::*;

use super::concat::concatenate;
use super::previous::OldLayer;
use super::progress::Progress;

/// The cells that one task builds: enough to share out evenly, few enough to keep allocations rare.
const BATCH: usize = 64;

/// A layer whose tables can still be changed.
#[derive(Default)]
pub struct OpenLayer {
    pub starts: Vec<CellStart>,
    pub groups: Vec<BoxGroup>,
    pub pieces: Vec<Piece>,
    pub contacts: Vec<PackedContact>,
    pub gates: Vec<Gate>,
    /// The indices of the cells that were built, not kept from the last bake.
    pub built: Vec<usize>,
}

impl OpenLayer {
    /// `build` gives the cell of an index and place, without links. Each thread has its own `Scratch`.
    ///
    /// A cell that `old` still has is kept instead, if `relabel` can bring its pieces' sectors up to date.
    pub fn build<Scratch: Default>(
        directory: &Directory,
        progress: &Progress,
        old: Option<&OldLayer>,
        relabel: impl Fn(usize, &mut [Piece]) -> bool + Sync,
        build: impl Fn(&mut Scratch, usize, Place) -> OwnedCell + Sync,
    ) -> Self {
        let kept = |index| old.and_then(|old| old.kept(index));
        let layer = Self::gather(directory, progress, |scratch, index, batch| {
            if let Some(cell) = kept(index) {
                let mut pieces = cell.contents.pieces.to_vec();
                if relabel(index, &mut pieces) {
                    return batch.push(Contents { pieces: &pieces, contacts: &[], ..cell.contents });
                }
            }
            let place = directory.place(index).expect("the index is a cell's");
            batch.push(build(scratch, index, place).view().contents);
            batch.built.push(index);
        });
        layer.linked(directory, old)
    }

    /// Finds the links of the cells that were built, and of those beside them. The rest keep theirs.
    fn linked(mut self, directory: &Directory, old: Option<&OldLayer>) -> Self {
        let mut is_near_built = vec![old.is_none(); directory.cells.len()];
        for place in self.built.iter().filter(|_| old.is_some()).filter_map(|&index| directory.place(index)) {
            let blocks = place.span.blocks().shell().chain([place.span.blocks()]).flat_map(Span::points);
            blocks
                .filter_map(|block| directory.index_of(block))
                .for_each(|index| is_near_built[index] = true);
        }
        let view = self.view();
        let cell_at = |block| directory.cell(&view, directory.index_of(block)?);
        let linked = Self::gather(directory, &Progress::hidden(), |(): &mut (), index, batch| {
            let (cell, first) = (directory.cell(&view, index).unwrap_or_default(), batch.pieces.len());
            batch.push(Contents { pieces: cell.contents.pieces, ..Contents::default() });
            match old.filter(|_| !is_near_built[index]).and_then(|old| old.kept(index)) {
                Some(kept) => batch.contacts.extend_from_slice(kept.contents.contacts),
                None => batch.contacts.extend(pack_contacts(
                    find_contacts(cell, cell_at),
                    cell.place,
                    &mut batch.pieces[first..],
                )),
            }
        });
        self.starts.iter_mut().zip(&linked.starts).for_each(|(start, linked)| start.contact = linked.contact);
        Self { pieces: linked.pieces, contacts: linked.contacts, ..self }
    }

    fn gather<Scratch: Default>(
        directory: &Directory,
        progress: &Progress,
        add: impl Fn(&mut Scratch, usize, &mut Self) + Sync,
    ) -> Self {
        let count = directory.cells.len();
        let batches =
            (0..count.div_ceil(BATCH)).into_par_iter().map_init(Scratch::default, |scratch, batch| {
                let (mut cells, indices) = (Self::default(), batch * BATCH..count.min((batch + 1) * BATCH));
                progress.advance(indices.len());
                indices.for_each(|index| add(scratch, index, &mut cells));
                cells
            });
        Self::concatenate(batches.collect())
    }

    fn concatenate(batches: Vec<Self>) -> Self {
        let (mut starts, mut built, mut base) = (Vec::new(), Vec::new(), CellStart::default());
        let after = |base: CellStart, start: &CellStart| CellStart {
            group: base.group + start.group,
            piece: base.piece + start.piece,
            contact: base.contact + start.contact,
            gate: base.gate + start.gate,
        };
        for batch in &batches {
            starts.extend(batch.starts.iter().map(|start| after(base, start)));
            built.extend(&batch.built);
            base = after(base, &batch.end());
        }
        starts.push(base);
        let (groups, pieces, contacts, gates): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = batches
            .into_iter()
            .map(|batch| (batch.groups, batch.pieces, batch.contacts, batch.gates))
            .collect();
        let (groups, pieces) = (concatenate(groups), concatenate(pieces));
        Self { starts, groups, pieces, contacts: concatenate(contacts), gates: concatenate(gates), built }
    }

    fn push(&mut self, contents: Contents) {
        self.starts.push(self.end());
        self.groups.extend_from_slice(contents.groups);
        self.pieces.extend_from_slice(contents.pieces);
        self.contacts.extend_from_slice(contents.contacts);
        self.gates.extend_from_slice(contents.gates);
    }

    fn end(&self) -> CellStart {
        let [group, piece, contact, gate] =
            [self.groups.len(), self.pieces.len(), self.contacts.len(), self.gates.len()]
                .map(|length| length as u32);
        CellStart { group, piece, contact, gate }
    }

    pub fn view(&self) -> Layer<'_> {
        let Self { starts, groups, pieces, contacts, gates, .. } = self;
        Layer { starts, all: Contents { groups, pieces, contacts, gates } }
    }

    /// Each cell, with the number of its first piece in the whole layer.
    pub fn cells<'a>(&'a self, directory: &Directory<'a>) -> impl Iterator<Item = (u32, CellView<'a>)> {
        let view = self.view();
        (0..directory.cells.len())
            .filter_map(move |index| Some((self.starts[index].piece, directory.cell(&view, index)?)))
    }

    /// The number of a piece in the whole layer.
    #[inline]
    pub fn number(&self, directory: &Directory, piece: PieceId) -> u32 {
        self.starts[directory.cell_index(piece.cell).expect("links lead to cells")].piece
            + u32::from(piece.index)
    }

    /// Visits each contact once, with the numbers of its two pieces, the greater first.
    #[inline]
    pub fn for_each_contact(
        &self,
        directory: &Directory,
        mut visit: impl FnMut([u32; 2], &CellView, &PackedContact),
    ) {
        for (first, cell) in self.cells(directory) {
            for (own, piece) in (first..).zip(cell.contents.pieces) {
                for link in cell.contacts(piece).iter().take_while(|link| link.cell <= cell.place.id) {
                    let other = self.number(directory, PieceId::behind(link));
                    if other < own {
                        visit([own, other], &cell, link);
                    }
                }
            }
        }
    }

    pub fn into_tables(self) -> LayerTables {
        let Self { starts, groups, pieces, contacts, gates, .. } = self;
        LayerTables {
            starts: starts.into(),
            groups: groups.into(),
            pieces: pieces.into(),
            contacts: contacts.into(),
            gates: gates.into(),
        }
    }
}
