//! Reads a field: distances, directions and routes.

use super::{Field, Reading, Walking};
use crate::query::{PathRequest, Recheck, locate, snap_to_free, spot_at};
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
        match Ground::of(space) {
            Some(mut ground) => self.read_square(world, &mut ground, point),
            None => self.read_box(world, space, point),
        }
    }

    /// Where to head from `from` for the nearest source: the next cell's centre, or a flight's next corner.
    ///
    /// `from` is snapped. `None` at a source, and where the field has no distance.
    pub fn toward(&self, world: &World, from: [f32; 3]) -> Option<[f32; 3]> {
        let space = &self.space(world)?;
        let Some(mut ground) = Ground::of(space) else {
            return self.flight(world, space, from)?.find(|&point| point != from);
        };
        let square = locate(&mut ground, world, from)?;
        self.walking.downhill(&mut ground, square).map(|next| ground.centre(next))
    }

    /// The centre of the neighbouring cell that is farthest from every source: a step to flee by.
    ///
    /// `from` is snapped. `None` in a dead end, where the field has no distance, and for a flyer.
    pub fn away(&self, world: &World, from: [f32; 3]) -> Option<[f32; 3]> {
        let space = &self.space(world)?;
        let mut ground = Ground::of(space)?;
        let square = locate(&mut ground, world, from)?;
        self.walking.uphill(&mut ground, square).map(|next| ground.centre(next))
    }

    /// Fills `route` with the way from the nearest source out to `to`, which is snapped.
    ///
    /// A walker's route is the centre of every cell, both ends included. False, with `route` empty, if the
    /// field has no distance there or the world has since blocked the way.
    #[must_use]
    pub fn route(&self, world: &World, to: [f32; 3], route: &mut Vec<[f32; 3]>) -> bool {
        route.clear();
        if !self.descend(world, to, route) {
            route.clear();
        }
        route.reverse();
        !route.is_empty()
    }

    /// A walker's squares with the doors as they are, whichever the field counts as open, and their distances.
    pub(crate) fn on_foot<'a>(&'a self, world: &'a World) -> Option<(OpenSpace<'a>, &'a Walking)> {
        Some((self.space(world)?.filtered(Filter::default()), &self.walking))
    }

    /// Adds the points from `from` to a source. False if they do not get there.
    fn descend(&self, world: &World, from: [f32; 3], points: &mut Vec<[f32; 3]>) -> bool {
        let Some(space) = &self.space(world) else { return false };
        let Some(mut ground) = Ground::of(space) else {
            let Some(flight) = self.flight(world, space, from) else { return false };
            points.extend(flight);
            points.dedup();
            let is_current = self.revision == world.history.now && !self.is_outdated;
            return is_current || Recheck::everything(world).is_route_open(space, points);
        };
        let mut next = locate(&mut ground, world, from);
        while let Some(square) = next {
            points.push(ground.centre(square));
            if self.walking.cost(square) == Some(0) {
                return true;
            }
            next = self.walking.downhill(&mut ground, square);
        }
        false
    }

    /// The points from a flyer's snapped position to a source.
    fn flight(
        &self,
        world: &World,
        space: &OpenSpace,
        from: [f32; 3],
    ) -> Option<impl Iterator<Item = [f32; 3]>> {
        let flight = self.flying.flight(space, &snap_to_free(world, space, from)?)?;
        if !self.flying.is_within_limit(&flight) {
            return None;
        }
        let layout = *space.layout;
        Some(self.flying.points(flight).map(move |point| layout.to_metres(point)))
    }

    fn read_square(&self, world: &World, ground: &mut Ground, point: [f32; 3]) -> Reading {
        let Some(square) = ground.square_under(point) else { return Reading::Blocked };
        match self.walking.distance(square) {
            Some(distance) => Reading::Distance(distance),
            None => self.why_not(world, ground.space, ground.free_point(square)),
        }
    }

    fn read_box(&self, world: &World, space: &OpenSpace, point: [f32; 3]) -> Reading {
        if !space.layout.holds(space.layout.to_voxels(point)) {
            return Reading::Blocked;
        }
        let Some(spot) = spot_at(space, point) else { return Reading::Blocked };
        match self.flying.flight(space, &spot) {
            Some(flight) if self.flying.is_within_limit(&flight) => {
                Reading::Distance((flight.cost * space.layout.voxel_size) as f32)
            }
            Some(_) => Reading::BeyondLimit,
            None => self.why_not(world, space, point),
        }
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

    /// Whether a free point reaches any source. Components tell, except for a list of doors.
    fn is_connected(&self, world: &World, space: &OpenSpace, free: [f32; 3]) -> bool {
        if let (Opens::Only(_), Some((request, _))) = (space.filter.opens, &self.subject) {
            let trip = |from| PathRequest::new(space.agent, from, free).doors(request.doors.clone());
            return self.sources.iter().any(|&source| world.is_reachable(&trip(source)));
        }
        let components = world.components(space.agent, matches!(space.filter.opens, Opens::All));
        let component = |at| space.piece_at(space.layout.to_voxels(at)).map(|piece| components.of(&piece));
        let own = component(free);
        self.sources.iter().any(|&source| component(source) == own)
    }
}
