//! The free space that one query may use: the geometry, seen through its filter.

use std::ops::Deref;

use glam::{DVec3, IVec3};
use navbake_core::cells::{CellSource, CellView, FreeBox, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, voxel_of};
use navbake_core::mesh::ChunkView;
use navbake_formats::records::{Gate, Opening, PackedContact, Piece, Polygon};
use navbake_formats::run;

use super::{Filter, Geometry, Opens};

/// Every question that a filter can change the answer to is asked here. The rest go on to the geometry.
#[derive(Clone, Copy)]
pub struct OpenSpace<'a> {
    pub geometry: Geometry<'a>,
    pub filter: Filter<'a>,
}

/// A piece that the filter lets an agent into, with its cell.
#[derive(Clone, Copy)]
pub struct OpenPiece<'a> {
    pub id: PieceId,
    pub cell: CellView<'a>,
    pub piece: &'a Piece,
}

impl<'a> OpenPiece<'a> {
    #[inline]
    pub fn contacts(&self) -> &'a [PackedContact] {
        self.cell.contacts(self.piece)
    }
}

impl<'a> Deref for OpenSpace<'a> {
    type Target = Geometry<'a>;

    #[inline(always)]
    fn deref(&self) -> &Geometry<'a> {
        &self.geometry
    }
}

impl<'a> OpenSpace<'a> {
    /// Whether a leaf in this pose is in the agent's way.
    #[inline(always)]
    pub fn blocks(&self, gate: Gate) -> bool {
        if matches!(self.filter.opens, Opens::None) && !gate.is_area() {
            return self.obstacles.stands(gate);
        }
        self.filter.blocks(&self.obstacles, gate)
    }

    /// Whether the door with this index is closed and the agent may open it.
    #[inline]
    pub fn would_open(&self, door: u32) -> bool {
        self.filter.would_open(&self.obstacles, door)
    }

    /// Whether the agent may be in a piece of the cell.
    #[inline]
    pub fn is_open(&self, cell: &CellView, piece: u16) -> bool {
        // Most cells are far from any door.
        cell.contents.gates.is_empty()
            || cell.piece(piece).is_some_and(|piece| !cell.gates(piece).iter().any(|&gate| self.blocks(gate)))
    }

    /// The piece, if the agent may be in it.
    pub fn open_piece(&self, id: PieceId) -> Option<OpenPiece<'a>> {
        let cell = self.cell(id.cell).filter(|cell| cell.place.id == id.cell)?;
        self.open_piece_in(cell, id.index)
    }

    #[inline]
    pub fn open_piece_in(&self, cell: CellView<'a>, index: u16) -> Option<OpenPiece<'a>> {
        let piece = cell.piece(index)?;
        self.is_open(&cell, index).then(|| OpenPiece { id: cell.piece_id(index), cell, piece })
    }

    /// The open pieces that touch this one, each with its contact.
    #[inline]
    pub fn neighbours(
        &self,
        from: &OpenPiece<'a>,
    ) -> impl Iterator<Item = (&'a PackedContact, OpenPiece<'a>)> {
        from.contacts()
            .iter()
            .filter_map(|contact| Some((contact, self.open_piece(PieceId::behind(contact))?)))
    }

    /// The open box that holds a voxel.
    #[inline]
    pub fn box_at(&self, voxel: IVec3) -> Option<(OpenPiece<'a>, FreeBox)> {
        let cell = self.cell_at(voxel >> BLOCK_SHIFT)?;
        let free = cell.box_at(voxel)?;
        Some((self.open_piece_in(cell, free.piece)?, free))
    }

    /// The open piece that a free point is in.
    pub fn piece_at(&self, point: DVec3) -> Option<OpenPiece<'a>> {
        match self.gait() {
            None => self.box_at(voxel_of(point)).map(|(piece, _)| piece),
            Some(gait) => self.stand_at(gait, point).map(|stand| stand.piece),
        }
    }

    /// Whether a walker may be in a polygon of a chunk.
    #[inline]
    pub fn is_polygon_open(&self, chunk: &ChunkView, polygon: &Polygon) -> bool {
        polygon.gates[0] == polygon.gates[1]
            || !run(chunk.gates, polygon.gates).iter().any(|&gate| self.blocks(gate))
    }

    /// Whether the agent can cross between the two sectors of an opening, at that opening.
    pub fn passes(&self, opening: &Opening) -> bool {
        self.geometry.crosses(opening, |gate| self.blocks(gate))
    }
}
