//! Reads a field: distances, directions and routes.

use navbake_core::grid::voxel_of;

use super::{Field, Reading, Walking};
use crate::query::{PathRequest, locate, snap_to_free, spot_at};
use crate::space::{Filter, OpenSpace, Opens};
use crate::walk::Ground;
use crate::world::World;

impl Field {
    /// What the field holds at a point, which is not snapped.
    ///
    /// For a walker that is the cell that the point lies in, or above by no more than the walker's height.
    /// A field that was never started, or is of another map, reads [`Reading::Pending`].
    pub fn at(&self, world: &World, point: [f32; 3]) -> Reading {
        let Some(space) = &self.space(world) else { return Reading::Pending };
        let found = match Ground::of(space) {
            Some(mut ground) => self.read_cell(&mut ground, point),
            None => self.read_box(space, point),
        };
        found.map_or(Reading::Blocked, |found| found.unwrap_or_else(|free| self.why_not(world, space, free)))
    }

    /// Where to head from `from` for the nearest source: the next cell's centre, or a flight's next corner.
    ///
    /// `from` is snapped. `None` at a source, and where the field has no distance.
    pub fn toward(&self, world: &World, from: [f32; 3]) -> Option<[f32; 3]> {
        let space = &self.space(world)?;
        let Some(mut ground) = Ground::of(space) else {
            return self.flight(world, space, from)?.find(|&point| point != from);
        };
        let cell = locate(&mut ground, world, from)?;
        self.walking.downhill(&mut ground, cell).map(|next| ground.centre(next))
    }

    /// The centre of the neighbouring cell that is farthest from every source: a step to flee by.
    ///
    /// `from` is snapped. `None` in a dead end, where the field has no distance, and for a flyer.
    pub fn away(&self, world: &World, from: [f32; 3]) -> Option<[f32; 3]> {
        let space = &self.space(world)?;
        let mut ground = Ground::of(space)?;
        let cell = locate(&mut ground, world, from)?;
        self.walking.uphill(&mut ground, cell).map(|next| ground.centre(next))
    }

    /// Fills `route` with the way from the nearest source out to `to`, which is snapped.
    ///
    /// A walker's route is the centre of every cell, both ends included. False, with `route` empty, if the
    /// field has no distance there or the world has since blocked the way.
    #[must_use]
    pub fn route(&self, world: &World, to: [f32; 3], route: &mut Vec<[f32; 3]>) -> bool {
        route.clear();
        if self.descend(world, to, route).is_none() {
            route.clear();
        }
        route.reverse();
        !route.is_empty()
    }

    /// A walker's cells with the doors as they are, whichever the field counts as open, and their distances.
    pub(crate) fn on_foot<'a>(&'a self, world: &'a World) -> Option<(OpenSpace<'a>, &'a Walking)> {
        Some((self.space(world)?.filtered(Filter::default()), &self.walking))
    }

    fn descend(&self, world: &World, from: [f32; 3], points: &mut Vec<[f32; 3]>) -> Option<()> {
        let space = &self.space(world)?;
        let Some(mut ground) = Ground::of(space) else {
            points.extend(self.flight(world, space, from)?);
            points.dedup();
            let sees = |pair: &[[f32; 3]]| {
                space.sees(space.layout.to_voxels(pair[0]), space.layout.to_voxels(pair[1]))
            };
            return (self.revision == world.history.now && !self.is_outdated || points.windows(2).all(sees))
                .then_some(());
        };
        let mut cell = locate(&mut ground, world, from)?;
        points.push(ground.centre(cell));
        while self.walking.cost(cell)? > 0 {
            cell = self.walking.downhill(&mut ground, cell)?;
            points.push(ground.centre(cell));
        }
        Some(())
    }

    /// The points from a flyer's snapped position to a source.
    fn flight(
        &self,
        world: &World,
        space: &OpenSpace,
        from: [f32; 3],
    ) -> Option<impl Iterator<Item = [f32; 3]>> {
        let flight = self.flying.flight(space, &snap_to_free(world, space, from)?);
        let (flight, layout) = (flight.filter(|flight| self.flying.is_within_limit(flight))?, *space.layout);
        Some(self.flying.points(flight).map(move |point| layout.to_metres(point)))
    }

    /// `None` if the place is blocked, and a free point of it if the field has not been there.
    fn read_cell(&self, ground: &mut Ground, point: [f32; 3]) -> Option<Result<Reading, [f32; 3]>> {
        let cell = ground.cell_under(point)?;
        Some(self.walking.distance(cell).map(Reading::Distance).ok_or_else(|| ground.free_point(cell)))
    }

    /// Like [`Self::read_cell`].
    fn read_box(&self, space: &OpenSpace, point: [f32; 3]) -> Option<Result<Reading, [f32; 3]>> {
        let spot = space.layout.holds(space.layout.to_voxels(point)).then(|| spot_at(space, point))??;
        let reading =
            self.flying.flight(space, &spot).map(|flight| match self.flying.is_within_limit(&flight) {
                true => Reading::Distance((flight.cost * space.layout.voxel_size) as f32),
                false => Reading::BeyondLimit,
            });
        Some(reading.ok_or(point))
    }

    /// Why a free point has no distance.
    fn why_not(&self, world: &World, space: &OpenSpace, free: [f32; 3]) -> Reading {
        let is_limited = self.walking.is_limited() || self.flying.is_limited;
        if !(self.is_spreading || is_limited) || !self.is_connected(world, space, free) {
            Reading::CutOff
        } else if self.is_spreading {
            Reading::Pending
        } else {
            Reading::BeyondLimit
        }
    }

    fn is_connected(&self, world: &World, space: &OpenSpace, free: [f32; 3]) -> bool {
        if let (Opens::Only(_), Some((request, _))) = (space.filter.opens, &self.subject) {
            let trip = |from| PathRequest::new(space.agent, from, free).doors(request.doors.clone());
            return self.sources.iter().any(|&source| world.is_reachable(&trip(source)));
        }
        let components = world.components(space.agent, matches!(space.filter.opens, Opens::All));
        let component =
            |at| space.box_at(voxel_of(space.layout.to_voxels(at))).map(|(piece, _)| components.of(&piece));
        let own = component(free);
        self.sources.iter().any(|&source| component(source) == own)
    }
}
