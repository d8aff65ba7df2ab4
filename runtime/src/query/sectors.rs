//! Sectors as they are in play.

use std::collections::VecDeque;

use glam::IVec3;
use navbake_core::cells::PieceId;
use navbake_core::grid::{BLOCK_SHIFT, Span, voxel_of};
use navbake_formats::records::{self, NONE};
use rustc_hash::FxHashMap;

use super::{PathRequest, Placer};
use crate::map::{AgentId, ObstacleId, Opening, SectorId};
use crate::space::{OpenSpace, Owner};
use crate::world::World;

/// A floor on the face between two voxels fills both.
const FLOOR_THICKNESS: i32 = 2;

/// One sector of a route.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SectorStep {
    /// The sector.
    pub sector: SectorId,
    /// The door or window that it is entered by, open or not.
    pub door: Option<ObstacleId>,
}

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
        if !self.solids().holes(voxel >> BLOCK_SHIFT)?.get(voxel) {
            return None;
        }
        // Where an agent fits in a hole, its pieces have already given the hole a sector.
        let of_piece =
            self.map().agents().find_map(|agent| Some(self.space(agent.id)?.box_at(voxel)?.0.piece.sector));
        of_piece.filter(|&sector| sector != NONE).or_else(|| self.map().nearest_sector(voxel))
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

    /// The fewest sectors that lead from the request's start to its goal, both included.
    ///
    /// `None` if there is no path. A sector that a wall cuts in two can come twice. This walks all that is
    /// fewer sectors away than the goal, in one call and with no budget: across an open world it costs far
    /// more than a path. An end inside a hole can count to either side of the hole.
    pub fn sector_route(&self, request: &PathRequest) -> Option<Vec<SectorStep>> {
        let ends = Placer::default().ends(self, request).ok().filter(|ends| ends.connected)?;
        let space = self.space(request.agent)?.filtered(request.doors.filter());
        let goal = ends.goal.ok()?.piece;
        let visits = fewest_crossings(&space, ends.start.piece, ends.start.sector, goal);
        let mut route = Vec::new();
        for visit in std::iter::successors(Some(visits.get(&goal)?), |visit| visits.get(&visit.from?)) {
            let before = visit.from.and_then(|from| visits.get(&from)).map_or(NONE, |from| from.sector);
            if visit.sector != before {
                let opening = self.map().opening_at([before, visit.sector], visit.contact);
                let door = opening.and_then(|opening| self.map().obstacle_id(opening.door));
                route.push(SectorStep { sector: SectorId(visit.sector), door });
            }
        }
        route.reverse();
        Some(route)
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// The changes of sector on the way here.
    crossings: u32,
    /// The last sector on the way here; a pocket that a hole has opened has none of its own.
    sector: u32,
    from: Option<PieceId>,
    contact: Span,
}

/// Breadth-first over pieces, where only a change of sector counts. Moves that cost nothing go to the
/// front of the queue (0-1 BFS).
fn fewest_crossings(
    space: &OpenSpace,
    start: PieceId,
    sector: u32,
    goal: PieceId,
) -> FxHashMap<PieceId, Visit> {
    let mut visits = FxHashMap::default();
    visits.insert(start, Visit { crossings: 0, sector, from: None, contact: Span::EMPTY });
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((id, crossings)) = queue.pop_front().filter(|&(id, _)| id != goal) {
        let here = visits[&id];
        if here.crossings < crossings {
            // A better way has been here since this one was queued.
            continue;
        }
        let Some(piece) = space.open_piece(id) else { continue };
        for (contact, next) in space.neighbours(&piece) {
            let sector = if next.piece.sector == NONE { here.sector } else { next.piece.sector };
            let crossings = crossings + u32::from(sector != here.sector);
            if visits.get(&next.id).is_none_or(|known| crossings < known.crossings) {
                visits.insert(
                    next.id,
                    Visit { crossings, sector, from: Some(id), contact: piece.cell.span_of(contact) },
                );
                if sector == here.sector {
                    queue.push_front((next.id, crossings));
                } else {
                    queue.push_back((next.id, crossings));
                }
            }
        }
    }
    visits
}
