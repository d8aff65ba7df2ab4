//! The last stage of a search: from a corridor to waypoints.
//!
//! The line goes through these passes, and is clear after each:
//!
//! 1. It is pulled taut within the corridor: a walker's by a `funnel`, as in Detour, and a flyer's by `tighten`.
//! 2. `shortcut` drops the bends of a flyer's that a sight test shows to be needless.
//! 3. `turns` makes its corners gentler, if the request asks.
//! 4. A walker's line is draped over the floor, unless the request asks only for corners.
//! 5. `doorways` adds a stop before each door that must be opened.

mod doorways;
mod funnel;
mod shortcut;
mod tighten;
mod turns;

use glam::DVec3;
use navbake_core::grid::{Layout, Span};

use self::funnel::Funnel;
use self::shortcut::Shortcutter;
use self::tighten::Tightener;
use self::turns::{Easer, Easing};
use crate::meter::{Meter, SIGHT_STRETCH, Work};
use crate::query::{PathRequest, Trip};
use crate::space::{Geometry, OpenSpace, Waypoint};
use crate::walk::{Corridor, Draper};

/// Tightening looks at about this many portals before it asks the meter again.
const PORTAL_STRETCH: u32 = 32;

/// In the order in which they run.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
enum Pass {
    #[default]
    Tighten,
    Shortcut,
    BackOff,
    Round,
    Drape,
    Doorways,
}

#[derive(Default)]
pub struct Smoother {
    pass: Pass,
    trip: Trip,
    /// What the last pass left, or the running one has built so far.
    line: Vec<DVec3>,
    tightener: Tightener,
    shortcutter: Shortcutter,
    funnel: Funnel,
    draper: Draper,
    /// The corners that are still to be draped, the last first.
    undraped: Vec<DVec3>,
    easer: Easer,
    /// The segments of the line that have become waypoints.
    segments_done: usize,
}

impl Smoother {
    /// `corridor` runs from the goal back to the start.
    pub fn begin(
        &mut self,
        layout: &Layout,
        trip: Trip,
        corridor: impl Iterator<Item = Span>,
        meter: &mut Meter,
    ) {
        self.trip = trip;
        self.segments_done = 0;
        self.pass = Pass::Tighten;
        self.tightener.begin(layout, &trip, corridor);
        meter.charge(Work::Portals(1 + self.tightener.portals.len() as u32));
    }

    /// Starts on a flight that needs only its doorways.
    pub fn begin_straight(&mut self, trip: Trip) {
        self.trip = trip;
        self.segments_done = 0;
        self.pass = Pass::Doorways;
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
        self.trip = trip;
        self.segments_done = 0;
        let mut boxes = 1;
        self.funnel.pull(space, gait, corridor, (&trip, is_whole), &mut self.line, &mut boxes);
        meter.charge(Work::Portals(corridor.passages.len() as u32));
        meter.charge(Work::Sight(boxes));
        self.pass = Pass::Shortcut;
        self.begin_next_pass(space, request);
    }

    /// True once `waypoints` is complete, and false if the meter ran out first.
    pub fn advance(
        &mut self,
        space: &OpenSpace,
        request: &PathRequest,
        waypoints: &mut Vec<Waypoint>,
        meter: &mut Meter,
    ) -> bool {
        while meter.has_budget() {
            let is_pass_done = match self.pass {
                Pass::Tighten => self.tighten(meter),
                Pass::Shortcut => self.shortcut(space, meter),
                Pass::Drape => self.drape(space, meter),
                Pass::BackOff => {
                    self.ease(space, Easing::BackOff(space.layout.length_in_voxels(request.back_off)), meter)
                }
                Pass::Round => {
                    self.ease(space, Easing::Round(space.layout.length_in_voxels(request.turn_radius)), meter)
                }
                Pass::Doorways => self.add_waypoints(space, waypoints, meter),
            };
            if is_pass_done {
                if self.pass == Pass::Doorways {
                    return true;
                }
                self.begin_next_pass(space, request);
            }
        }
        false
    }

    fn begin_next_pass(&mut self, geometry: &Geometry, request: &PathRequest) {
        let done = self.pass;
        self.pass = if done < Pass::Shortcut {
            self.shortcutter.begin(geometry.layout, &self.tightener, &self.trip, &mut self.line);
            Pass::Shortcut
        } else if done < Pass::BackOff && request.back_off > 0.0 {
            self.easer.begin(&mut self.line);
            Pass::BackOff
        } else if done < Pass::Round && request.turn_radius > 0.0 {
            self.easer.begin(&mut self.line);
            Pass::Round
        } else if done < Pass::Drape && geometry.gait().is_some() && !request.corners {
            self.undraped.clear();
            self.undraped.extend(self.line.drain(1..).rev());
            Pass::Drape
        } else {
            Pass::Doorways
        };
    }

    // Each of these does a little of its pass, and tells whether that was the last of it.

    fn tighten(&mut self, meter: &mut Meter) -> bool {
        let mut portals = 0;
        while portals < PORTAL_STRETCH
            && let Some(more) = self.tightener.step()
        {
            portals += more;
        }
        meter.charge(Work::Portals(portals));
        portals < PORTAL_STRETCH
    }

    fn shortcut(&mut self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let mut allowance = SIGHT_STRETCH;
        let is_done = self.shortcutter.advance(space, &mut self.line, &mut allowance);
        meter.charge(Work::Sight(SIGHT_STRETCH - allowance));
        is_done
    }

    fn drape(&mut self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let (Some(gait), Some(to)) = (space.gait(), self.undraped.pop()) else { return true };
        let (from, mut boxes) = (self.line[self.line.len() - 1], 1);
        self.draper.drape(space, gait, [from, to], &mut self.line, &mut boxes);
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
            meter.charge(Work::Sight(doorways::add_segment(space, from, to, waypoints)));
            return false;
        }
        // A path has both its ends even where they are one point.
        if waypoints.len() == 1 {
            waypoints.push(waypoints[0]);
        }
        true
    }
}
