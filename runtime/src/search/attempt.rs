//! One attempt at a path: the three stages, run in turn on one state of the world.

use super::ends::{EndFinder, Placing};
use super::route::{Route, Router};
use super::smoothing::Smoother;
use crate::meter::Meter;
use crate::query::{Path, PathRequest, Status, Trip};
use crate::space::{Filter, Geometry, OpenSpace};
use crate::world::World;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Stage {
    Ends,
    Route,
    Smoothing,
    #[default]
    Done,
}

#[derive(Default)]
pub struct Attempt {
    stage: Stage,
    /// What the search will end as.
    pub outcome: Status,
    pub path: Path,
    /// Whether the path keeps clear of where the doors that it opens will stand. That is tried first.
    pub avoids_swing: bool,
    trip: Trip,
    ends: EndFinder,
    router: Router,
    smoother: Smoother,
}

impl Attempt {
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    pub fn stop(&mut self) {
        self.stage = Stage::Done;
        self.avoids_swing = false;
        self.ends.release();
        self.path.clear();
    }

    /// Snaps the ends. This is the one step that needs the world itself.
    pub fn begin(&mut self, world: &World, request: &PathRequest, meter: &mut Meter) {
        self.stop();
        self.path.agent = request.agent;
        let Some(geometry) = &world.geometry(request.agent) else {
            self.outcome = Status::UnknownAgent;
            return;
        };
        match self.ends.begin(world, geometry, request, &mut self.path, meter) {
            Placing::Connected(trip) => {
                self.outcome = Status::Found;
                self.set_out(geometry, request, trip);
            }
            Placing::SeekingClosest(reason) => {
                self.outcome = reason;
                self.stage = Stage::Ends;
            }
            Placing::Failed(reason) => self.outcome = reason,
        }
    }

    /// Works until the attempt is done or the meter runs out.
    pub fn advance(&mut self, geometry: &Geometry, request: &PathRequest, meter: &mut Meter) {
        while meter.has_budget() {
            let space = &geometry.filtered(Filter { avoids_swing: self.avoids_swing, ..request.filter() });
            match self.stage {
                Stage::Ends => {
                    if let Some(trip) = self.ends.advance(space, request, meter) {
                        self.set_out(geometry, request, trip);
                    }
                }
                Stage::Route => {
                    if let Some(route) = self.router.advance(space, request, meter) {
                        self.take_route(space, request, route, meter);
                    }
                }
                Stage::Smoothing => {
                    if self.smoother.advance(space, request, &mut self.path.waypoints, meter) {
                        self.path.partial = self.outcome != Status::Found;
                        self.stage = Stage::Done;
                    }
                }
                Stage::Done => return,
            }
        }
    }

    /// Whether a goal that was cut off when the attempt began can be reached in `world`.
    pub fn has_way_opened(&mut self, world: &World, request: &PathRequest) -> bool {
        let was_cut_off = !matches!(self.outcome, Status::Found | Status::OutOfBudget);
        was_cut_off && self.ends.are_connected(world, request)
    }

    fn set_out(&mut self, geometry: &Geometry, request: &PathRequest, trip: Trip) {
        let wary = geometry.filtered(Filter { avoids_swing: true, ..request.filter() });
        self.avoids_swing =
            wary.filter.opens_any_door() && wary.fits(trip.start.point) && wary.fits(trip.goal.point);
        self.trip = trip;
        self.router
            .begin(&geometry.filtered(Filter { avoids_swing: self.avoids_swing, ..request.filter() }), trip);
        self.stage = Stage::Route;
    }

    fn take_route(&mut self, space: &OpenSpace, request: &PathRequest, route: Route, meter: &mut Meter) {
        if let Route::Corridor { is_whole: false, .. } | Route::Ground { is_whole: false } = route
            && self.outcome == Status::Found
        {
            self.outcome = Status::OutOfBudget;
        }
        match route {
            Route::Straight => self.smoother.begin_straight(self.trip),
            Route::Corridor { end, .. } => {
                let trip = Trip { goal: end, ..self.trip };
                self.smoother.begin(space.layout, trip, self.router.corridor(space), meter);
            }
            Route::Ground { is_whole } => {
                self.smoother.begin_on_ground(
                    space,
                    request,
                    &self.router.ground,
                    (self.trip, is_whole),
                    meter,
                );
            }
            Route::NoWay if self.avoids_swing => {
                self.avoids_swing = false;
                return self.router.begin(&space.filtered(request.filter()), self.trip);
            }
            // The components said that there is a way, so the map is damaged.
            Route::NoWay => {
                self.outcome = Status::Unreachable;
                self.stage = Stage::Done;
                return;
            }
        }
        self.stage = Stage::Smoothing;
    }
}
