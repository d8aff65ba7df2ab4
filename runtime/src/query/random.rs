//! Random reachable points, for patrols.

use glam::DVec3;

use super::snap::{Snap, Snapper, Spot};
use crate::grid::layout::voxel_of;
use crate::grid::span::Span;
use crate::random::Random;
use crate::walk::Ground;
use crate::world::space::Space;
use crate::{AgentId, SectorId, World};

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

/// A walker's space is too thin to hit by chance, so its point falls up to `depth` voxels to a floor.
fn spot_for(space: &Space, mut point: DVec3, depth: i32) -> Option<Spot> {
    if let Some(mut ground) = Ground::of(space) {
        let band = ground.band_under(voxel_of(Some(point).filter(|&at| space.layout.holds(at))?), depth)?;
        point.y = ground.height_of(band.floor);
    }
    space.spot(space.layout.to_metres(point))
}

impl World {
    /// A point in `area` that the agent can reach from `from` without opening a door.
    ///
    /// The same seed gives the same point. Points are uniform over the reachable part of the area unless
    /// that is under a few percent of it; then they gather near `from`, or near the sector's middle.
    /// `None` if `from` is blocked, or if no try finds a point.
    pub fn random_point(&self, agent: AgentId, from: [f32; 3], area: Area, seed: u64) -> Option<[f32; 3]> {
        let (space, solids) = (&self.space(agent)?, &self.solids());
        let start = Snapper::default().nearest(Snap {
            space,
            solids,
            position: from,
            within: space.default_snap(),
        })?;
        let component =
            |spot: &Spot| space.open_piece(spot.piece).map(|piece| self.components(agent, false).of(&piece));
        let centre = space.layout.to_voxels(from);
        let (span, middle, radius) = match area {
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
            in_sector && spot.point.distance(centre) <= radius && component(spot) == component(&start)
        };
        let (mut random, mut min, mut max) = (Random::new(seed), span.min.as_dvec3(), span.max.as_dvec3());
        while (max - min).max_element() > 0.25 {
            let mut point = || min + (max - min) * DVec3::from([(); 3].map(|()| random.fraction()));
            let depth = (max.y - min.y) as i32;
            if let Some(spot) = (0..TRIES).filter_map(|_| spot_for(space, point(), depth)).find(is_wanted) {
                return Some(spot.position);
            }
            (min, max) = (min.midpoint(middle), max.midpoint(middle));
        }
        Some(start).filter(is_wanted).map(|spot| spot.position)
    }
}
