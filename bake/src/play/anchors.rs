//! Puts an agent at a point of the level, and tells which region that is.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use navbake_runtime::{Agent, ComponentId, ObstacleKind, SectorId, World};

use super::floors::Floor;

/// A flyer's main point is this many metres over the floor, if there is room.
const HOVER: f64 = 1.2;
/// A start or a marker is moved by at most this many metres, plus the agent's width and a few voxels.
const SNAP: f32 = 1.0;
/// Of more markers or doors than this, an even sample is taken.
const MOST_SIGNS: usize = 32;

/// A point at which the agent fits.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub point: [f32; 3],
    /// What it reaches if it opens the doors.
    pub region: ComponentId,
    pub sector: SectorId,
}

pub struct Visitor<'a> {
    pub world: &'a World,
    pub agent: Agent<'a>,
}

impl Visitor<'_> {
    /// `None` where the agent does not fit, and in a pocket.
    pub fn at(&self, point: [f32; 3]) -> Option<Anchor> {
        let part = self.world.free_space_in(self.agent.id, [point; 2]).next()?;
        part.sector.map(|sector| Anchor { point, region: part.component_through_doors, sector })
    }

    /// Standing on a floor, or hovering over it.
    pub fn on(&self, floor: &Floor) -> Option<Anchor> {
        let least = f64::from(self.agent.radius + 2.0 * self.world.map().voxel_size());
        let lift = if self.agent.walker.is_some() { 0.0 } else { HOVER.max(least).min(floor.headroom / 2.0) };
        self.at((floor.point + DVec3::Y * lift).as_vec3().into())
    }

    /// At or near a point, and through no wall. A walker first falls to the floor.
    pub fn near(&self, [x, y, z]: [f32; 3]) -> Option<Anchor> {
        let (world, id) = (self.world, self.agent.id);
        let within = SNAP + 2.0 * self.agent.radius + 4.0 * world.map().voxel_size();
        let mut tries = world.floor(id, [x, y, z]).into_iter().chain([y]);
        tries.find_map(|y| self.at(world.nearest_free(id, [x, y, z], within)?))
    }

    /// The region of each marker and door that the agent fits near. Their makers meant them to be visited.
    pub fn signs(&self) -> Vec<Anchor> {
        let map = self.world.map();
        let markers = map.markers().step_by(map.markers().len().div_ceil(MOST_SIGNS).max(1));
        let doors: Vec<_> = map.obstacles().filter(|leaf| leaf.kind == ObstacleKind::Door).collect();
        let doors = doors.iter().step_by(doors.len().div_ceil(MOST_SIGNS).max(1));
        let middles = doors.map(|door| Vec3::from(door.bounds[0]).midpoint(door.bounds[1].into()).into());
        markers.map(|marker| marker.position).chain(middles).filter_map(|point| self.near(point)).collect()
    }
}

/// The index of the first of the anchors in the region that has the most of them.
pub fn commonest(anchors: &[Anchor]) -> Option<usize> {
    let mut counts = BTreeMap::<_, usize>::new();
    for anchor in anchors {
        *counts.entry(anchor.region).or_default() += 1;
    }
    let most = counts.values().max()?;
    anchors.iter().position(|anchor| counts[&anchor.region] == *most)
}
