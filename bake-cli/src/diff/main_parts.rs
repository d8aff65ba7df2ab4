//! The greatest connected part of each room, for one agent with every door and window open.
//!
//! A fridge behind a doorway leaves a sliver of the kitchen on the near side, and reaching that is not
//! reaching the kitchen. This needs the contacts between pieces, so it reads the file's own tables.

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_core::cells::{CellSource, CellView, PieceId};
use navbake_core::grid::{Layout, Span};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::BakedLayer;
use navbake_formats::records::Piece;
use navbake_runtime::Opening;
use rustc_hash::FxHashMap;

use super::rooms::OUTSIDE;

#[derive(Clone, Copy)]
struct RoomPiece<'a> {
    room: usize,
    id: PieceId,
    cell: CellView<'a>,
    piece: &'a Piece,
}

pub struct MainParts<'a> {
    layer: BakedLayer<'a>,
    /// The grid in which the agent's points are given.
    layout: Layout,
    pieces: FxHashMap<PieceId, RoomPiece<'a>>,
}

impl<'a> MainParts<'a> {
    pub fn new(layer: BakedLayer<'a>, layout: Layout, room_of_sector: &[usize]) -> Self {
        let pieces = open_pieces(&layer, room_of_sector);
        let (parts, count) = connected_within_rooms(&pieces).into_numbers();
        let mut voxels = vec![0u64; count];
        for (piece, &part) in pieces.iter().zip(&parts) {
            voxels[part as usize] += u64::from(piece.piece.voxels);
        }
        let mut greatest = FxHashMap::<usize, (u64, u32)>::default();
        for (piece, &part) in pieces.iter().zip(&parts) {
            let best = greatest.entry(piece.room).or_default();
            *best = (voxels[part as usize], part).max(*best);
        }
        // Open space has no one main part: a yard, a roof and a balcony all count.
        let is_main =
            |(piece, part): &(RoomPiece, u32)| piece.room == OUTSIDE || greatest[&piece.room].1 == *part;
        let main = pieces.into_iter().zip(parts).filter(is_main);
        Self { layer, layout, pieces: main.map(|(piece, _)| (piece.id, piece)).collect() }
    }

    /// For each room, the largest box of its largest main piece.
    #[allow(clippy::disallowed_methods, clippy::iter_over_hash_type, reason = "no two tie for the largest")]
    pub fn largest_boxes(&self) -> BTreeMap<usize, Span> {
        let mut largest = BTreeMap::new();
        for piece in self.pieces.values() {
            let best = largest.entry(piece.room).or_insert(piece);
            if (piece.piece.voxels, piece.id) > (best.piece.voxels, best.id) {
                *best = piece;
            }
        }
        let spans = largest.into_iter().filter_map(|(room, piece)| {
            let boxes = piece.cell.boxes().filter(|free| free.piece == piece.id.index);
            Some((room, boxes.max_by_key(|free| free.span.volume())?.span))
        });
        spans.collect()
    }

    /// Whether main pieces of the opening's two sectors touch at it.
    pub fn meet_at(&self, opening: &Opening) -> bool {
        let (middle, half) = (Vec3::from(opening.position), Vec3::from(opening.size) / 2.0);
        let [min, max] = [middle - half, middle + half].map(|corner| self.layout.to_voxels(corner.into()));
        let around = Span::around(min, max).grown(1);
        let on_side = |id: PieceId, side: usize| {
            self.pieces.get(&id).filter(|main| main.piece.sector as usize == opening.sectors[side].index())
        };
        for cell in self.layer.cells_in(around) {
            for free in cell.boxes().filter(|free| free.span.overlaps(around)) {
                let Some(near) = on_side(cell.piece_id(free.piece), 0) else { continue };
                for contact in cell.contacts(near.piece) {
                    if cell.span_of(contact).grown(1).overlaps(around)
                        && on_side(PieceId::behind(contact), 1).is_some()
                    {
                        return true;
                    }
                }
            }
        }
        false
    }
}

/// The pieces that lie in a room, but for those that an opened leaf stands in.
fn open_pieces<'a>(layer: &BakedLayer<'a>, room_of_sector: &[usize]) -> Vec<RoomPiece<'a>> {
    let mut pieces = Vec::new();
    for cell in (0..layer.directory.cells.len()).filter_map(|index| layer.directory.cell(&layer.layer, index))
    {
        for (index, piece) in cell.pieces() {
            if let Some(&room) = room_of_sector.get(piece.sector as usize)
                && !cell.gates(piece).iter().any(|gate| gate.is_open_pose())
            {
                pieces.push(RoomPiece { room, id: cell.piece_id(index), cell, piece });
            }
        }
    }
    pieces
}

fn connected_within_rooms(pieces: &[RoomPiece]) -> DisjointSets {
    let numbers: FxHashMap<PieceId, u32> = pieces.iter().map(|piece| piece.id).zip(0..).collect();
    let mut sets = DisjointSets::new(pieces.len());
    for (piece, number) in pieces.iter().zip(0..) {
        for contact in piece.cell.contacts(piece.piece) {
            if let Some(&next) = numbers.get(&PieceId::behind(contact))
                && pieces[next as usize].room == piece.room
            {
                sets.join(number, next);
            }
        }
    }
    sets
}
