//! Distance fields: one search from the sources that any number of agents then read.
//!
//! A walker's field (`walking`) spreads over `tiles` of squares, in `steps` or in `metres`. A flyer's
//! (`flying`) spreads over boxes. `read` answers questions from either.

mod flat;
mod flying;
mod metres;
mod read;
mod request;
mod steps;
mod tiles;
mod walking;

use std::fmt;

pub use request::{FieldError, FieldRequest, Metric, Reading};
pub(crate) use walking::Walking;

use self::flying::Flying;
use crate::map::Map;
use crate::query::{locate, snap_to_free};
use crate::space::OpenSpace;
use crate::walk::Ground;
use crate::world::{Revision, World};

/// The distances from the nearest of some sources, over a walker's cells or through a flyer's space.
///
/// Keep it and reuse it. It costs only the cells that it visits, remembers the ground that it has seen,
/// and allocates only to hold more than it ever has.
///
/// ```
/// use navbake_runtime::{AgentId, Field, FieldRequest, Map, Metric, Reading, World};
///
/// let world = World::new(&Map::from_grid([8, 8], 1.0, |x, z| x == 4 && z < 7)?);
/// let request = FieldRequest::new(AgentId::default(), Metric::Steps).limit(15.0);
/// let mut field = Field::new();
/// field.run(&world, &request, &[[0.5, 0.0, 0.5]])?;
/// assert_eq!(field.at(&world, [3.5, 0.0, 2.5]), Reading::Distance(3.0));
/// assert_eq!(field.at(&world, [4.5, 0.0, 2.5]), Reading::Blocked);
/// assert_eq!(field.at(&world, [7.5, 0.0, 0.5]), Reading::BeyondLimit);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Field {
    /// The last request that was accepted, and its map.
    subject: Option<(FieldRequest, Map)>,
    /// Free points, one for each source.
    sources: Vec<[f32; 3]>,
    /// The state of the world that the tiles agree with, and the field too unless it is outdated.
    revision: Revision,
    /// Whether the world changed, before `revision`, where the field had already been.
    is_outdated: bool,
    is_spreading: bool,
    walking: Walking,
    flying: Flying,
}

impl Field {
    /// An empty field. It is stale in every world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Computes the whole field, in one call. Sources are snapped as the ends of a path are.
    pub fn run(
        &mut self,
        world: &World,
        request: &FieldRequest,
        sources: &[[f32; 3]],
    ) -> Result<(), FieldError> {
        let space = self.begin(world, request, sources)?;
        self.spread(&space, u64::MAX);
        Ok(())
    }

    /// Drops the field and sets up a new one. The work is done by [`Self::advance`].
    pub fn start(
        &mut self,
        world: &World,
        request: &FieldRequest,
        sources: &[[f32; 3]],
    ) -> Result<(), FieldError> {
        self.begin(world, request, sources).map(drop)
    }

    /// Spreads from about `budget` cells, or a flyer's boxes. True once it is complete.
    ///
    /// Near places get their distance first, and it never changes. However a field is sliced, it comes out
    /// the same. If the world changes where it has been, it goes on, and is stale.
    pub fn advance(&mut self, world: &World, budget: u32) -> bool {
        if !self.is_spreading {
            return true;
        }
        let Some((request, map)) = self.subject.clone() else { return true };
        match world.space(request.agent) {
            Some(space) if map.is_same(world.map()) => {
                self.is_outdated = self.is_stale(world);
                self.catch_up(world, &space);
                self.spread(&space.filtered(request.doors.filter()), budget.into());
            }
            _ => self.clear(),
        }
        !self.is_spreading
    }

    /// Whether there is nothing left for [`Self::advance`] to do.
    pub fn is_complete(&self) -> bool {
        !self.is_spreading
    }

    /// Whether the world has changed in or beside what the field covers, so that it should be computed anew.
    ///
    /// Changes elsewhere do not count, unless there have been dozens of them.
    pub fn is_stale(&self, world: &World) -> bool {
        if self.is_outdated {
            return true;
        }
        let Some(space) = self.space(world) else { return true };
        let Some(changes) = world.history.since(self.revision) else { return true };
        changes.map(|solids| space.body().affected_by(solids)).any(|free| match space.gait() {
            Some(gait) => self.walking.depends_on(free, gait),
            None => self.flying.depends_on(free),
        })
    }

    /// The number of cells, or of a flyer's boxes, that have a distance.
    pub fn visited(&self) -> usize {
        self.walking.squares() + self.flying.boxes()
    }

    /// The space that the field lies in. `None` in a world on another map.
    #[inline]
    fn space<'a>(&'a self, world: &'a World) -> Option<OpenSpace<'a>> {
        let (request, _) = self.subject.as_ref().filter(|(_, map)| map.is_same(world.map()))?;
        Some(world.space(request.agent)?.filtered(request.doors.filter()))
    }

    fn clear(&mut self) {
        self.walking.clear();
        self.flying.clear();
        self.sources.clear();
        self.is_outdated = true;
        self.is_spreading = false;
    }

    /// Checks the request and queues its sources. Returns the space to spread in.
    fn begin<'a>(
        &mut self,
        world: &'a World,
        request: &'a FieldRequest,
        sources: &[[f32; 3]],
    ) -> Result<OpenSpace<'a>, FieldError> {
        self.clear();
        let space =
            world.space(request.agent).ok_or(FieldError::UnknownAgent)?.filtered(request.doors.filter());
        if request.limit.is_some_and(|limit| limit.is_nan() || limit < 0.0) {
            return Err(FieldError::InvalidLimit);
        }
        let is_same_ground = self.subject.as_ref().is_some_and(|(last, map)| {
            map.is_same(world.map()) && (last.agent, &last.doors) == (request.agent, &request.doors)
        });
        match (space.gait(), request.metric) {
            (Some(gait), _) => self.walking.begin(&space, gait, request, is_same_ground),
            (None, Metric::Metres) => self.flying.begin(&space, request.limit),
            (None, Metric::Steps) => return Err(FieldError::NoCells),
        }
        match &mut self.subject {
            Some((last, _)) if is_same_ground => last.clone_from(request),
            subject => *subject = Some((request.clone(), world.map().clone())),
        }
        self.catch_up(world, &space);
        for (index, &source) in sources.iter().enumerate() {
            if let Err(error) = self.add_source(world, &space, index, source) {
                self.clear();
                return Err(error);
            }
        }
        self.is_outdated = false;
        self.is_spreading = true;
        Ok(space)
    }

    fn add_source(
        &mut self,
        world: &World,
        space: &OpenSpace,
        index: usize,
        at: [f32; 3],
    ) -> Result<(), FieldError> {
        if !space.layout.holds(space.layout.to_voxels(at)) {
            return Err(FieldError::SourceOutOfBounds { index });
        }
        let blocked = FieldError::SourceBlocked { index };
        if let Some(mut ground) = Ground::of(space) {
            let square = locate(&mut ground, world, at).ok_or(blocked)?;
            self.walking.add_source(square);
            self.sources.push(ground.free_point(square));
        } else {
            let spot = snap_to_free(world, space, at).ok_or(blocked)?;
            self.flying.add_source(&spot);
            self.sources.push(spot.position);
        }
        Ok(())
    }

    /// Drops the tiles that the world has changed since it was last seen.
    fn catch_up(&mut self, world: &World, space: &OpenSpace) {
        let last = std::mem::replace(&mut self.revision, world.history.now);
        let Some(gait) = space.gait() else { return };
        let tiles = &mut self.walking.tiles;
        match world.history.since(last) {
            Some(changes) => {
                for solids in changes {
                    tiles.invalidate(Some(space.body().affected_by(solids)), gait);
                }
            }
            None => tiles.invalidate(None, gait),
        }
    }

    fn spread(&mut self, space: &OpenSpace, budget: u64) {
        let is_complete = match space.gait() {
            Some(_) => self.walking.advance(space, budget),
            None => self.flying.advance(space, budget),
        };
        self.is_spreading = !is_complete;
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut field = f.debug_struct("Field");
        field.field("visited", &self.visited()).field("complete", &self.is_complete()).finish_non_exhaustive()
    }
}
