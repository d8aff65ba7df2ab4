//! Rebuilds the chunks of a walker's mesh whose cells have changed.

use std::sync::Arc;

use glam::{IVec2, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::mesh::{CHUNK_SHIFT, build_chunk, with_portals};

use crate::map::{AgentId, Map};
use crate::space::{Geometry, Patches};

/// `patches` has the new cells, which cover `replaced`. This does nothing for a flyer.
pub fn remesh(map: &Map, agent: AgentId, patches: &mut Patches, replaced: &[Span]) {
    let geometry = Geometry::new(map, agent, patches, &[]);
    let Some(gait) = geometry.gait() else { return };
    let mesh = geometry.mesh();
    let chunks =
        in_order(replaced.iter().flat_map(|span| span.coarse(CHUNK_SHIFT).points()).map(|chunk| chunk.xz()));
    let built: Vec<_> = chunks.iter().map(|&chunk| build_chunk(&geometry, gait, chunk)).collect();
    let view = |chunk: IVec2| match chunks.binary_search_by_key(&chunk.to_array(), IVec2::to_array) {
        Ok(index) => built[index].view(),
        Err(_) => mesh.chunk(chunk),
    };

    // A portal names a polygon of the next chunk, so the chunks around need theirs found again too.
    let offsets = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let mut changes = Vec::new();
    for chunk in in_order(chunks.iter().flat_map(|&chunk| offsets.map(|offset| chunk + offset))) {
        let Some(number) = mesh.grid.number(chunk) else { continue };
        let joined = with_portals(view(chunk), gait, |offset| view(chunk + offset));
        // A chunk that is as baked again needs no patch.
        changes.push((number, (joined.view() != mesh.baked.chunk(number)).then_some(joined)));
    }
    for (number, patch) in changes {
        match patch {
            Some(patch) => patches.chunks.insert(number, Arc::new(patch)),
            None => patches.chunks.remove(&number),
        };
    }
}

fn in_order(chunks: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
    let mut chunks: Vec<_> = chunks.collect();
    chunks.sort_unstable_by_key(IVec2::to_array);
    chunks.dedup();
    chunks
}
