//! One attempt at a path: the stages, run in turn on one state of the world.

use super::ends::{EndFinder, Placing};
use super::itinerary::{Leg, Plan, Planner};
use super::legs::{drop_repeated_end, pin_landings, start_traversal};
use super::route::{Route, Router};
use super::smoothing::{Berth, Smoothed, Smoother};
use crate::meter::Meter;
use crate::query::{Goal, Path, PathRequest, Spot, Status, Trip};
use crate::space::{Filter, Geometry, OpenSpace};
use crate::world::World;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Stage {
    Ends,
    Itinerary,
    /// These two run for each leg.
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
    ends: EndFinder,
    planner: Planner,
    /// The leg at hand and its index, and whether its route leads to its end.
    leg: (usize, Trip),
    is_leg_whole: bool,
    /// Whether the legs came from an itinerary, and whether that leads to a goal.
    is_planned: bool,
    is_plan_whole: bool,
    /// That of the legs before, in voxels.
    cost: f64,
    router: Router,
    smoother: Smoother,
}

impl Attempt {
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    fn stop(&mut self) {
        self.stage = Stage::Done;
        self.avoids_swing = false;
        self.ends.release();
        self.path.clear();
    }

    /// Makes ready for another request.
    pub fn reset(&mut self) {
        self.stop();
        self.ends.reset();
    }

    /// Snaps the ends. This is the one step that needs the world itself. False if the meter ran out first.
    pub fn begin(&mut self, world: &World, request: &PathRequest, meter: &mut Meter) -> bool {
        self.stop();
        self.path.agent = request.agent;
        self.path.costs = request.costs.clone();
        let Some(geometry) = &world.geometry(request.agent) else {
            self.outcome = Status::UnknownAgent;
            return true;
        };
        let Some(placing) = self.ends.begin(world, geometry, request, &mut self.path, meter) else {
            return false;
        };
        self.gather_choices(world, &geometry.filtered(request.filter()));
        match placing {
            Placing::Connected(start) => {
                self.outcome = Status::Found;
                self.set_out(geometry, request, start, meter);
            }
            Placing::SeekingClosest(reason) => {
                self.outcome = reason;
                self.stage = Stage::Ends;
            }
            Placing::Failed(reason) => self.outcome = reason,
        }
        true
    }

    /// Works until the attempt is done or the meter runs out.
    pub fn advance(&mut self, geometry: &Geometry, request: &PathRequest, meter: &mut Meter) {
        while meter.has_budget() {
            let space = &geometry.filtered(Filter { avoids_swing: self.avoids_swing, ..request.filter() });
            match self.stage {
                Stage::Ends => {
                    if let Some(start) = self.ends.advance(space, request, meter) {
                        self.set_out(geometry, request, start, meter);
                    }
                }
                Stage::Itinerary => {
                    if let Some(plan) = self.planner.advance(space, request, meter) {
                        self.take_plan(space, request, plan, meter);
                    }
                }
                Stage::Route => {
                    if let Some(route) = self.router.advance(space, request, meter) {
                        self.take_route(space, request, route, meter);
                    }
                }
                Stage::Smoothing => {
                    match self.smoother.advance(space, request, &mut self.path.waypoints, meter) {
                        Some(Smoothed::Taut) => self.end_round(space, request, meter),
                        Some(Smoothed::Done) => self.finish_leg(space, request, meter),
                        None => {}
                    }
                }
                Stage::Done => return,
            }
        }
    }

    /// Whether a goal that was cut off when the attempt began can be reached in `world`. `None` if the meter ran out
    /// first.
    pub fn has_way_opened(
        &mut self,
        world: &World,
        request: &PathRequest,
        meter: &mut Meter,
    ) -> Option<bool> {
        let was_cut_off = !matches!(self.outcome, Status::Found | Status::OutOfBudget);
        if was_cut_off { self.ends.are_connected(world, request, meter) } else { Some(false) }
    }

    /// Copies what the search needs of the world's traversals and areas.
    fn gather_choices(&mut self, world: &World, space: &OpenSpace) {
        let choices = &mut self.planner.choices;
        choices.least_rate = world.least_rate(space);
        self.router.least_rate = choices.least_rate;
        choices.hops.clear();
        if space.filter.may_use.is_some() {
            choices.hops.extend(world.named_hops(space).allowed(space));
        }
    }

    fn set_out(&mut self, geometry: &Geometry, request: &PathRequest, start: Spot, meter: &mut Meter) {
        let choices = &mut self.planner.choices;
        choices.starts.clear();
        choices.starts.push(start);
        choices.goals.clear();
        choices.goals.extend(self.ends.goals());
        let wary = geometry.filtered(Filter { avoids_swing: true, ..request.filter() });
        self.avoids_swing = wary.filter.opens_any_door()
            && wary.fits(start.point)
            && choices.goals.iter().all(|goal| wary.fits(goal.spot.point));
        self.seek_way(
            &geometry.filtered(Filter { avoids_swing: self.avoids_swing, ..request.filter() }),
            request,
            meter,
        );
    }

    fn seek_way(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) {
        self.path.waypoints.clear();
        self.cost = 0.0;
        self.is_planned = false;
        if self.planner.is_needed(space) {
            return self.begin_itinerary(space);
        }
        let (start, goal) = (self.planner.choices.starts[0], self.planner.choices.goals[0]);
        self.planner.legs.clear();
        self.planner.legs.push(Leg::alone(Trip { start, goal: goal.spot }));
        self.take_plan(space, request, Plan::Whole(goal), meter);
    }

    fn begin_itinerary(&mut self, space: &OpenSpace) {
        self.is_planned = true;
        self.planner.begin(space);
        self.stage = Stage::Itinerary;
    }

    fn take_plan(&mut self, space: &OpenSpace, request: &PathRequest, plan: Plan, meter: &mut Meter) {
        self.is_plan_whole = matches!(plan, Plan::Whole(_));
        match plan {
            Plan::Whole(Goal { index, spot }) => {
                self.path.goal = index;
                if self.outcome == Status::Found {
                    self.path.snapped[1] = (spot.moved * space.layout.voxel_size) as f32;
                }
            }
            Plan::Partial => {}
            Plan::NoWay => return self.give_up(space, request, meter),
        }
        self.begin_leg(space, request, 0, meter);
    }

    fn begin_leg(&mut self, space: &OpenSpace, request: &PathRequest, index: usize, meter: &mut Meter) {
        let leg = self.planner.legs[index];
        self.leg = (index, leg.trip);
        self.smoother.forget_lines();
        if self.is_planned && space.gait().is_some() {
            let is_whole = self.is_plan_whole || leg.hop.is_some();
            self.planner.write_corridor(space, &leg, is_whole, &mut self.router.ground);
            return self.take_route(space, request, Route::Ground { is_whole }, meter);
        }
        if self.is_planned {
            self.is_leg_whole = true;
            self.smoother.begin(space.layout, leg.trip, self.planner.boxes(space, &leg), meter);
            self.stage = Stage::Smoothing;
            return;
        }
        self.router.begin(space, request, leg.trip);
        self.stage = Stage::Route;
    }

    fn take_route(&mut self, space: &OpenSpace, request: &PathRequest, route: Route, meter: &mut Meter) {
        let (_, trip) = self.leg;
        let is_later_round = self.smoother.shortest_length().is_some();
        if is_later_round && !matches!(route, Route::Corridor { is_whole: true, .. }) {
            return self.end_round(space, request, meter);
        }
        self.is_leg_whole =
            !matches!(route, Route::Corridor { is_whole: false, .. } | Route::Ground { is_whole: false });
        match route {
            Route::Straight => self.smoother.begin_straight(trip),
            Route::Corridor { end, .. } => {
                self.smoother.begin(
                    space.layout,
                    Trip { goal: end, ..trip },
                    self.router.corridor.iter().copied().map(Berth::from),
                    meter,
                );
            }
            Route::Ground { is_whole } => {
                self.smoother.begin_on_ground(space, request, &self.router.ground, (trip, is_whole), meter);
            }
            Route::NeedsItinerary => return self.begin_itinerary(space),
            Route::NoWay => return self.give_up(space, request, meter),
        }
        self.stage = Stage::Smoothing;
    }

    /// Only a flyer's taut line tells whether another corridor is worth seeking.
    fn end_round(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) {
        let length = self.smoother.shortest_length().filter(|_| self.is_leg_whole && !self.is_planned);
        if length.is_some_and(|length| self.router.reconsider(space, request, length as f32, meter)) {
            self.stage = Stage::Route;
        } else {
            self.smoother.go_on(space, request);
            self.stage = Stage::Smoothing;
        }
    }

    fn finish_leg(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) {
        let (index, _) = self.leg;
        let waypoints = &mut self.path.waypoints;
        self.cost += self.smoother.cost;
        if let Some(hop) = self.planner.legs[index].hop.filter(|_| self.is_leg_whole) {
            self.cost += hop.cost;
            start_traversal(waypoints, &hop);
            return self.begin_leg(space, request, index + 1, meter);
        }
        drop_repeated_end(waypoints);
        // A path has both its ends even where they are one point.
        if let [only] = waypoints[..] {
            waypoints.push(only);
        }
        if index > 0 {
            pin_landings(waypoints, &self.planner.legs);
        }
        if self.outcome == Status::Found && !(self.is_leg_whole && self.is_plan_whole) {
            self.outcome = Status::OutOfBudget;
        }
        let has_own_cost = space.is_painted() || index > 0;
        self.path.cost = has_own_cost.then_some((self.cost * space.layout.voxel_size) as f32);
        self.path.partial = self.outcome != Status::Found;
        self.stage = Stage::Done;
    }

    fn give_up(&mut self, space: &OpenSpace, request: &PathRequest, meter: &mut Meter) {
        if std::mem::take(&mut self.avoids_swing) {
            return self.seek_way(&space.filtered(request.filter()), request, meter);
        }
        // The components said that there is a way, so the map is damaged.
        self.path.waypoints.clear();
        self.outcome = Status::Unreachable;
        self.stage = Stage::Done;
    }
}
