//! Random reachable points, for patrols.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec3;
use navbake_core::grid::Span;
use navbake_formats::records::sector_flags::OUTDOORS;

use super::snap::Spot;
use super::{PathRequest, Placer, spot_at};
use crate::map::{AgentId, SectorId};
use crate::random::Random;
use crate::space::{Doors, OpenSpace, Owner, Stretch};
use crate::world::World;

/// Where a random point may lie.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// Within this many metres of the start, as the crow flies.
    Within(f32),
    /// In this sector.
    Sector(SectorId),
}

/// Points tried before the box that they come from is halved.
const TRIES: usize = 96;
/// It is halved until it is this many voxels wide.
const SMALLEST_BOX: f64 = 0.25;

/// A walker's space is too thin to hit by chance, so its point falls up to `depth` voxels to a floor.
fn spot_for(space: &OpenSpace, mut point: DVec3, depth: i32) -> Option<Spot> {
    if let Some(gait) = space.gait() {
        if !space.layout.holds(point) {
            return None;
        }
        (_, point.y) = space.stand_under(gait, point, depth.into(), gait.step.into())?;
    }
    spot_at(space, space.layout.to_metres(point))
}

/// Rejection sampling in `span`. Each time that many tries fail, the box shrinks by half towards `focus`.
fn sample(
    space: &OpenSpace,
    span: Span,
    focus: DVec3,
    seed: u64,
    is_wanted: impl Fn(&Spot) -> bool,
) -> Option<Spot> {
    let mut random = Random::new(seed);
    let (mut min, mut max) = (span.min.as_dvec3(), span.max.as_dvec3());
    while (max - min).max_element() > SMALLEST_BOX {
        for _ in 0..TRIES {
            let point =
                min + (max - min) * DVec3::new(random.fraction(), random.fraction(), random.fraction());
            if let Some(spot) = spot_for(space, point, (max.y - min.y) as i32).filter(&is_wanted) {
                return Some(spot);
            }
        }
        (min, max) = (min.midpoint(focus), max.midpoint(focus));
    }
    None
}

impl World {
    /// A point in `area` that the agent can reach from `from` without opening a door.
    ///
    /// The same seed gives the same point. Points are uniform over the reachable part of the area unless
    /// that is under a few percent of it; then they gather near `from`, or near the sector's middle.
    /// The void under a level is left out, unless `from` is there. `None` if `from` is blocked, or if no
    /// try finds a point.
    pub fn random_point(&self, agent: AgentId, from: [f32; 3], area: Area, seed: u64) -> Option<[f32; 3]> {
        self.random_point_through(agent, &Doors::none(), from, area, seed)
    }

    /// Like [`Self::random_point`], for an agent that may open these doors.
    pub fn random_point_through(
        &self,
        agent: AgentId,
        doors: &Doors,
        from: [f32; 3],
        area: Area,
        seed: u64,
    ) -> Option<[f32; 3]> {
        self.random_point_for(&PathRequest::new(agent, from, from).doors(doors.clone()), area, seed)
    }

    /// Like [`Self::random_point`], from the start of a request and by its rules: its doors, its forbidden areas
    /// and its traversals. Its goal is not read.
    pub fn random_point_for(&self, request: &PathRequest, area: Area, seed: u64) -> Option<[f32; 3]> {
        let (open, from) = (&self.geometry(request.agent)?.filtered(request.filter()), request.from);
        let (space, mut placer) = (&open.filtered(open.filter.opening_nothing()), Placer::default());
        let start = placer.ends(self, &PathRequest { to: from, goals: None, ..request.clone() }).ok()?.start;
        placer.spread(self, open, &start);
        let may_be_under = self.is_under_level(&start, space.gait().is_some());
        let centre = space.layout.to_voxels(from);
        let (span, focus, radius) = match area {
            Area::Within(metres) => {
                let radius = Some(space.layout.length_in_voxels(metres)).filter(|&radius| radius >= 0.0)?;
                (
                    Span::around(centre - radius, centre + radius).intersection(space.layout.bounds),
                    start.point,
                    radius,
                )
            }
            Area::Sector(id) => {
                let sector = self.map().sector_record(id.0)?;
                let inside = glam::IVec3::from(sector.inside).as_dvec3();
                (
                    Span::from_corners(sector.corners),
                    if start.sector == id.0 { start.point } else { inside },
                    f64::INFINITY,
                )
            }
        };
        let is_wanted = |spot: &Spot| {
            let in_sector = !matches!(area, Area::Sector(id) if id.0 != spot.sector);
            in_sector
                && spot.point.distance(centre) <= radius
                && placer.connectivity.reaches_spot(space, spot)
                && (may_be_under || !self.is_under_level(spot, space.gait().is_some()))
        };
        let found = sample(space, span, focus, seed, is_wanted);
        found.or(Some(start).filter(is_wanted)).map(|spot| spot.position)
    }

    /// Outdoors, with static geometry above and none below.
    fn is_under_level(&self, spot: &Spot, is_on_foot: bool) -> bool {
        let bounds = self.map().layout().bounds;
        // A walker's feet are in the voxels of its floor, which is not above it.
        let start = if is_on_foot { spot.point + 2.0 * DVec3::Y } else { spot.point };
        let meets_level = |y: i32| {
            let end = spot.point.with_y(y.into());
            let hit = |stretch: Stretch| {
                if stretch.owner == Some(Owner::Static) { Break(()) } else { Continue(()) }
            };
            self.solids().trace(start, end, hit).is_some()
        };
        self.map().sector_has(spot.sector, OUTDOORS)
            && !meets_level(bounds.min.y - 1)
            && meets_level(bounds.max.y)
    }
}
