//! The sectors on the way from one place to another.

use std::collections::VecDeque;

use navbake_core::cells::PieceId;
use navbake_formats::records::NONE;

use super::{PathRequest, Placer, Spot};
use crate::map::{ObstacleId, SectorId};
use crate::space::{Clusters, OpenSpace, Traversals};
use crate::world::World;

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
    /// The fewest sectors that lead from the request's start to its goal, both included.
    ///
    /// `None` if there is no path without traversals. A sector that a wall cuts in two can come twice. This looks at
    /// every sector that is nearer than the goal, in one call and with no budget. Across an open world, the first
    /// call on a map costs far more than a path.
    pub fn sector_route(&self, request: &PathRequest) -> Option<Vec<SectorStep>> {
        let request = &request.clone().may_use(Traversals::none());
        let ends = Placer::default().ends(self, request).ok().filter(|ends| ends.connected)?;
        let space = &self.space(request.agent)?.filtered(request.filter());
        let mut clusters = Clusters::default();
        let (visits, last) = fewest_crossings(space, &mut clusters, &ends.start, &ends.goal.ok()?)?;
        let mut route = Vec::new();
        for visit in std::iter::successors(Some(&last), |visit| visits.get(visit.from as usize)) {
            let before = visits.get(visit.from as usize);
            if visit.sector != before.map_or(NONE, |before| before.sector) {
                let door = before.and_then(|before| {
                    door_between(
                        space,
                        [before.sector, visit.sector],
                        clusters.contact(before.cluster, visit.link),
                    )
                });
                route.push(SectorStep { sector: SectorId(visit.sector), door });
            }
        }
        route.reverse();
        Some(route)
    }
}

/// One way into a cluster.
#[derive(Clone, Copy)]
struct Visit {
    cluster: u32,
    /// The changes of sector on the way here.
    crossings: u32,
    /// The last sector on the way here; a pocket that a hole has opened has none of its own.
    sector: u32,
    /// The index of the visit before, and the link by which it came from there. `NONE` at the start.
    from: u32,
    link: u32,
}

/// Breadth-first over clusters, where only a change of sector counts. Moves that cost nothing go to the
/// front of the queue (0-1 BFS). Returns all visits, and that of the goal. Each cluster is marked with the
/// index of its best visit.
fn fewest_crossings(
    space: &OpenSpace,
    clusters: &mut Clusters,
    start: &Spot,
    goal: &Spot,
) -> Option<(Vec<Visit>, Visit)> {
    let (first, last) = (clusters.of(space, start.piece)?, clusters.of(space, goal.piece)?);
    let mut visits =
        vec![Visit { cluster: first, crossings: 0, sector: start.sector, from: NONE, link: NONE }];
    clusters.marks[first as usize] = 0;
    let mut queue = VecDeque::from([0]);
    while let Some(from) = queue.pop_front() {
        let here = visits[from as usize];
        if here.cluster == last {
            return Some((visits, here));
        }
        if clusters.marks[here.cluster as usize] != from {
            // A better way has been here since this one was queued.
            continue;
        }
        clusters.for_each_neighbour(
            space,
            here.cluster,
            #[inline(always)]
            |next| {
                let known = visits.get(*next.mark as usize).map_or(u32::MAX, |known| known.crossings);
                if known <= here.crossings {
                    return;
                }
                let sector = if next.sector() == NONE { here.sector } else { next.sector() };
                let crossings = here.crossings + u32::from(sector != here.sector);
                if known <= crossings || !next.is_open(space) {
                    return;
                }
                *next.mark = visits.len() as u32;
                visits.push(Visit { cluster: next.number, crossings, sector, from, link: next.link });
                if sector == here.sector { queue.push_front(*next.mark) } else { queue.push_back(*next.mark) }
            },
        );
    }
    None
}

/// The door of the opening at which two pieces touch.
fn door_between(space: &OpenSpace, sectors: [u32; 2], [near, far]: [PieceId; 2]) -> Option<ObstacleId> {
    let near = space.open_piece(near)?;
    let contact = near.contacts().iter().find(|contact| PieceId::behind(contact) == far)?;
    space.map.obstacle_id(space.map.opening_at(sectors, near.cell.span_of(contact))?.door)
}
