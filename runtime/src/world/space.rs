//! One agent's free space as it is now: the baked cells seen through a world's patches and doors.

use std::sync::Arc;

use glam::IVec3;
use navbake_core::cells::{CellView, FreeBox, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, Layout, Span};
use navbake_core::kernels::{Body, Gait, MAX_OBSTACLE_BLOCKS};
use navbake_core::tables::{Directory, Layer};
use navbake_formats::records::{self, Gate, PackedContact, Piece};

use super::doors::{Gates, Opens};
use super::patches::Patches;
use crate::{AgentId, Map};

/// A frozen state of one agent's free space. Taking one copies nothing.
#[derive(Clone)]
pub struct Snapshot {
    pub map: Map,
    pub agent: AgentId,
    pub patches: Arc<Patches>,
    pub states: Arc<Vec<u8>>,
}

impl Snapshot {
    pub fn space(&self) -> Space<'_> {
        Space::new(&self.map, self.agent, &self.patches, &self.states)
    }
}

#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub map: &'a Map,
    pub agent: AgentId,
    pub layout: &'a Layout,
    pub directory: Directory<'a>,
    pub layer: Layer<'a>,
    pub patches: &'a Patches,
    pub gates: Gates<'a>,
}

/// A piece that an agent can be in, with its cell.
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

impl<'a> Space<'a> {
    /// The agent must be one of the map's.
    pub fn new(map: &'a Map, agent: AgentId, patches: &'a Patches, states: &'a [u8]) -> Self {
        let tables = map.tables();
        Self {
            map,
            agent,
            layout: map.layout_for(agent),
            directory: map.directory(),
            layer: Layer::new(&tables.agents[agent.index()]),
            patches,
            gates: Gates {
                states,
                obstacles: &tables.scene.obstacles,
                opens: Opens::None,
                avoids_swing: false,
            },
        }
    }

    /// The same space for an agent that opens these doors.
    #[inline]
    pub fn opening(mut self, opens: Opens<'a>) -> Self {
        self.gates.opens = opens;
        self
    }

    #[inline]
    pub fn body(&self) -> &'a Body {
        &self.map.bodies()[self.agent.index()]
    }

    /// `None` for a flyer.
    #[inline]
    pub fn gait(&self) -> Option<&'a Gait> {
        self.body().gait.as_ref()
    }

    /// The agent's radius, rounded up to voxels.
    pub fn radius(&self) -> i32 {
        self.body().ball.half_width()
    }

    /// The cell that holds a block.
    pub fn cell(&self, block: BlockId) -> Option<CellView<'a>> {
        let index = self.directory.cell_index(block)?;
        if let Some(page) = self.patches.page(block)
            && let Some(patch) = page.cell(block, self.directory.cells.get(index)?.id)
        {
            return Some(patch.view());
        }
        self.directory.cell(&self.layer, index)
    }

    #[inline]
    pub fn cell_at(&self, block: IVec3) -> Option<CellView<'a>> {
        self.cell(self.layout.block_id(block)?)
    }

    /// Whether a block's cell differs from the baked one.
    pub fn is_patched(&self, block: IVec3) -> bool {
        let patch = |id| {
            self.patches.page(id)?.cell(id, self.directory.cells.get(self.directory.cell_index(id)?)?.id)
        };
        self.layout.block_id(block).and_then(patch).is_some()
    }

    /// Whether no leaf stands in a piece of the cell.
    #[inline]
    pub fn is_open(&self, cell: &CellView, piece: u16) -> bool {
        cell.contents.gates.is_empty()
            || cell
                .piece(piece)
                .is_some_and(|piece| !cell.gates(piece).iter().any(|&gate| self.gates.blocks(gate)))
    }

    /// The piece, unless a leaf stands in it.
    pub fn open_piece(&self, id: PieceId) -> Option<OpenPiece<'a>> {
        self.open_piece_in(self.cell(id.cell).filter(|cell| cell.place.id == id.cell)?, id.index)
    }

    #[inline]
    pub fn open_piece_in(&self, cell: CellView<'a>, index: u16) -> Option<OpenPiece<'a>> {
        let piece = cell.piece(index).filter(|_| self.is_open(&cell, index))?;
        Some(OpenPiece { id: cell.piece_id(index), cell, piece })
    }

    /// The open pieces that touch this one, each with its link.
    #[inline]
    pub fn neighbours(
        &self,
        from: &OpenPiece<'a>,
    ) -> impl Iterator<Item = (&'a PackedContact, OpenPiece<'a>)> {
        from.contacts().iter().filter_map(|link| Some((link, self.open_piece(PieceId::behind(link))?)))
    }

    /// The open box that holds a voxel.
    #[inline]
    pub fn box_at(&self, voxel: IVec3) -> Option<(OpenPiece<'a>, FreeBox)> {
        let cell = self.cell_at(voxel >> BLOCK_SHIFT)?;
        let free = cell.box_at(voxel)?;
        Some((self.open_piece_in(cell, free.piece)?, free))
    }

    /// The cells that overlap some voxels, once each.
    pub fn cells_in(&self, voxels: Span) -> impl Iterator<Item = CellView<'a>> {
        let blocks = voxels.intersection(self.layout.bounds).blocks();
        let cells = blocks.points().take(4 * MAX_OBSTACLE_BLOCKS as usize);
        cells.filter_map(move |block| {
            self.cell_at(block).filter(|cell| cell.place.span.blocks().intersection(blocks).min == block)
        })
    }

    /// Visits the pieces that a door's leaf takes in either pose, open or not. Some may come twice.
    pub fn for_each_piece_of_door(&self, index: usize, mut visit: impl FnMut(CellView<'a>, u16)) {
        self.visit_pieces_of_door(index, &mut visit);
    }

    /// Compiled once for all visitors.
    fn visit_pieces_of_door(&self, index: usize, visit: &mut dyn FnMut(CellView<'a>, u16)) {
        let poses = self.gates.obstacles.get(index).map(|door: &records::Obstacle| door.corners);
        let gates = [Gate::closed(index as u32), Gate::open(index as u32)];
        for (gate, corners) in gates.into_iter().zip(poses.into_iter().flatten()) {
            for cell in self.cells_in(self.body().affected_by(Span::from_corners(corners))) {
                cell.pieces()
                    .filter(|(_, piece)| cell.gates(piece).contains(&gate))
                    .for_each(|(i, _)| visit(cell, i));
            }
        }
    }

    /// Whether the agent can cross between the two sectors of an opening, at that opening.
    pub fn passes(&self, opening: &records::Opening) -> bool {
        let around = Span::from_corners(opening.corners).grown(1);
        self.cells_in(around).any(|cell| {
            let on_one_side = cell.pieces().filter(|(_, piece)| piece.sector == opening.sectors[0]);
            on_one_side.filter_map(|(index, _)| self.open_piece_in(cell, index)).any(|from| {
                let here = from.contacts().iter().filter(|link| cell.span_of(link).grown(1).overlaps(around));
                here.filter_map(|link| self.open_piece(PieceId::behind(link)))
                    .any(|to| to.piece.sector == opening.sectors[1])
            })
        })
    }
}
