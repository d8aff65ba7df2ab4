//! Reads a field's directions and routes.

use glam::DVec3;

use super::links::square_at;
use super::{Field, FieldStep};
use crate::query::{Hop, Recheck, locate, snap_to_free, spot_at};
use crate::space::{OpenSpace, Waypoint};
use crate::walk::Ground;
use crate::world::World;

impl Field {
    /// Where to head from `from` for the nearest source: the next cell's centre, or a flight's next corner.
    ///
    /// `from` is snapped. `None` at a source, and where the field has no distance. This leads no farther than the
    /// start of a traversal: [`Self::step`] names that.
    pub fn toward(&self, world: &World, from: [f32; 3]) -> Option<[f32; 3]> {
        let step = self.step(world, from)?;
        (step.traversal.is_none() || step.point != from).then_some(step.point)
    }

    /// Like [`Self::toward`], and tells whether a traversal starts at that point.
    ///
    /// An [outward](crate::FieldRequest::outward) field leads nobody back over a traversal, so it has no step at
    /// the end of one.
    pub fn step(&self, world: &World, from: [f32; 3]) -> Option<FieldStep> {
        let space = &self.space(world)?;
        let Some(mut ground) = Ground::of(space) else { return self.step_in_air(world, space, from) };
        let square = locate(&mut ground, world, from)?;
        match self.walking.hop_from(square) {
            Some(hop) => (!self.is_outward()).then(|| FieldStep::over(hop)),
            None => self.walking.downhill(&mut ground, square).map(|next| FieldStep::to(ground.centre(next))),
        }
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
    /// field has no distance there or the world has since blocked the way. Both ends of each traversal are among
    /// the points, and [`Self::waypoints`] tells which they are.
    #[must_use]
    pub fn route(&self, world: &World, to: [f32; 3], route: &mut Vec<[f32; 3]>) -> bool {
        route.clear();
        if !self.descend(world, to, |point, _| route.push(point)) {
            route.clear();
        }
        route.reverse();
        !route.is_empty()
    }

    /// The points of [`Self::route`] in the order of travel: from `point` to the source, or the other way in an
    /// [outward](crate::FieldRequest::outward) field. They name the traversals, and no doors.
    #[must_use]
    pub fn waypoints(&self, world: &World, point: [f32; 3], waypoints: &mut Vec<Waypoint>) -> bool {
        waypoints.clear();
        let (is_outward, mut before) = (self.is_outward(), None);
        let is_whole = self.descend(world, point, |position, hop| {
            let onward = hop.map(|hop| hop.id);
            let traversal = if is_outward { std::mem::replace(&mut before, onward) } else { onward };
            waypoints.push(Waypoint { traversal, ..Waypoint::at(position) });
        });
        if !is_whole {
            waypoints.clear();
        }
        if is_outward {
            waypoints.reverse();
        }
        is_whole
    }

    fn is_outward(&self) -> bool {
        self.request().is_some_and(|request| request.outward)
    }

    /// Visits the points from `from` to a source, each with the hop between it and the next. False if they do not
    /// get there.
    pub(crate) fn descend(
        &self,
        world: &World,
        from: [f32; 3],
        mut visit: impl FnMut([f32; 3], Option<&Hop>),
    ) -> bool {
        let Some(space) = &self.space(world) else { return false };
        let Some(mut ground) = Ground::of(space) else {
            return self.descend_in_air(world, space, from, visit);
        };
        let mut next = locate(&mut ground, world, from);
        while let Some(square) = next {
            visit(ground.centre(square), None);
            if let Some(hop) = self.walking.hop_from(square) {
                let [near, far] = hop.ends(self.is_outward());
                visit(far.position, Some(hop));
                visit(near.position, None);
                // In a world that has changed, the end can lie in another square, from which it might go in circles.
                let is_on = |&end: &_| is_there(world, space, hop) && self.walking.is_past(square, end);
                next = square_at(&mut ground, near).filter(is_on);
            } else if self.walking.is_source(square) {
                return true;
            } else {
                next = self.walking.downhill(&mut ground, square);
            }
        }
        false
    }

    fn descend_in_air(
        &self,
        world: &World,
        space: &OpenSpace,
        from: [f32; 3],
        mut visit: impl FnMut([f32; 3], Option<&Hop>),
    ) -> bool {
        let Some(mut corners) = self.flight(world, space, from) else { return false };
        let Some((mut point, mut hop)) = corners.next() else { return false };
        let is_current = self.revision == world.history.now && !self.is_outdated;
        for (next, next_hop) in corners {
            if hop.is_some() || next != point {
                let is_open = || match hop {
                    Some(hop) => is_there(world, space, hop),
                    None => Recheck::everything(world).is_route_open(space, &[point, next]),
                };
                if !is_current && !is_open() {
                    return false;
                }
                visit(point, hop);
            }
            (point, hop) = (next, next_hop);
        }
        visit(point, None);
        true
    }

    fn step_in_air(&self, world: &World, space: &OpenSpace, from: [f32; 3]) -> Option<FieldStep> {
        let mut corners = self.flight(world, space, from)?;
        let (point, hop) = corners.find(|&(point, hop)| point != from || hop.is_some())?;
        match hop {
            Some(hop) if !self.is_outward() => Some(FieldStep::over(hop)),
            _ => (point != from).then(|| FieldStep::to(point)),
        }
    }

    /// The corners from a flyer's snapped position to a source, each with the hop between it and the next.
    fn flight(
        &self,
        world: &World,
        space: &OpenSpace,
        from: [f32; 3],
    ) -> Option<impl Iterator<Item = ([f32; 3], Option<&Hop>)>> {
        let (own, spot) = (self.own_space(space), snap_to_free(world, space, from)?);
        let spot = own.as_ref().map_or(Some(spot), |own| spot_at(own, spot.position))?;
        let (mut priced, mut plain) = (None, None);
        if self.is_priced {
            priced = Some(self.priced_flying.way(space, own.as_ref().unwrap_or(space), &spot)?);
        } else {
            let flight =
                self.flying.flight(space, &spot).filter(|flight| flight.cost <= self.flying.limit)?;
            plain = Some(self.flying.points(flight).map(|point| (point, None)));
        }
        let layout = *space.layout;
        let in_metres = move |(point, hop): (DVec3, _)| (layout.to_metres(point), hop);
        Some(priced.into_iter().flatten().chain(plain.into_iter().flatten()).map(in_metres))
    }
}

/// Whether the world still has a hop.
fn is_there(world: &World, space: &OpenSpace, hop: &Hop) -> bool {
    world.hop_between(space, hop.id, [hop.from.position, hop.to.position]).is_some()
}
