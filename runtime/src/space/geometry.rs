//! One agent's free space as it is now: the baked cells, with a world's patches laid over them.
//!
//! This is geometry alone. It has the pieces that a door's leaf may stand in, and does not say whether a
//! query may enter them: that takes a [`Filter`].
//!
//! A world with areas has the same free space twice. The *painted* one is split by area, and serves the queries
//! that have costs. The *plain* one is not, so areas cost the other queries nothing and change none of their paths.

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::{CellSource, CellView, Place};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, Layout, Span, voxel_of};
use navbake_core::ground::Gait;
use navbake_core::kernels::Body;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkGrid, ChunkView, MeshView};
use navbake_core::tables::{Directory, Layer};
use navbake_formats::records::{Gate, Leap};
use navbake_formats::run;

use super::states::{ObstacleState, Obstacles};
use super::{Filter, OpenSpace, Patches, PlacedSolids, Solids};
use crate::map::{AgentId, Map, region_of};

/// A frozen state of one agent's free space. Taking one copies nothing.
#[derive(Clone)]
pub struct Snapshot {
    pub map: Map,
    pub agent: AgentId,
    pub patches: Arc<Patches>,
    pub painted: Option<Arc<Patches>>,
    pub states: Arc<Vec<ObstacleState>>,
    /// A walker's floors take their heights from these. A flyer has no use for them.
    pub placed: Option<Arc<PlacedSolids>>,
}

impl Snapshot {
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry {
            placed: self.placed.as_deref(),
            painted: self.painted.as_deref(),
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
    /// One of the next two.
    pub patches: &'a Patches,
    pub plain: &'a Patches,
    pub painted: Option<&'a Patches>,
    pub obstacles: Obstacles<'a>,
    /// What was added or carved in play.
    pub placed: Option<&'a PlacedSolids>,
}

impl<'a> Geometry<'a> {
    /// The agent must be one of the map's.
    #[inline]
    pub fn new(map: &'a Map, agent: AgentId, patches: &'a Patches, states: &'a [ObstacleState]) -> Self {
        let tables = map.tables();
        Self {
            map,
            agent,
            layout: map.layout(),
            directory: map.directory(),
            layer: Layer::new(&tables.agents[agent.index()]),
            patches,
            plain: patches,
            painted: None,
            placed: None,
            obstacles: Obstacles { records: &tables.scene.obstacles, states },
        }
    }

    #[inline]
    pub fn solids(&self) -> Solids<'a> {
        Solids { directory: self.directory, obstacles: self.obstacles, placed: self.placed, areas: None }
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
        let patches = self.painted.filter(|_| filter.prices.is_some()).unwrap_or(self.plain);
        OpenSpace { geometry: Self { patches, ..self }, filter }
    }

    /// Whether its pieces and polygons are split by area.
    #[inline]
    pub fn is_painted(&self) -> bool {
        !std::ptr::eq(self.patches, self.plain)
    }

    /// A walker's leaps that start in the chunk with this number. Their polygons are those of the plain mesh.
    #[inline]
    pub fn leaps(&self, chunk: u32) -> &'a [Leap] {
        if let Some(patched) = self.plain.leaps.get(&chunk) {
            return patched;
        }
        let baked = &self.map.tables().meshes[self.agent.index()];
        let range = baked.leap_starts.get(chunk as usize..).and_then(<[u32]>::first_chunk);
        range.map_or(&[], |&range| run(&baked.leaps, range))
    }

    pub fn has_leaps(&self) -> bool {
        !self.plain.leaps.is_empty() || !self.map.tables().meshes[self.agent.index()].leaps.is_empty()
    }

    /// The number of the chunk that a point is in.
    pub fn chunk_number(&self, point: DVec3) -> Option<u32> {
        ChunkGrid::of(self.layout).number(voxel_of(point).xz() >> CHUNK_SHIFT)
    }

    /// Chunk by chunk.
    #[allow(clippy::disallowed_methods, reason = "sorted")]
    pub fn all_leaps(&self) -> impl Iterator<Item = &'a Leap> {
        let baked = self.map.tables().meshes[self.agent.index()].leap_starts.len() as u32;
        let mut later = Vec::from_iter(self.plain.leaps.keys().copied().filter(|&chunk| chunk >= baked));
        later.sort_unstable();
        (0..baked).chain(later).flat_map(|chunk| self.leaps(chunk))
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
        self.cell_inline(block)
    }

    /// The cell that holds the block at these coordinates.
    pub fn cell_at(&self, block: IVec3) -> Option<CellView<'a>> {
        self.cell_at_inline(block)
    }

    /// For hot loops: the compiler leaves out the parts of the view that the caller does not read.
    #[inline(always)]
    pub fn cell_inline(&self, block: BlockId) -> Option<CellView<'a>> {
        self.find_cell(block, None)
    }

    #[inline(always)]
    pub fn cell_at_inline(&self, block: IVec3) -> Option<CellView<'a>> {
        self.find_cell(self.layout.block_id(block)?, Some(block))
    }

    /// The block's `coordinates` save the divisions that find them from an id.
    #[inline(always)]
    fn find_cell(&self, block: BlockId, coordinates: Option<IVec3>) -> Option<CellView<'a>> {
        let index = self.directory.cell_index(block)?;
        let baked = self.directory.cells.get(index)?;
        if !self.patches.is_empty()
            && let Some(patch) = self.patches.cell(block, baked.id)
        {
            return Some(patch.view());
        }
        let least = match coordinates {
            Some(own) if region_of(baked.id) == region_of(block) => Layout::block_beside(baked.id, own),
            _ => self.layout.block(baked.id),
        };
        Some(CellView {
            place: self.directory.place_from(baked, least),
            contents: self.layer.contents(index)?,
        })
    }

    /// A quicker [`Self::cell_at`] for walkers, whose merged cells are empty and come back as `None`.
    #[inline(always)]
    pub fn ground_at(&self, block: IVec3) -> Option<CellView<'a>> {
        let id = self.layout.block_id(block)?;
        let index = self.directory.cell_index(id)?;
        let baked = self.directory.cells.get(index)?;
        if let Some(patch) = self.patches.cell(id, baked.id) {
            return (!patch.place.merged).then(|| patch.view());
        }
        if baked.merged != 0 {
            return None;
        }
        let span = Span::of_block(block).intersection(self.layout.bounds);
        let place = Place { id, origin: block << BLOCK_SHIFT, span, merged: false };
        Some(CellView { place, contents: self.layer.contents(index)? })
    }

    /// The cells that overlap some voxels, once each.
    pub fn cells_in(&self, voxels: Span) -> impl Iterator<Item = CellView<'a>> {
        CellSource::cells_in(self, voxels)
    }

    /// Whether a block's cell differs from the baked one.
    pub fn is_patched(&self, block: IVec3) -> bool {
        let patch = |id| {
            let baked = self.directory.cells.get(self.directory.cell_index(id)?)?;
            self.patches.cell(id, baked.id)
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
    #[inline(always)]
    pub fn chunk(&self, chunk: IVec2) -> ChunkView<'a> {
        let Some(number) = self.grid.number(chunk) else { return ChunkView::default() };
        match self.patches.chunks.get(&number) {
            Some(patch) => patch.view(),
            None => self.baked.chunk(number),
        }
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

    #[inline]
    fn cell_at(&self, block: IVec3) -> Option<CellView<'a>> {
        Geometry::cell_at(self, block)
    }
}
