//! Sorts leaps into the lists of the chunks that they start in.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::assemble::Workers;
use navbake_core::grid::{Layout, Span, voxel_of};
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT};
use navbake_formats::MeshTables;
use navbake_formats::records::Leap;

use super::finder::{Finder, Kind, TILE_SHIFT, tiles_around};
use super::ledges::chunks_of;
use super::limits::Limits;
use crate::map::{AgentId, Map};
use crate::space::{Geometry, Patches};

/// The tile that a leap was found in.
pub fn tile_of(layout: &Layout, leap: &Leap) -> IVec2 {
    let ledge = leap.ends[usize::from(leap.kind == Kind::Climb as u32)];
    voxel_of(layout.to_voxels(ledge)).xz() >> TILE_SHIFT
}

/// Each with the number of its chunk, in an order that does not depend on the one they came in.
pub fn sort_by_chunk(geometry: &Geometry, leaps: impl IntoIterator<Item = Leap>) -> Vec<(u32, Leap)> {
    let numbered = |leap: Leap| Some((geometry.chunk_number(geometry.layout.to_voxels(leap.ends[0]))?, leap));
    let mut leaps: Vec<_> = leaps.into_iter().filter_map(numbered).collect();
    leaps.sort_unstable_by_key(|(chunk, leap)| {
        (*chunk, leap.polygon, leap.kind, leap.ends.map(|end| end.map(f32::to_bits)))
    });
    leaps
}

/// The mesh of the agent with this index, with its leaps filled in.
pub fn leap_tables<W: Workers>(workers: &W, map: &Map, agent: usize) -> Result<MeshTables, W::Stop> {
    let (mut tables, agent) = (map.tables().meshes[agent].clone(), AgentId(agent as u8));
    let Some(limits) = Limits::of(map, agent) else { return Ok(tables) };
    let (patches, bounds) = (Patches::default(), map.layout().bounds);
    let geometry = Geometry::new(map, agent, &patches, &[]);
    let mesh = geometry.mesh();
    let chunks: Vec<_> = chunks_of(bounds).filter(|&chunk| !mesh.chunk(chunk).polygons.is_empty()).collect();
    let found = workers.run(chunks.len(), |(): &mut (), index| {
        let (mut finder, mut leaps) = (Finder::new(geometry, &limits), Vec::new());
        let origin = IVec3::new(chunks[index].x, 0, chunks[index].y) << CHUNK_SHIFT;
        for tile in tiles_around(Span::new(origin, origin + CHUNK), 0, bounds) {
            finder.find(tile, &mut leaps);
        }
        leaps
    })?;

    let leaps = sort_by_chunk(&geometry, found.into_iter().flatten());
    if let Some(&(last, _)) = leaps.last() {
        let start = |chunk: u32| leaps.partition_point(|&(own, _)| own < chunk) as u32;
        tables.leap_starts = (0..=last + 1).map(start).collect();
        tables.leaps = leaps.iter().map(|&(_, leap)| leap).collect();
    }
    Ok(tables)
}
