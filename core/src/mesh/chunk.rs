//! Chunks as they are stored.

use glam::{IVec2, Vec3Swizzles};
use navbake_formats::records::{Border, ChunkStart, Gate, NONE, Polygon, Portal, portal_flags};
use navbake_formats::{MeshTables, append, run};

use crate::grid::{Layout, Span};

pub const CHUNK_SHIFT: i32 = 7;
/// The width of a chunk, in columns.
pub const CHUNK: i32 = 1 << CHUNK_SHIFT;
/// Points are stored relative to their chunk, in this many units to a voxel.
pub const UNITS: i32 = 256;

/// The chunks that a map's bounds overlap. They are numbered row by row.
#[derive(Debug, Clone, Copy)]
pub struct ChunkGrid {
    first: IVec2,
    size: IVec2,
}

impl ChunkGrid {
    #[inline]
    pub fn of(layout: &Layout) -> Self {
        let Span { min, max } = layout.bounds.coarse(CHUNK_SHIFT);
        Self { first: min.xz(), size: (max - min).xz() }
    }

    #[inline]
    pub fn number(&self, chunk: IVec2) -> Option<u32> {
        let at = chunk - self.first;
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size)).all().then(|| (at.x + self.size.x * at.y) as u32)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ChunkView<'a> {
    /// Sorted by storey.
    pub polygons: &'a [Polygon],
    pub corners: &'a [[u16; 2]],
    pub portals: &'a [Portal],
    pub gates: &'a [Gate],
    /// Sorted by way, line and run.
    pub borders: &'a [Border],
}

impl ChunkView<'_> {
    /// Where a portal over a seam arrives: the left end and the right one. `None` for any other.
    #[inline(always)]
    pub fn far_side(&self, portal: &Portal) -> Option<[[u16; 2]; 2]> {
        if portal.flags & portal_flags::SEAM == 0 {
            return None;
        }
        self.corners.get((portal.flags >> portal_flags::FAR_SIDE_SHIFT) as usize..)?.first_chunk().copied()
    }
}

/// A chunk that owns its memory.
#[derive(Debug, Clone, Default)]
pub struct OwnedChunk {
    pub polygons: Vec<Polygon>,
    pub corners: Vec<[u16; 2]>,
    pub portals: Vec<Portal>,
    pub gates: Vec<Gate>,
    pub borders: Vec<Border>,
}

impl OwnedChunk {
    #[inline]
    pub fn view(&self) -> ChunkView<'_> {
        let Self { polygons, corners, portals, gates, borders } = self;
        ChunkView { polygons, corners, portals, gates, borders }
    }
}

/// A view of one walker's baked mesh.
#[derive(Clone, Copy)]
pub struct MeshView<'a> {
    chunks: &'a [u32],
    starts: &'a [ChunkStart],
    all: ChunkView<'a>,
}

impl<'a> MeshView<'a> {
    #[inline]
    pub fn new(tables: &'a MeshTables) -> Self {
        let MeshTables { chunks, starts, polygons, corners, portals, gates, borders, .. } = tables;
        Self { chunks, starts, all: ChunkView { polygons, corners, portals, gates, borders } }
    }

    /// The chunk with this number. It is empty where there is no ground.
    #[inline(always)]
    pub fn chunk(&self, number: u32) -> ChunkView<'a> {
        let index = self.chunks.get(number as usize).copied().unwrap_or(NONE);
        let Some([start, end]) = self.starts.get(index as usize..).and_then(<[_]>::first_chunk) else {
            return ChunkView::default();
        };
        ChunkView {
            polygons: run(self.all.polygons, [start.polygon, end.polygon]),
            corners: run(self.all.corners, [start.corner, end.corner]),
            portals: run(self.all.portals, [start.portal, end.portal]),
            gates: run(self.all.gates, [start.gate, end.gate]),
            borders: run(self.all.borders, [start.border, end.border]),
        }
    }
}

/// Lays out chunks, which come in the order of their numbers.
pub fn mesh_tables<'a>(chunks: impl Iterator<Item = (u32, ChunkView<'a>)>) -> MeshTables {
    let (mut indices, mut starts, mut all) = (Vec::new(), vec![ChunkStart::default()], OwnedChunk::default());
    for (number, chunk) in chunks {
        indices.resize(number as usize, NONE);
        indices.push(starts.len() as u32 - 1);
        starts.push(ChunkStart {
            polygon: append(&mut all.polygons, chunk.polygons)[1],
            corner: append(&mut all.corners, chunk.corners)[1],
            portal: append(&mut all.portals, chunk.portals)[1],
            gate: append(&mut all.gates, chunk.gates)[1],
            border: append(&mut all.borders, chunk.borders)[1],
        });
    }
    MeshTables {
        chunks: indices.into(),
        starts: starts.into(),
        polygons: all.polygons.into(),
        corners: all.corners.into(),
        portals: all.portals.into(),
        gates: all.gates.into(),
        borders: all.borders.into(),
        ..MeshTables::default()
    }
}
