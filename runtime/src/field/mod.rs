//! Distance fields: one search from the sources that any number of agents then read.
//!
//! A walker's field (`walking`) spreads over `tiles` of squares, in `steps` or in `metres`. A flyer's
//! (`flying`) spreads over boxes. With costs or traversals, which `heeded` keeps track of, they are `priced` and
//! `priced_flying` instead. `read`, `descend` and `places` answer questions from any of them. `close_in` finds where to
//! spread from when a source is out of reach.

mod bitmaps;
mod close_in;
mod descend;
mod flying;
mod heeded;
mod links;
mod metres;
mod places;
mod priced;
mod priced_flying;
mod read;
mod request;
mod steps;
mod tiles;
mod walking;

use std::fmt;

use navbake_core::grid::{BLOCK_SHIFT, Span};
pub use request::{FieldError, FieldRequest, FieldStep, Metric, Reading};
pub(crate) use walking::Walking;

use self::close_in::StandIns;
use self::flying::Flying;
use self::heeded::Heeded;
use self::priced_flying::PricedFlying;
use crate::map::Map;
use crate::query::{Spot, locate, snap_to_free, spot_at};
use crate::space::OpenSpace;
use crate::state_hash::{Hashed, StateHasher};
use crate::walk::Ground;
use crate::world::{Revision, Subject, World};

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
    /// Free points, one for each source and each stand-in.
    sources: Vec<[f32; 3]>,
    /// The state of the world that the tiles agree with, and the field too unless it is outdated.
    revision: Revision,
    /// Whether the world changed, before `revision`, where the field had already been.
    is_outdated: bool,
    is_spreading: bool,
    walking: Walking,
    flying: Flying,
    priced_flying: PricedFlying,
    heeded: Heeded,
    /// Whether some way costs other than its length.
    is_priced: bool,
    stand_ins: StandIns,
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
    /// the same. If the world changes where it has been, it goes on, and is stale. One with costs or traversals
    /// goes on in the world as it was at the start, so it is also stale once it comes to a later change.
    pub fn advance(&mut self, world: &World, budget: u32) -> bool {
        if !self.is_spreading {
            return true;
        }
        let Some((request, map)) = self.subject.clone() else { return true };
        match world.space(request.agent) {
            Some(space) if map.is_same(world.map()) => match self.heeded.snapshot.clone() {
                Some(snapshot) => self.spread(&snapshot.geometry().filtered(request.filter()), budget.into()),
                None => {
                    self.is_outdated = self.is_stale(world);
                    self.catch_up(world, &space);
                    self.spread(&space.filtered(request.filter()), budget.into());
                }
            },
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
    /// Changes elsewhere do not count, unless there have been dozens of them. Nor do areas that its costs do not
    /// list, or traversals that it may not use.
    pub fn is_stale(&self, world: &World) -> bool {
        if self.is_outdated {
            return true;
        }
        let Some(space) = self.space(world) else { return true };
        let Some(changes) = world.history.since(self.revision) else { return true };
        let free = changes.map(|solids| space.body().affected_by(solids));
        let is_near = |solids| self.depends_on(&space, space.body().affected_by(solids));
        world.history.has_changed(Subject::Solids, self.revision, is_near)
            || (self.heeded.snapshot.is_some() && self.has_heeded_changed(world, &space, free))
    }

    /// Whether a change to these free voxels can change the field.
    fn depends_on(&self, space: &OpenSpace, free: Span) -> bool {
        if let Some(gait) = space.gait() {
            return self.walking.depends_on(free, gait);
        }
        // It can cut their whole blocks anew.
        let blocks = free.blocks().scaled(BLOCK_SHIFT).grown(1);
        self.boxes().any(|span| span.overlaps(blocks))
    }

    /// Whether its areas or traversals have changed where it has been. `free` is what solids have changed.
    fn has_heeded_changed(&self, world: &World, space: &OpenSpace, free: impl Iterator<Item = Span>) -> bool {
        let has_changed = |subject| world.history.has_changed(subject, self.revision, |_| true);
        let mut free = Vec::from_iter(free);
        let is_covered = |free| self.depends_on(space, free);
        if has_changed(Subject::Areas) {
            for voxels in self.heeded.changed_areas(world, space) {
                let affected = space.body().affected_by(voxels);
                if is_covered(affected) {
                    return true;
                }
                free.push(affected);
            }
        }
        if free.is_empty() && !has_changed(Subject::Traversals) {
            return false;
        }
        let have_leaps_changed =
            |chunk| self.heeded.have_leaps_changed(space, chunk, free.iter().copied(), is_covered);
        self.heeded.have_hops_changed(world, space, is_covered)
            || self.walking.leap_chunks().any(have_leaps_changed)
    }

    /// A flyer's boxes that have a distance.
    fn boxes(&self) -> impl Iterator<Item = Span> {
        self.flying.boxes().iter().copied().chain(self.priced_flying.boxes())
    }

    /// The last request that was accepted.
    pub(crate) fn request(&self) -> Option<&FieldRequest> {
        self.subject.as_ref().map(|(request, _)| request)
    }

    /// The number of cells, or of a flyer's boxes, that it has spread from.
    pub fn visited(&self) -> usize {
        self.walking.squares() + self.flying.settled() + self.priced_flying.boxes().len()
    }

    /// The space that the field lies in. `None` in a world on another map.
    #[inline]
    fn space<'a>(&'a self, world: &'a World) -> Option<OpenSpace<'a>> {
        let (request, _) = self.subject.as_ref().filter(|(_, map)| map.is_same(world.map()))?;
        Some(world.space(request.agent)?.filtered(request.filter()))
    }

    fn clear(&mut self) {
        self.walking.clear();
        self.flying.clear();
        self.priced_flying.clear();
        self.heeded.snapshot = None;
        self.is_priced = false;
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
        let space = world.space(request.agent).ok_or(FieldError::UnknownAgent)?.filtered(request.filter());
        if request.limit.is_some_and(|limit| limit.is_nan() || limit < 0.0) {
            return Err(FieldError::InvalidLimit);
        }
        if request.close_in_distance.is_nan() || request.close_in_distance < 0.0 {
            return Err(FieldError::InvalidCloseInDistance);
        }
        let is_same_ground = self.subject.as_ref().is_some_and(|(last, map)| {
            map.is_same(world.map())
                && (last.agent, &last.doors, &last.costs) == (request.agent, &request.doors, &request.costs)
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
        self.heed(world, &space, request);
        for (index, &source) in sources.iter().enumerate() {
            let mut added = self.add_source(world, &space, index, source);
            if request.close_in && source.iter().all(|axis| axis.is_finite()) {
                let own = added.as_ref().ok().copied();
                if let Some(stand_in) = self.add_stand_ins(world, &space, request, source, own) {
                    added = Ok(stand_in);
                }
            }
            if let Err(error) = added {
                self.clear();
                return Err(error);
            }
        }
        self.is_outdated = false;
        self.is_spreading = true;
        Ok(space)
    }

    /// Takes note of the areas and traversals, and picks the search.
    fn heed(&mut self, world: &World, space: &OpenSpace, request: &FieldRequest) {
        if let Some(gait) = space.gait().filter(|_| space.filter.forbids_any_area()) {
            for voxels in self.heeded.changed_areas(world, space) {
                self.walking.tiles.invalidate(Some(space.body().affected_by(voxels)), gait);
            }
        }
        self.heeded.begin(world, space);
        self.is_priced = self.heeded.has_prices(space);
        if !self.is_priced {
            return;
        }
        let hops = &self.heeded.hops;
        match space.gait() {
            Some(_) => self.walking.heed_prices(space, request, hops),
            None => {
                self.priced_flying.begin(hops, request.outward, world.least_rate(space), self.flying.limit)
            }
        }
    }

    fn add_source_in_air(&mut self, spot: &Spot) {
        if self.is_priced { self.priced_flying.add_source(spot) } else { self.flying.add_source(spot) }
    }

    /// Returns the free point that it was snapped to.
    fn add_source(
        &mut self,
        world: &World,
        space: &OpenSpace,
        index: usize,
        at: [f32; 3],
    ) -> Result<[f32; 3], FieldError> {
        if !space.layout.holds(space.layout.to_voxels(at)) {
            return Err(FieldError::SourceOutOfBounds { index });
        }
        let blocked = FieldError::SourceBlocked { index };
        let free = if let Some(mut ground) = Ground::of(space) {
            let square = locate(&mut ground, world, at).ok_or(blocked)?;
            self.walking.add_source(space, square);
            ground.free_point(square)
        } else {
            let spot = snap_to_free(world, space, at).ok_or(blocked)?;
            self.add_source_in_air(&spot);
            spot.position
        };
        self.sources.push(free);
        Ok(free)
    }

    /// Adds a source's stand-ins as sources. Returns the nearest, if it has any.
    fn add_stand_ins(
        &mut self,
        world: &World,
        space: &OpenSpace,
        request: &FieldRequest,
        at: [f32; 3],
        own: Option<[f32; 3]>,
    ) -> Option<[f32; 3]> {
        let first = self.sources.len();
        let mut stand_ins = std::mem::take(&mut self.stand_ins);
        stand_ins.find(world, space, at, request, own, |point| {
            if let Some(mut ground) = Ground::of(space) {
                let Some(square) = ground.square_near(point) else { return false };
                self.walking.add_source(space, square);
                self.sources.push(ground.free_point(square));
            } else {
                let Some(spot) = spot_at(space, space.layout.to_metres(point)) else { return false };
                self.add_source_in_air(&spot);
                self.sources.push(spot.position);
            }
            true
        });
        self.stand_ins = stand_ins;
        self.sources.get(first).copied()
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
            None if self.is_priced => self.priced_flying.advance(space, budget),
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

/// What was asked and how far it has spread, rather than every distance.
impl Hashed for Field {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self.subject.is_some());
        if let Some((request, _)) = &self.subject {
            hasher.add(request).add(&self.sources[..]).add(&self.is_spreading).add(&(self.visited() as u64));
        }
    }
}
