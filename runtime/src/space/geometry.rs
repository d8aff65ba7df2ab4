//! One agent's free space as it is now: the baked cells, with a world's patches laid over them.
//!
//! This is geometry alone. It has the pieces that a door's leaf may stand in, and does not say whether a
//! query may enter them: that takes a [`Filter`].

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3};
use navbake_core::cells::{CellSource, CellView};
use navbake_core::grid::{BlockId, Layout, Span};
use navbake_core::ground::Gait;
use navbake_core::kernels::Body;
use navbake_core::mesh::{ChunkGrid, ChunkView, MeshView};
use navbake_core::tables::{Directory, Layer};
use navbake_formats::records::Gate;

use super::states::{ObstacleState, Obstacles};
use super::{Filter, OpenSpace, Patches, PlacedSolids, Solids};
use crate::map::{AgentId, Map};

/// A frozen state of one agent's free space. Taking one copies nothing.
#[derive(Clone)]
pub struct Snapshot {
    pub map: Map,
    pub agent: AgentId,
    pub patches: Arc<Patches>,
    pub states: Arc<Vec<ObstacleState>>,
    /// A walker's floors take their heights from these. A flyer has no use for them.
    pub placed: Option<Arc<PlacedSolids>>,
}

impl Snapshot {
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry {
            placed: self.placed.as_deref(),
            ..Geometry::new(&self.map, self.agent, &self.patches, &self.states)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub map: &'a Map,
    pub agent: AgentId,
    pub layout: &'a Layout,
    pub directory: Directory<'a>,
    /// The agent's cells as baked.
    pub layer: Layer<'a>,
    pub patches: &'a Patches,
    pub obstacles: Obstacles<'a>,
    /// What was added or carved in play.
    pub placed: Option<&'a PlacedSolids>,
}

impl<'a> Geometry<'a> {
    /// The agent must be one of the map's.
    pub fn new(map: &'a Map, agent: AgentId, patches: &'a Patches, states: &'a [ObstacleState]) -> Self {
        let tables = map.tables();
        Self {
            map,
            agent,
            layout: map.layout(),
            directory: map.directory(),
            layer: Layer::new(&tables.agents[agent.index()]),
            patches,
            placed: None,
            obstacles: Obstacles { records: &tables.scene.obstacles, states },
        }
    }

    #[inline]
    pub fn solids(&self) -> Solids<'a> {
        Solids { directory: self.directory, obstacles: self.obstacles, placed: self.placed }
    }

    /// A walker's polygons.
    #[inline]
    pub fn mesh(&self) -> Mesh<'a> {
        let baked = MeshView::new(&self.map.tables().meshes[self.agent.index()]);
        Mesh { grid: ChunkGrid::of(self.layout), baked, patches: self.patches }
    }

    /// The part of it that a filter leaves open.
    #[inline]
    pub fn filtered(self, filter: Filter<'a>) -> OpenSpace<'a> {
        OpenSpace { geometry: self, filter }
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

    /// A point as it comes back from `f32` metres. Sight is tested on those, so what is tested is what is
    /// returned.
    #[inline]
    pub fn rounded(&self, point: DVec3) -> DVec3 {
        self.layout.to_voxels(self.layout.to_metres(point))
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

    /// The cell that holds the block at these coordinates.
    #[inline]
    pub fn cell_at(&self, block: IVec3) -> Option<CellView<'a>> {
        CellSource::cell_at(self, block)
    }

    /// The cells that overlap some voxels, once each.
    pub fn cells_in(&self, voxels: Span) -> impl Iterator<Item = CellView<'a>> {
        CellSource::cells_in(self, voxels)
    }

    /// Whether a block's cell differs from the baked one.
    pub fn is_patched(&self, block: IVec3) -> bool {
        let patch = |id| {
            let baked = self.directory.cells.get(self.directory.cell_index(id)?)?;
            self.patches.page(id)?.cell(id, baked.id)
        };
        self.layout.block_id(block).and_then(patch).is_some()
    }

    /// Visits the pieces that a door's leaf takes in either pose, standing there or not. Some may come twice.
    pub fn for_each_piece_of_door(&self, index: usize, mut visit: impl FnMut(CellView<'a>, u16)) {
        let Some(door) = self.obstacles.records.get(index) else { return };
        let gates = [Gate::closed(index as u32), Gate::open(index as u32)];
        for (gate, corners) in gates.into_iter().zip(door.corners) {
            for cell in self.cells_in(self.body().affected_by(Span::from_corners(corners))) {
                for (number, piece) in cell.pieces() {
                    if cell.gates(piece).contains(&gate) {
                        visit(cell, number);
                    }
                }
            }
        }
    }
}

/// A walker's baked mesh, with a world's patches laid over it.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    pub grid: ChunkGrid,
    pub baked: MeshView<'a>,
    patches: &'a Patches,
}

impl<'a> Mesh<'a> {
    /// It is empty outside the bounds.
    #[inline]
    pub fn chunk(&self, chunk: IVec2) -> ChunkView<'a> {
        let Some(number) = self.grid.number(chunk) else { return ChunkView::default() };
        self.patches.chunks.get(&number).map_or_else(|| self.baked.chunk(number), |patch| patch.view())
    }
}

impl<'a> CellSource<'a> for Geometry<'a> {
    #[inline]
    fn layout(&self) -> &'a Layout {
        self.layout
    }

    #[inline]
    fn cell(&self, block: BlockId) -> Option<CellView<'a>> {
        Geometry::cell(self, block)
    }
}
