//! Reads a field's distances.

use super::{Field, Reading, Walking};
use crate::query::{Connectivity, PathRequest, Spot, spot_at};
use crate::space::{OpenSpace, Opens};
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

    /// A walker's squares with the doors as they are, whichever the field counts as open, and their distances.
    pub(crate) fn on_foot<'a>(&'a self, world: &'a World) -> Option<(OpenSpace<'a>, &'a Walking)> {
        let space = self.space(world)?;
        Some((space.filtered(space.filter.opening_nothing()), &self.walking))
    }

    /// The space that the field was spread in, if that is a snapshot.
    pub(super) fn own_space<'a>(&'a self, space: &OpenSpace<'a>) -> Option<OpenSpace<'a>> {
        self.heeded.snapshot.as_ref().map(|snapshot| snapshot.geometry().filtered(space.filter))
    }

    /// In voxels. It may be over the limit.
    pub(super) fn flight_cost(&self, space: &OpenSpace, spot: Spot) -> Option<f64> {
        let own = self.own_space(space);
        let spot = own.as_ref().map_or(Some(spot), |own| spot_at(own, spot.position))?;
        if self.is_priced {
            self.priced_flying.cost(space, own.as_ref().unwrap_or(space), &spot)
        } else {
            self.flying.flight(space, &spot).map(|flight| flight.cost)
        }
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
        match self.flight_cost(space, spot) {
            Some(cost) if cost <= self.flying.limit => {
                Reading::Distance((cost * space.layout.voxel_size) as f32)
            }
            Some(_) => Reading::BeyondLimit,
            None => self.why_not(world, space, point),
        }
    }

    /// Why a free point has no distance.
    fn why_not(&self, world: &World, space: &OpenSpace, free: [f32; 3]) -> Reading {
        let is_limited = self.walking.is_limited() || self.flying.is_limited || self.priced_flying.is_limited;
        if !(self.is_spreading || is_limited) || !self.is_connected(world, space, free) {
            Reading::CutOff
        } else if self.is_spreading {
            Reading::Pending
        } else {
            Reading::BeyondLimit
        }
    }

    /// Whether a way joins a free point and any source, in the field's direction.
    fn is_connected(&self, world: &World, space: &OpenSpace, free: [f32; 3]) -> bool {
        let Some((request, _)) = &self.subject else { return false };
        let piece_at = |at| space.piece_at(space.layout.to_voxels(at));
        if self.heeded.snapshot.is_some() {
            let mut connectivity = Connectivity::default();
            connectivity.begin(world, space);
            let sources = self.sources.iter().filter_map(|&source| piece_at(source));
            let islands = Vec::from_iter(sources.map(|piece| connectivity.of(&piece)));
            connectivity.spread(islands, request.direction());
            return piece_at(free).is_some_and(|piece| connectivity.reaches(&piece));
        }
        if let Opens::Only(_) = space.filter.opens {
            let trip = |from| PathRequest::new(space.agent, from, free).doors(request.doors.clone());
            return self.sources.iter().any(|&source| world.is_reachable(&trip(source)));
        }
        let components = world.components(space, matches!(space.filter.opens, Opens::All));
        let component = |at| piece_at(at).map(|piece| components.of(&piece));
        let own = component(free);
        self.sources.iter().any(|&source| component(source) == own)
    }
}
