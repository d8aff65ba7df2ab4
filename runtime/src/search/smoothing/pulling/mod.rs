//! Makes a flyer's line as short as it gets, starting from a corridor of boxes.
//!
//! 1. `tighten` pulls it taut within the corridor.
//! 2. `shortcut` drops the bends that a sight test shows to be needless.
//! 3. `slide` moves the others beyond the corridor, if that shortens it. Among areas that could cost more, and is left
//!    out, as it is for a hasty request.
//! 4. A line that has slid can have come up against edges at which it has no bend. For the shortest path, `trace`
//!    finds the corridor that it now runs through, and all begins again.

mod run;
mod shortcut;
mod slide;
mod tighten;
mod trace;

use glam::DVec3;
use navbake_core::grid::{Layout, Span};

pub use self::run::length_of;
use self::shortcut::Shortcutter;
use self::slide::Slider;
pub use self::tighten::Berth;
use self::tighten::Tightener;
use self::trace::trace;
use crate::meter::{Meter, SIGHT_STRETCH, Work};
use crate::query::{PathRequest, Trip};
use crate::space::OpenSpace;

/// Tightening looks at about this many portals before it asks the meter again.
const PORTAL_STRETCH: u32 = 32;
/// A line is retraced for as long as that shortens it by this share.
const WORTH_RETRACING: f64 = 0.001;

#[derive(Default)]
enum Pass {
    #[default]
    Tighten,
    Shortcut,
    Slide,
}

#[derive(Default)]
pub struct Puller {
    pass: Pass,
    line: Vec<DVec3>,
    /// The best line that any corridor has given since this was last cleared.
    pub shortest: Vec<DVec3>,
    tightener: Tightener,
    shortcutter: Shortcutter,
    slider: Slider,
    /// The corridor of a line that has slid, and the length of that line.
    retraced: Vec<Span>,
    retraced_at: f64,
}

impl Puller {
    /// `corridor` runs from the goal back to the start.
    pub fn begin(
        &mut self,
        layout: &Layout,
        trip: &Trip,
        corridor: impl Iterator<Item = Berth>,
        meter: &mut Meter,
    ) {
        self.pass = Pass::Tighten;
        self.retraced_at = f64::INFINITY;
        self.tightener.begin(layout, trip, corridor);
        meter.charge(Work::Portals(1 + self.tightener.portals.len() as u32));
    }

    /// In voxels.
    pub fn shortest_length(&self) -> Option<f64> {
        (!self.shortest.is_empty()).then(|| length_of(&self.shortest))
    }

    /// Does a little of the work. True if that was the last of it.
    pub fn step(&mut self, space: &OpenSpace, trip: &Trip, request: &PathRequest, meter: &mut Meter) -> bool {
        let is_pass_done = match self.pass {
            Pass::Tighten => self.tighten(meter),
            Pass::Shortcut => self.shortcut(space, meter),
            Pass::Slide => self.slide(space, meter),
        };
        match self.pass {
            _ if !is_pass_done => {}
            Pass::Tighten => {
                self.shortcutter.begin(space, &self.tightener, trip, request.shortest, &mut self.line);
                self.pass = Pass::Shortcut;
            }
            Pass::Shortcut if space.is_painted() => {
                self.shortest.clone_from(&self.line);
                return true;
            }
            Pass::Shortcut if !request.hasty => {
                self.slider.begin(request.shortest, &self.line);
                self.pass = Pass::Slide;
            }
            Pass::Shortcut | Pass::Slide => {
                if self.shortest_length().is_none_or(|known| length_of(&self.line) < known) {
                    self.shortest.clone_from(&self.line);
                }
                return !(request.shortest && self.retrace(space, trip, meter));
            }
        }
        false
    }

    /// True if the line is to be pulled taut again.
    fn retrace(&mut self, space: &OpenSpace, trip: &Trip, meter: &mut Meter) -> bool {
        let length = length_of(&self.line);
        let has_gained = length < std::mem::replace(&mut self.retraced_at, length) * (1.0 - WORTH_RETRACING);
        if !has_gained || trace(space, &self.line, &mut self.retraced).is_none() {
            return false;
        }
        self.tightener.begin(space.layout, trip, self.retraced.iter().rev().copied().map(Berth::from));
        meter.charge(Work::Sight(self.retraced.len() as u32));
        self.pass = Pass::Tighten;
        true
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

    fn slide(&mut self, space: &OpenSpace, meter: &mut Meter) -> bool {
        let mut boxes = 1;
        let is_done = self.slider.step(space, &mut self.line, &mut boxes);
        meter.charge(Work::Sight(boxes));
        is_done
    }
}
