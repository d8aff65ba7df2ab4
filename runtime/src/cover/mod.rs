//! Cover: places nearby that a threat cannot see.
//!
//! A field spreads outward from the agent. The points of a lattice in it are tried nearest first, and each that is
//! hidden and not beside an earlier one is kept. The field's limit doubles until there are enough, so near cover
//! costs little however far the agent would go.

mod exposure;
mod request;

use std::fmt;

use glam::Vec3;
pub use request::{CoverError, CoverPoint, CoverRequest};

use self::exposure::{Depths, Watch};
use crate::field::{Field, FieldError, FieldRequest, Metric};
use crate::world::World;

/// The lattice is as fine as the agent's radius, but no finer than this many voxels. A 2D grid's is its cells.
const LEAST_PITCH: f64 = 2.0;
/// The first limit is at least this many pitches, and at most this many doublings from the last.
const FIRST_PITCHES: f64 = 8.0;
const MOST_DOUBLINGS: u32 = 8;

/// The memory for [`World::cover`]. Keep it and reuse it, one for each agent and set of rules.
#[derive(Default)]
pub struct Cover {
    field: Field,
    depths: Depths,
    candidates: Vec<CoverPoint>,
    points: Vec<CoverPoint>,
}

impl Cover {
    /// It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }
}

impl World {
    /// Points that the agent can get to and at which the threat sees no part of it, nearest by path first.
    ///
    /// Whatever stops a [ray](Self::ray_cast) hides, with the doors as they stand. If the agent is hidden already,
    /// its own place comes first.
    ///
    /// ```
    /// use navbake_runtime::{AgentId, Cover, CoverRequest, Map, World};
    ///
    /// let world = World::new(&Map::from_grid([16, 16], 1.0, |x, z| x == 8 && z < 12)?);
    /// let request = CoverRequest::new(AgentId::default(), [7.5, 0.0, 13.5], [3.5, 0.5, 3.5], 12.0);
    /// let mut cover = Cover::new();
    /// assert!(world.cover(&request, &mut cover)?[0].position[0] > 9.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cover<'a>(
        &self,
        request: &CoverRequest,
        cover: &'a mut Cover,
    ) -> Result<&'a [CoverPoint], CoverError> {
        request.check()?;
        let geometry = self.geometry(request.agent).ok_or(CoverError::UnknownAgent)?;
        let watch = Watch::new(self.solids(), &geometry, request.threat, request.height);
        let pitch =
            if self.map().is_from_grid() { 1.0 } else { f64::from(geometry.radius()).max(LEAST_PITCH) };
        let first_limit = (FIRST_PITCHES * pitch * geometry.layout.voxel_size) as f32;
        let mut limit = first_limit.max(request.within / (1 << MOST_DOUBLINGS) as f32);
        let mut done: Option<f32> = None;
        let Cover { field, depths, candidates, points } = cover;
        depths.clear();
        points.clear();
        loop {
            limit = limit.min(request.within);
            field.run(self, &field_request(request, limit), &[request.from]).map_err(
                |error| match error {
                    FieldError::SourceOutOfBounds { .. } => CoverError::StartOutOfBounds,
                    _ => CoverError::StartBlocked,
                },
            )?;
            candidates.clear();
            let mut add = |position, distance| candidates.push(CoverPoint { position, distance });
            if let Some(start) = field.first_source().filter(|_| done.is_none()) {
                add(start, 0.0);
            }
            let may_be_hidden = |point| !watch.plainly_sees(geometry.layout.to_voxels(point), depths);
            field.for_each_place(self, pitch, done.unwrap_or(0.0).next_up()..=limit, may_be_hidden, add);
            candidates.sort_unstable_by(|a, b| {
                let order = |point: &CoverPoint| (point.distance, point.position);
                order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal)
            });
            for candidate in candidates.iter() {
                if points.len() >= request.count {
                    break;
                }
                let position = Vec3::from(candidate.position);
                let is_apart = |kept: &CoverPoint| position.distance(kept.position.into()) >= request.spacing;
                if points.iter().rev().all(is_apart)
                    && !watch.sees(geometry.layout.to_voxels(candidate.position))
                {
                    points.push(*candidate);
                }
            }
            if points.len() >= request.count || limit >= request.within {
                return Ok(points);
            }
            done = Some(limit);
            limit *= 2.0;
        }
    }
}

fn field_request(request: &CoverRequest, limit: f32) -> FieldRequest {
    FieldRequest::new(request.agent, Metric::Metres)
        .outward(true)
        .limit(limit)
        .doors(request.doors.clone())
        .costs(request.costs.clone())
        .may_use(request.may_use.clone())
}

impl fmt::Debug for Cover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cover").field("points", &self.points).finish_non_exhaustive()
    }
}
