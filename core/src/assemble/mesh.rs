//! Builds a walker's whole mesh from its layer.

use glam::Vec3Swizzles;
use navbake_formats::MeshTables;

use super::Workers;
use crate::grid::Span;
use crate::ground::Gait;
use crate::mesh::{
    CHUNK_SHIFT, ChunkGrid, ChunkView, MeshView, OwnedChunk, build_chunk, mesh_tables, with_portals,
};
use crate::tables::BakedLayer;

/// An earlier mesh of the same level, and the indices of the cells that may differ from those it was made of.
pub struct OldMesh<'a> {
    pub mesh: MeshView<'a>,
    pub changed_cells: &'a [usize],
}

pub fn build_mesh<W: Workers>(
    workers: &W,
    cells: &BakedLayer,
    gait: &Gait,
    old: Option<OldMesh>,
) -> Result<MeshTables, W::Stop> {
    let BakedLayer { directory, layer } = cells;
    let grid = ChunkGrid::of(directory.layout);
    let chunks_of = |indices: &mut dyn Iterator<Item = usize>| {
        let spans =
            indices.filter_map(|index| directory.place(index)).map(|place| place.span.coarse(CHUNK_SHIFT));
        let chunks = spans.flat_map(|span| Span::new(span.min.with_y(0), span.max.with_y(1)).points());
        let mut chunks: Vec<_> =
            chunks.filter_map(|chunk| Some((grid.number(chunk.xz())?, chunk.xz()))).collect();
        chunks.sort_unstable_by_key(|&(number, _)| number);
        chunks.dedup();
        chunks
    };
    let has_ground = |&index: &usize| layer.contents(index).is_some_and(|cell| !cell.groups.is_empty());
    let chunks = chunks_of(&mut (0..directory.cells.len()).filter(has_ground));
    let old = old.map(|old| (old.mesh, chunks_of(&mut old.changed_cells.iter().copied())));
    let kept = |number: u32| {
        let (mesh, changed) = old.as_ref()?;
        changed.binary_search_by_key(&number, |&(number, _)| number).is_err().then(|| mesh.chunk(number))
    };

    let built = workers.run(chunks.len(), |(): &mut (), index| {
        let (number, chunk) = chunks[index];
        kept(number).is_none().then(|| build_chunk(cells, gait, chunk))
    })?;
    let view = |index: usize| built[index].as_ref().map(OwnedChunk::view).or_else(|| kept(chunks[index].0));
    let view_at = |chunk| -> Option<ChunkView> {
        view(chunks.binary_search_by_key(&grid.number(chunk)?, |&(number, _)| number).ok()?)
    };
    let joined = workers.run(chunks.len(), |(): &mut (), index| {
        let beside = |offset| view_at(chunks[index].1 + offset).unwrap_or_default();
        with_portals(view(index).unwrap_or_default(), gait, beside)
    })?;
    Ok(mesh_tables(chunks.iter().zip(&joined).map(|(&(number, _), chunk)| (number, chunk.view()))))
}
