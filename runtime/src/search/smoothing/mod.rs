//! The last stage of a search: from a corridor to waypoints.
//!
//! The line goes through these passes, and is clear after each:
//!
//! 1. It is pulled taut: a walker's by a `funnel`, as in Detour, and a flyer's by `pulling`.
//! 2. `band` gives a flyer the `room` that it would like, if the request asks.
//! 3. `turns` makes its corners gentler, if the request asks.
//! 4. A walker's line is draped over the floor, unless the request asks only for corners.
//! 5. `doorways` adds a stop before each door that must be opened.

mod band;
mod doorways;
mod funnel;
mod prune;
mod pulling;
mod room;
mod turns;

use glam::DVec3;
use navbake_core::grid::Layout;

use self::band::Band;
use self::funnel::Funnel;
pub use self::pulling::Berth;
use self::pulling::Puller;
use self::room::Wishes;
use self::turns::{Easer, Easing};
use crate::meter::{Meter, Work};
use crate::query::{PathRequest, Trip};
use crate::space::{OpenSpace, Waypoint};
use crate::walk::{Corridor, Draper};

/// In the order in which they run.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
enum Pass {
    #[default]
    Pull,
    /// In place of that, where the straight line is clear.
    Straight,
    Band,
    BackOff,
    Round,
    Drape,
    Doorways,
}

pub enum Smoothed {
    /// A flyer's line is as short as it gets in this corridor. [`Smoother::go_on`] does the rest.
    Taut,
    Done,
}

#[derive(Default)]
pub struct Smoother {
    pass: Pass,
    trip: Trip,
    /// What the last pass left, or the running one has built so far.
    line: Vec<DVec3>,
    puller: Puller,
    band: Band,
    funnel: Funnel,
    draper: Draper,
    /// The corners that are still to be draped, the last first.
    undraped: Vec<DVec3>,
    easer: Easer,
    /// The segments of the line that have become waypoints.
    segments_done: usize,
    /// The rate of the whole line, if that is known to have only one.
    only_rate: Option<f64>,
    /// That of the waypoints so far, in voxels.
    pub cost: f64,
}

impl Smoother {
    /// `corridor` runs from the goal back to the start.
    pub fn begin(
        &mut self,
        layout: &Layout,
        trip: Trip,
        corridor: impl Iterator<Item = Berth>,
        meter: &mut Meter,
    ) {
        self.set_out(trip);
        self.pass = Pass::Pull;
        self.puller.begin(layout, &trip, corridor, meter);
    }

    /// Starts on a flight that is one straight line.
    pub fn begin_straight(&mut self, trip: Trip) {
        self.set_out(trip);
        self.pass = Pass::Straight;
        self.line.clear();
        self.line.extend([trip.start.point, trip.goal.point]);
    }

    /// Pulls a walker's line taut, and starts on the passes after that.
    pub fn begin_on_ground(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        corridor: &Corridor,
        (trip, is_whole): (Trip, bool),
        meter: &mut Meter,
    ) {
        let Some(gait) = space.gait() else { return self.begin_straight(trip) };
        self.set_out(trip);
        let mut boxes = 1;
        self.funnel.pull(space, gait, corridor, (&trip, is_whole), &mut self.line, &mut boxes);
        self.only_rate =
            self.funnel.only_rate.filter(|_| request.back_off <= 0.0 && request.turn_radius <= 0.0);
        meter.charge(Work::Portals(corridor.passages.len() as u32));
        meter.charge(Work::Sight(boxes));
        self.pass = Pass::Pull;
        self.begin_next_pass(space, request);
    }

    /// The length of the shortest line that any corridor of this trip has given, in voxels.
    pub fn shortest_length(&self) -> Option<f64> {
        self.puller.shortest_length()
    }

    /// Starts on the passes that follow [`Smoothed::Taut`], with that line.
    pub fn go_on(&mut self, space: &OpenSpace, request: &PathRequest) {
        self.line.clone_from(&self.puller.shortest);
        self.forget_lines();
        self.pass = Pass::Pull;
        self.begin_next_pass(space, request);
    }

    pub fn forget_lines(&mut self) {
        self.puller.shortest.clear();
    }

    /// Adds to `waypoints`. `None` if the meter ran out first.
    pub fn advance(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        waypoints: &mut Vec<Waypoint>,
        meter: &mut Meter,
    ) -> Option<Smoothed> {
        while meter.has_budget() {
            let is_pass_done = match self.pass {
                Pass::Pull => self.puller.step(space, &self.trip, request, meter),
                Pass::Straight => true,
                Pass::Band => self.relax(space, meter),
                Pass::Drape => self.drape(space, meter),
                Pass::BackOff => {
                    self.ease(space, Easing::BackOff(space.layout.length_in_voxels(request.back_off)), meter)
                }
                Pass::Round => {
                    self.ease(space, Easing::Round(space.layout.length_in_voxels(request.turn_radius)), meter)
                }
                Pass::Doorways => self.add_waypoints(space, waypoints, meter),
            };
            match self.pass {
                _ if !is_pass_done => {}
                Pass::Pull => return Some(Smoothed::Taut),
                Pass::Doorways => return Some(Smoothed::Done),
                _ => self.begin_next_pass(space, request),
            }
        }
        None
    }

    fn set_out(&mut self, trip: Trip) {
        self.trip = trip;
        self.segments_done = 0;
        self.only_rate = None;
        self.cost = 0.0;
    }

    fn begin_next_pass(&mut self, space: &OpenSpace, request: &PathRequest) {
        let done = self.pass;
        self.pass = if let Some(wishes) = Wishes::of(space, request).filter(|_| done < Pass::Band) {
            self.band.begin(wishes, &self.line);
            Pass::Band
        } else if done == Pass::Straight {
            Pass::Doorways
        } else if done < Pass::BackOff && request.back_off > 0.0 {
            self.easer.begin(&mut self.line);
            Pass::BackOff
        } else if done < Pass::Round && request.turn_radius > 0.0 {
            self.easer.begin(&mut self.line);
            Pass::Round
        } else if done < Pass::Drape && space.gait().is_some() && !request.corners {
            self.draper.reset();
            self.undraped.clear();
            self.undraped.extend(self.line.drain(1..).rev());
            Pass::Drape
        } else {
            Pass::Doorways
        };
    }

    // Each of these does a little of its pass, and tells whether that was the last of it.

    fn relax(&mut self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let mut boxes = 1;
        let is_done = self.band.step(space, &mut self.line, &mut boxes);
        meter.charge(Work::Sight(boxes));
        is_done
    }

    fn drape(&mut self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let (Some(gait), Some(&to)) = (space.gait(), self.undraped.last()) else { return true };
        let (from, mut boxes) = (self.line[self.line.len() - 1], 1);
        if self.draper.drape(space, gait, [from, to], &mut self.line, &mut boxes) {
            self.undraped.pop();
        }
        meter.charge(Work::Sight(boxes));
        false
    }

    fn ease(&mut self, space: &OpenSpace, easing: Easing, meter: &mut Meter) -> bool {
        let mut boxes = 1;
        let is_done = self.easer.step(space, easing, &mut self.line, &mut boxes);
        meter.charge(Work::Sight(boxes));
        is_done
    }

    fn add_waypoints(&mut self, space: &OpenSpace, waypoints: &mut Vec<Waypoint>, meter: &mut Meter) -> bool {
        // The ends are given back exactly as they came, not by way of voxels.
        let position = |point: DVec3| {
            let ends = [&self.trip.start, &self.trip.goal];
            ends.iter()
                .find(|end| end.point == point)
                .map_or(space.layout.to_metres(point), |end| end.position)
        };
        if self.segments_done == 0 {
            waypoints.push(Waypoint::at(position(self.line[0])));
        }
        if let [from, to, ..] = self.line[self.segments_done..] {
            self.segments_done += 1;
            let mut boxes = doorways::add_segment(space, from, to, waypoints);
            if space.is_painted() || space.filter.may_use.is_some() {
                let measured =
                    || space.is_painted().then(|| space.rate_between(from, to, &mut boxes)).flatten();
                self.cost += self.only_rate.or_else(measured).unwrap_or(1.0) * from.distance(to);
            }
            meter.charge(Work::Sight(boxes));
            return false;
        }
        true
    }
}
