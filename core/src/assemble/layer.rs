//! Gathers the cells of a layer into flat tables, connects them, and numbers their components.

use navbake_formats::LayerTables;
use navbake_formats::records::{BoxGroup, CellStart, Gate, NONE, Obstacle, PackedContact, Piece};

use super::workers::{BATCH, Workers, concatenate};
use crate::cells::{CellView, Contents, PieceId, WHOLE_BLOCK_GROUPS};
use crate::kernels::{find_contacts, pack_contacts};
use crate::sets::DisjointSets;
use crate::tables::{Directory, Layer};

/// The [`Obstacle::kind`] of a door.
const DOOR: u32 = 1;

/// Which of two cells that touch list their contacts.
#[derive(Clone, Copy, PartialEq)]
pub enum Contacts {
    OnBothSides,
    /// Only the later one does, which is enough for [`LayerDraft::for_each_contact`].
    Once,
}

/// A layer whose tables can still be changed.
#[derive(Default)]
pub struct LayerDraft {
    starts: Vec<CellStart>,
    groups: Vec<BoxGroup>,
    pub pieces: Vec<Piece>,
    contacts: Vec<PackedContact>,
    gates: Vec<Gate>,
    /// The indices of the cells that the caller notes as built, and not kept from an earlier map.
    pub built: Vec<usize>,
}

impl LayerDraft {
    /// Collects a cell for each one of the directory. `add` must [`push`](Self::push) the cell of an index.
    pub fn gather<W: Workers, Scratch: Default>(
        workers: &W,
        directory: &Directory,
        add: impl Fn(&mut Scratch, usize, &mut Self) + Sync,
    ) -> Result<Self, W::Stop> {
        let count = directory.cells.len();
        let batches = workers.run(count.div_ceil(BATCH), |scratch, number| {
            let mut batch = Self::default();
            for index in number * BATCH..count.min((number + 1) * BATCH) {
                add(scratch, index, &mut batch);
            }
            batch
        })?;
        Ok(Self::join(workers, batches))
    }

    /// Adds the next cell.
    pub fn push(&mut self, contents: Contents) {
        let mut start = self.end();
        if contents.groups == WHOLE_BLOCK_GROUPS {
            start.group |= CellStart::WHOLE_BLOCK;
        } else {
            self.groups.extend_from_slice(contents.groups);
        }
        self.starts.push(start);
        self.pieces.extend_from_slice(contents.pieces);
        self.contacts.extend_from_slice(contents.contacts);
        self.gates.extend_from_slice(contents.gates);
    }

    /// Finds the contacts of every cell, except where `known` gives them for a cell's index.
    pub fn connect<'k, W: Workers>(
        mut self,
        workers: &W,
        directory: &Directory,
        contacts: Contacts,
        known: impl Fn(usize) -> Option<&'k [PackedContact]> + Sync,
    ) -> Result<Self, W::Stop> {
        let view = self.view();
        // A piece holds the run of its contacts, so the pieces are gathered again along with those.
        let connected = Self::gather(workers, directory, |(): &mut (), index, batch| {
            let cell = directory.cell(&view, index).unwrap_or_default();
            let first = batch.pieces.len();
            batch.push(Contents { pieces: cell.contents.pieces, ..Contents::default() });
            if let Some(known) = known(index) {
                batch.contacts.extend_from_slice(known);
            } else {
                let is_listed = |&other: &usize| contacts == Contacts::OnBothSides || other < index;
                let cell_at = |block| directory.cell(&view, directory.index_of(block).filter(is_listed)?);
                let found = find_contacts(cell, cell_at);
                batch.contacts.extend(pack_contacts(found, cell.place, &mut batch.pieces[first..]));
            }
        })?;
        for (start, connected) in self.starts.iter_mut().zip(&connected.starts) {
            start.contact = connected.contact;
        }
        Ok(Self { pieces: connected.pieces, contacts: connected.contacts, ..self })
    }

    /// Gives each piece its two components: with every leaf closed, and for an agent that opens the doors.
    pub fn number_components(
        &mut self,
        workers: &impl Workers,
        directory: &Directory,
        obstacles: &[Obstacle],
    ) {
        let is_door = |gate: Gate| obstacles.get(gate.door() as usize).is_some_and(|leaf| leaf.kind == DOOR);
        let mut sets = [Vec::new(), Vec::new()];
        workers.consume(sets.iter_mut().zip([false, true]).collect(), |(set, opens_doors)| {
            *set = self.components(directory, |gate| !(gate.is_open_pose() || opens_doors && is_door(gate)));
        });
        for (index, piece) in self.pieces.iter_mut().enumerate() {
            piece.components = [sets[0][index], sets[1][index]];
        }
    }

    /// For each piece, the number of the first piece that it reaches, or `NONE` if a gate blocks it.
    fn components(&self, directory: &Directory, blocks: impl Fn(Gate) -> bool) -> Vec<u32> {
        let mut is_open = Vec::with_capacity(self.pieces.len());
        for (_, cell) in self.cells(directory) {
            for piece in cell.contents.pieces {
                is_open.push(!cell.gates(piece).iter().any(|&gate| blocks(gate)));
            }
        }
        let mut sets = DisjointSets::new(is_open.len());
        self.for_each_contact(directory, |[a, b], _, _| {
            if is_open[a as usize] && is_open[b as usize] {
                sets.join(a, b);
            }
        });
        (0..).zip(is_open).map(|(piece, is_open)| if is_open { sets.root(piece) } else { NONE }).collect()
    }

    #[inline]
    pub fn view(&self) -> Layer<'_> {
        let Self { starts, groups, pieces, contacts, gates, .. } = self;
        Layer { starts, all: Contents { groups, pieces, contacts, gates } }
    }

    /// The number in the whole layer of the first piece of the cell with this index.
    #[inline]
    pub fn first_piece(&self, index: usize) -> usize {
        self.starts[index].piece as usize
    }

    /// Each cell, with the number of its first piece in the whole layer.
    #[inline]
    pub fn cells<'a>(&'a self, directory: &Directory<'a>) -> impl Iterator<Item = (u32, CellView<'a>)> {
        let view = self.view();
        (0..directory.cells.len())
            .filter_map(move |index| Some((self.starts[index].piece, directory.cell(&view, index)?)))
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
                // Both pieces may store a contact, and each one's are sorted by the cell that they lead to.
                for contact in cell.contacts(piece).iter().take_while(|contact| contact.cell <= cell.place.id)
                {
                    let other = self.number(directory, PieceId::behind(contact));
                    if other < own {
                        visit([own, other], &cell, contact);
                    }
                }
            }
        }
    }

    pub fn into_tables(self) -> LayerTables {
        LayerTables {
            starts: self.starts.into(),
            groups: self.groups.into(),
            pieces: self.pieces.into(),
            contacts: self.contacts.into(),
            gates: self.gates.into(),
        }
    }

    /// The number of a piece in the whole layer.
    #[inline]
    fn number(&self, directory: &Directory, piece: PieceId) -> u32 {
        let index = directory.cell_index(piece.cell).expect("contacts lead to cells");
        self.starts[index].piece + u32::from(piece.index)
    }

    /// Where the next cell would start.
    fn end(&self) -> CellStart {
        CellStart {
            group: self.groups.len() as u32,
            piece: self.pieces.len() as u32,
            contact: self.contacts.len() as u32,
            gate: self.gates.len() as u32,
        }
    }

    fn join(workers: &impl Workers, batches: Vec<Self>) -> Self {
        let (mut starts, mut built) = (Vec::new(), Vec::new());
        let (mut groups, mut pieces, mut contacts, mut gates) = (vec![], vec![], vec![], vec![]);
        let mut base = CellStart::default();
        for batch in batches {
            starts.extend(batch.starts.iter().map(|start| offset(*start, base)));
            built.extend(&batch.built);
            base = offset(batch.end(), base);
            groups.push(batch.groups);
            pieces.push(batch.pieces);
            contacts.push(batch.contacts);
            gates.push(batch.gates);
        }
        starts.push(base);
        Self {
            starts,
            groups: concatenate(workers, groups),
            pieces: concatenate(workers, pieces),
            contacts: concatenate(workers, contacts),
            gates: concatenate(workers, gates),
            built,
        }
    }
}

fn offset(start: CellStart, base: CellStart) -> CellStart {
    CellStart {
        group: base.group + start.group,
        piece: base.piece + start.piece,
        contact: base.contact + start.contact,
        gate: base.gate + start.gate,
    }
}
