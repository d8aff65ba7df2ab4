//! Rebuilds the blocks of one agent's free space that a change touched, and the contacts around them.
//!
//! A solid that lands in a merged cell splits it. Its empty blocks are then merged again from scratch, and
//! a patch that comes out equal to the baked cell is dropped. So the cells depend only on what stands in the
//! world, and not on the changes that led there.
//!
//! ```text
//!   +-----------+        +---+---+---+
//!   |           |        |   | # |   |     #  a block with a solid in or near it
//!   |           |   ->   +---+---+---+
//!   |           |        |           |
//!   +-----------+        +-----------+
//! ```

use std::sync::Arc;

use glam::IVec3;
use navbake_core::cells::{CellView, OwnedCell, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, Span};
use navbake_core::kernels::{CellBuilder, Contact, find_contacts, merge_blocks, pack_contacts, place_of};
use navbake_formats::records::{NONE, Piece};

use crate::map::{AgentId, Map};
use crate::space::{Breach, Geometry, OpenSpace, Patches, Solids};

/// Cells to take out, and cells without contacts yet that cover the same blocks.
#[derive(Default)]
pub struct Replacement {
    old: Vec<BlockId>,
    new: Vec<OwnedCell>,
}

/// A block of a baked merged cell that became empty, or ceased to be.
struct Reshaped {
    /// Of the baked cell.
    index: usize,
    block: [i32; 3],
    is_empty: bool,
}

impl Replacement {
    /// Builds `blocks` anew and keeps those that came out different. One may come with a free space to copy it from.
    ///
    /// For the painted free space, `plain` is the other one, which is up to date.
    pub fn of(
        space: &Geometry,
        solids: &Solids,
        plain: Option<&Geometry>,
        blocks: &[(IVec3, Option<&Geometry>)],
        builder: &mut CellBuilder,
    ) -> Self {
        let mut replacement = Self::default();
        let mut reshaped = Vec::new();
        for &(block, lender) in blocks {
            let (Some(index), Some(now)) = (space.directory.index_of(block), space.cell_at(block)) else {
                continue;
            };
            let cell = if let Some(lender) = lender {
                lender.cell_at(block).and_then(|cell| copy_of_block(space, cell, block))
            } else if CellBuilder::has_areas(solids, space.body(), block) {
                build_block(space, solids, block, index, builder)
            } else if let Some(plain) = plain {
                plain.cell_at(block).and_then(|cell| copy_of_block(space, cell, block))
            } else if solids.are_as_baked(space.body().affecting(Span::of_block(block))) {
                // Where an obstacle has left nothing behind, the baked cell comes back for free.
                space.directory.cell(&space.layer, index).and_then(|cell| copy_of_block(space, cell, block))
            } else {
                build_block(space, solids, block, index, builder)
            };
            let Some(cell) = cell else { continue };
            // Only a block that was baked into a merged cell can go back into one.
            let is_empty = space.directory.cells[index].merged != 0 && is_like_empty_space(space, &cell);
            if is_empty != now.place.merged {
                reshaped.push(Reshaped { index, block: block.into(), is_empty });
                if !is_empty {
                    replacement.new.push(cell);
                }
            } else if !is_empty && !same_boxes(cell.view(), now) {
                replacement.old.push(now.place.id);
                replacement.new.push(cell);
            }
        }
        reshaped.sort_unstable_by_key(|changed| (changed.index, changed.block));
        for changed in reshaped.chunk_by(|a, b| a.index == b.index) {
            replacement.merge_again(space, changed);
        }
        replacement.old.sort_unstable();
        replacement.new.sort_unstable_by_key(|cell| cell.place.id);
        replacement
    }

    pub fn is_empty(&self) -> bool {
        self.new.is_empty()
    }

    /// Cuts a baked merged cell around its occupied blocks, in a way that does not depend on history.
    fn merge_again(&mut self, space: &Geometry, changed: &[Reshaped]) {
        let Some(baked) = space.directory.cell(&space.layer, changed[0].index) else { return };
        let find = |block: IVec3| changed.binary_search_by_key(&block.to_array(), |one| one.block).ok();
        let mut boxes = merge_blocks(baked.place.span.blocks(), |block| match find(block) {
            Some(index) => changed[index].is_empty,
            None => space.cell_at(block).is_some_and(|cell| cell.place.merged),
        });
        for now in space.cells_in(baked.place.span) {
            let blocks = now.place.span.blocks();
            if now.place.merged
                && let Some(kept) = boxes.iter().position(|&merged| merged == blocks)
            {
                boxes.swap_remove(kept);
            } else if now.place.merged || find(blocks.min).is_some() {
                self.old.push(now.place.id);
            }
        }
        let sector = baked.piece(0).map_or(NONE, |piece| piece.sector);
        let places = boxes.into_iter().filter_map(|blocks| place_of(space.layout, blocks, true));
        self.new.extend(places.map(|place| CellBuilder::merged(space.body(), place, sector)));
    }

    /// The open pieces of the cells that are taken out.
    pub fn old_pieces(&self, before: &OpenSpace) -> Vec<PieceId> {
        let mut open = Vec::new();
        for cell in self.old.iter().filter_map(|&id| before.cell(id)) {
            open.extend(cell.pieces().filter_map(|(index, _)| Some(before.open_piece_in(cell, index)?.id)));
        }
        open
    }

    /// The voxels of the old and the new cells that have any free space.
    pub fn spans_with_pieces<'a>(&'a self, before: &'a Geometry) -> impl Iterator<Item = Span> {
        let cells =
            self.old.iter().filter_map(|&id| before.cell(id)).chain(self.new.iter().map(OwnedCell::view));
        cells.filter(|cell| !cell.contents.pieces.is_empty()).map(|cell| cell.place.span)
    }

    pub fn new_pieces(&self) -> Vec<PieceId> {
        let cells = self.new.iter().map(OwnedCell::view);
        cells.flat_map(|cell| cell.pieces().map(move |(index, _)| cell.piece_id(index))).collect()
    }

    /// Puts the new cells in place of the old, and finds their contacts with the cells around.
    pub fn apply(self, map: &Map, agent: AgentId, patches: &mut Patches) {
        let before = Geometry::new(map, agent, patches, &[]);
        let contacts =
            self.old.iter().filter_map(|&id| before.cell(id)).flat_map(|cell| cell.contents.contacts);
        // The cells that stay, and have contacts with those that go.
        let beside: Vec<BlockId> =
            contacts.map(|contact| contact.cell).filter(|id| self.old.binary_search(id).is_err()).collect();
        let mut touched = [&self.old[..], &beside].concat();
        forget_breaches(map, agent, patches, &touched);

        for &id in &self.old {
            patches.set(id, None);
        }
        let new: Vec<BlockId> = self.new.iter().map(|cell| cell.place.id).collect();
        for cell in self.new {
            install(map, patches, cell);
        }

        let space = Geometry::new(map, agent, patches, &[]);
        // A cell that is as baked again needs no patch.
        let connected: Vec<_> = reconnect(&space, &self.old, &new, &beside)
            .into_iter()
            .map(|cell| (cell.place.id, if is_as_baked(&space, &cell) { None } else { Some(cell) }))
            .collect();
        for (id, patch) in connected {
            touched.push(id);
            patches.set(id, patch);
        }

        touched.sort_unstable();
        touched.dedup();
        for &id in &touched {
            patches.tidy(id);
        }
        forget_breaches(map, agent, patches, &touched);
        find_breaches(map, agent, patches, &touched);
    }
}

/// Builds the cell of one block, whose baked cell has this index.
fn build_block(
    space: &Geometry,
    solids: &Solids,
    block: IVec3,
    index: usize,
    builder: &mut CellBuilder,
) -> Option<OwnedCell> {
    let rooms = space.map.rooms().cell(index);
    let place = place_of(space.layout, Span::unit(block), false)?;
    Some(builder.build(solids, rooms, space.body(), place))
}

/// What [`build_block`] gave for a block that is in this cell.
fn copy_of_block(space: &Geometry, whole: CellView, block: IVec3) -> Option<OwnedCell> {
    if whole.place.merged {
        let place = place_of(space.layout, Span::unit(block), false)?;
        return Some(CellBuilder::merged(
            space.body(),
            place,
            whole.piece(0).map_or(NONE, |piece| piece.sector),
        ));
    }
    let mut cell = whole.to_owned();
    cell.contacts.clear();
    for piece in &mut cell.pieces {
        piece.contacts = [0; 2];
        piece.components = [NONE; 2];
    }
    Some(cell)
}

/// Whether a block's cell is what a merged cell would give: all free for a flyer, and nothing for a walker.
fn is_like_empty_space(space: &Geometry, cell: &OwnedCell) -> bool {
    if space.gait().is_some() {
        return cell.pieces.is_empty();
    }
    matches!(&cell.pieces[..], [only] if u64::from(only.voxels) == cell.place.span.volume())
        && cell.gates.is_empty()
}

/// Whether two cells are equal but for their contacts and components.
fn same_boxes(a: CellView, b: CellView) -> bool {
    let shape = |piece: &Piece| (piece.sector, piece.gates);
    (a.place, a.contents.groups, a.contents.gates) == (b.place, b.contents.groups, b.contents.gates)
        && a.contents.pieces.iter().map(shape).eq(b.contents.pieces.iter().map(shape))
}

fn is_as_baked(space: &Geometry, cell: &OwnedCell) -> bool {
    let baked =
        space.directory.cell_index(cell.place.id).and_then(|index| space.directory.cell(&space.layer, index));
    baked.is_some_and(|baked| {
        same_boxes(cell.view(), baked)
            && cell.contacts == baked.contents.contacts
            && cell
                .pieces
                .iter()
                .zip(baked.contents.pieces)
                .all(|(ours, baked)| ours.contacts == baked.contacts)
    })
}

/// Adds a patch. Within a baked merged cell, its blocks are also pointed at it.
fn install(map: &Map, patches: &mut Patches, cell: OwnedCell) {
    let (directory, id) = (map.directory(), cell.place.id);
    let baked = directory.cell_index(id).and_then(|index| directory.cells.get(index));
    if let Some(baked) = baked.filter(|baked| baked.merged != 0) {
        let blocks =
            cell.place.span.coarse(BLOCK_SHIFT).points().filter_map(|block| map.layout().block_id(block));
        for block in blocks {
            patches.point(block, (id != baked.id).then_some(id));
        }
    }
    patches.set(id, Some(cell));
}

/// The new cells and the cells around them, with their contacts made right.
///
/// Contacts are searched for only from the new cells. A neighbour gets the mirror images of those, and keeps
/// its own with the cells that stay.
fn reconnect(space: &Geometry, old: &[BlockId], new: &[BlockId], beside: &[BlockId]) -> Vec<OwnedCell> {
    let with_contacts = |cell: CellView, contacts: Vec<Contact>| {
        let mut cell = cell.to_owned();
        cell.contacts = pack_contacts(contacts, cell.place, &mut cell.pieces);
        cell
    };
    let mut connected = Vec::new();
    // The contacts that lead into the new cells, each with the cell that it leads from.
    let mut inward = Vec::new();
    for cell in new.iter().filter_map(|&id| space.cell(id)) {
        let found = find_contacts(cell, |block| space.cell_at(block));
        for contact in found.iter().filter(|contact| new.binary_search(&contact.to.cell).is_err()) {
            let mirrored = Contact { from: contact.to.index, to: cell.piece_id(contact.from), ..*contact };
            inward.push((contact.to.cell, mirrored));
        }
        connected.push(with_contacts(cell, found));
    }
    inward.sort_unstable_by_key(|&(id, _)| id);
    let mut around = beside.to_vec();
    around.extend(inward.iter().map(|&(id, _)| id));
    around.sort_unstable();
    around.dedup();
    let mut inward = inward.chunk_by(|a, b| a.0 == b.0).peekable();
    for id in around {
        let own = inward.next_if(|own| own[0].0 == id).unwrap_or_default();
        let Some(cell) = space.cell(id) else { continue };
        let mut found: Vec<_> = own.iter().map(|&(_, contact)| contact).collect();
        found.extend(Contact::of(cell).filter(|contact| old.binary_search(&contact.to.cell).is_err()));
        let updated = with_contacts(cell, found);
        if updated.view().contents != cell.contents || is_as_baked(space, &updated) {
            connected.push(updated);
        }
    }
    connected
}

fn forget_breaches(map: &Map, agent: AgentId, patches: &mut Patches, cells: &[BlockId]) {
    if patches.breaches.is_empty() {
        return;
    }
    let space = Geometry::new(map, agent, patches, &[]);
    let mut outdated = Vec::new();
    for cell in cells.iter().filter_map(|&id| space.cell(id)) {
        for (_, piece) in cell.pieces() {
            if patches.breaches.has(piece.sector, cell.place.id) {
                outdated.push((piece.sector, cell.place.id));
            }
        }
    }
    for (sector, cell) in outdated {
        Arc::make_mut(&mut patches.breaches).forget(sector, cell);
    }
}

/// Records the contacts of these cells that join two sectors where the bake saw no opening.
///
/// Every patched cell counts and no other, so the record does not depend on the order of the changes.
fn find_breaches(map: &Map, agent: AgentId, patches: &mut Patches, cells: &[BlockId]) {
    let space = Geometry::new(map, agent, patches, &[]);
    let mut found = Vec::new();
    let cells = cells.iter().filter_map(|&id| space.cell(id).filter(|cell| cell.place.id == id));
    for cell in cells.filter(|cell| space.is_patched(cell.place.origin >> BLOCK_SHIFT)) {
        for contact in Contact::of(cell) {
            let theirs = space.cell(contact.to.cell).and_then(|other| other.piece(contact.to.index));
            let [ours, other] =
                [cell.piece(contact.from), theirs].map(|piece| piece.map_or(NONE, |p| p.sector));
            if ours != other && ours != NONE && map.opening_at([ours, other], contact.span).is_none() {
                found.push(Breach { sector: ours, cell: cell.place.id, other, contact });
            }
        }
    }
    if !found.is_empty() {
        let breaches = Arc::make_mut(&mut patches.breaches);
        for breach in found {
            breaches.add(breach);
        }
    }
}
