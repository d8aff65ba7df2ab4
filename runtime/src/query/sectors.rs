//! Sectors as they are in play.

use glam::IVec3;
use navbake_core::grid::{BLOCK_SHIFT, Span, voxel_of};
use navbake_formats::records::{self, NONE};

use crate::map::{AgentId, Opening, SectorId};
use crate::space::Owner;
use crate::world::World;

/// A floor on the face between two voxels fills both.
const FLOOR_THICKNESS: i32 = 2;

impl World {
    /// The sector at a point. A point lying on the floor is in the sector above.
    ///
    /// `None` out of bounds, inside a solid, or in a pocket. A hole belongs to the nearest sector.
    pub fn sector_at(&self, point: [f32; 3]) -> Option<SectorId> {
        let (map, solids) = (self.map(), self.solids());
        let point = map.layout().to_voxels(point);
        if !map.layout().holds(point) {
            return None;
        }
        let lowest = voxel_of(map.layout().bounds.nearest(point, 1e-6));
        let mut upwards = (0..=FLOOR_THICKNESS).map(|up| lowest + IVec3::Y * up);
        let voxel = upwards.find(|&voxel| solids.owner(voxel) != Some(Owner::Static))?;
        if solids.owner(voxel).is_some() {
            return None;
        }
        map.baked_sector(voxel).or_else(|| self.sector_of_hole(voxel)).map(SectorId)
    }

    /// `None` unless a hole covers the voxel.
    pub(crate) fn sector_of_hole(&self, voxel: IVec3) -> Option<u32> {
        let carved = self.solids().carved(voxel >> BLOCK_SHIFT)?;
        Some(carved.piece(carved.box_at(voxel)?.piece)?.sector).filter(|&sector| sector != NONE)
    }

    /// The openings through which the agent can leave a sector now, holes included.
    pub fn neighbours(&self, agent: AgentId, sector: SectorId) -> Vec<Opening> {
        let Some(space) = self.space(agent) else { return Vec::new() };
        let mut holes: Vec<records::Opening> = Vec::new();
        let through_pockets = space.through_pockets(sector.0);
        for mut hole in space.breaches(sector.0).filter(|hole| space.passes(hole)).chain(through_pockets) {
            // A hole across several blocks is one opening.
            let span = |opening: &records::Opening| Span::from_corners(opening.corners);
            while let Some(index) = holes.iter().position(|other| {
                other.sectors == hole.sectors && span(other).grown(2).overlaps(span(&hole).grown(1))
            }) {
                hole.corners = span(&hole).union(span(&holes.swap_remove(index))).corners();
            }
            holes.push(hole);
        }
        let baked = self.map().opening_records(sector.0).filter(|opening| space.passes(opening));
        baked.chain(&holes).map(|opening| self.map().describe_opening(opening)).collect()
    }
}
