//! Rebuilds the chunks of a walker's mesh whose cells have changed.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use navbake_core::grid::{REGION_SHIFT, Span};
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT, OwnedChunk, build_chunk, with_portals};

use super::World;
use super::budget::{self, Budget};
use super::donor::Loan;
use super::free_space::Variant;
use crate::map::{AgentId, Map};
use crate::space::{Geometry, Patches};

impl World {
    /// Takes chunks off the end of a sorted list while the budget lasts. Their cells must be up to date.
    pub(super) fn remesh(
        &mut self,
        agent: AgentId,
        variant: Variant,
        chunks: &mut Vec<IVec2>,
        loan: Option<Loan>,
        budget: &mut Budget,
    ) {
        let mut left = chunks.len();
        while left > 0 && !budget.is_spent() {
            left -= 1;
            budget.pay(if loan.is_some_and(|loan| loan.has_chunk(chunks[left])) {
                budget::COPY
            } else {
                budget::CHUNK
            });
        }
        if left < chunks.len() {
            let patches = Arc::make_mut(&mut self.agents[agent.index()].get_mut(variant).patches);
            remesh(&self.map, agent, patches, &chunks.split_off(left), loan);
        }
    }
}

fn remesh(map: &Map, agent: AgentId, patches: &mut Patches, chunks: &[IVec2], loan: Option<Loan>) {
    let geometry = Geometry::new(map, agent, patches, &[]);
    let Some(gait) = geometry.gait() else { return };
    let mesh = geometry.mesh();
    let lent = |chunk: IVec2| {
        loan.filter(|loan| loan.has_chunk(chunk)).map(|loan| loan.geometry.mesh().chunk(chunk))
    };
    let build = |&chunk: &IVec2| {
        (lent(chunk).is_none() && has_patches(&geometry, chunk)).then(|| build_chunk(&geometry, gait, chunk))
    };
    let built: Vec<_> = chunks.iter().map(build).collect();
    let baked =
        |chunk: IVec2| mesh.grid.number(chunk).map(|number| mesh.baked.chunk(number)).unwrap_or_default();
    let view = |chunk: IVec2| match chunks.binary_search_by_key(&chunk.to_array(), IVec2::to_array) {
        Ok(index) => built[index]
            .as_ref()
            .map(OwnedChunk::view)
            .or_else(|| lent(chunk))
            .unwrap_or_else(|| baked(chunk)),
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

/// Whether any cell of a chunk differs from the baked one.
fn has_patches(geometry: &Geometry, chunk: IVec2) -> bool {
    let (origin, bounds) = (IVec3::new(chunk.x, 0, chunk.y) << CHUNK_SHIFT, geometry.layout.bounds);
    let column = Span::new(origin.with_y(bounds.min.y), (origin + CHUNK).with_y(bounds.max.y)).blocks();
    // Most regions have no patch at all.
    column.coarse(REGION_SHIFT).points().any(|region| {
        let blocks = Span::unit(region).scaled(REGION_SHIFT).intersection(column);
        geometry.layout.block_id(blocks.min).is_some_and(|id| geometry.patches.page(id).is_some())
            && blocks.points().any(|block| geometry.is_patched(block))
    })
}

pub fn in_order(chunks: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
    let mut chunks: Vec<_> = chunks.collect();
    chunks.sort_unstable_by_key(IVec2::to_array);
    chunks.dedup();
    chunks
}
