//! A pilot among areas that it has costs for. It steers in the painted free space, except while it flees from a
//! forbidden area: that way is sought in the plain one.

use glam::{DVec3, Vec3};

use super::refuge::{is_allowed, refuge};
use super::{Pilot, PilotState, Stance, Steering};
use crate::query::snap_to_free;
use crate::space::{Costs, OpenSpace};

/// With no way out, it looks for one once in this many ticks.
const RETRY_TICKS: u32 = 32;

/// A bot's way out of a forbidden area.
#[derive(Debug, Clone, Copy)]
pub struct Flight {
    /// In metres. `None` if only a traversal or a door can lead out.
    exit: Option<Vec3>,
}

impl Pilot {
    /// Whether it heads for a way out. It has not arrived there until it is out.
    #[inline]
    pub(super) fn has_exit(&self) -> bool {
        self.flight.is_some_and(|flight| flight.exit.is_some())
    }

    /// `plain` is the bot's stance in the plain free space.
    pub(super) fn steer_among_areas(&mut self, plain: &Stance) -> Steering {
        let space = &plain.priced_space();
        let stance = plain.within(space);
        if !space.filter.forbids_any_area() || is_allowed(space, plain.at) {
            self.flight = None;
            return self.steer_to(&stance, self.target);
        }
        if let Some(at) = self.grazed_from(&stance) {
            return self.steer_to(&Stance { at, ..stance }, self.target);
        }
        let exit = self.exit(space, plain.at);
        // Without an exit, the way to its target may still lead out.
        let costs = &Costs::new();
        let mut steering = self.steer_to(&Stance { costs, ..*plain }, exit.or(self.target));
        match steering.state {
            PilotState::Direct | PilotState::Following | PilotState::Approaching => {
                steering.state = PilotState::Fleeing;
            }
            PilotState::Idle | PilotState::Arrived | PilotState::CutOff | PilotState::GaveUp => {
                self.flight = Some(Flight { exit: None });
                steering.state = PilotState::Stuck;
            }
            _ => {}
        }
        steering
    }

    /// Where a bot counts as being that has only swung over the edge of a forbidden area on its way.
    fn grazed_from(&self, stance: &Stance) -> Option<DVec3> {
        let is_on_its_way = self.route.is_active() || (self.saw_target && !self.has_arrived);
        if self.flight.is_some() || !is_on_its_way {
            return None;
        }
        let spot = snap_to_free(stance.world, stance.space, stance.space.layout.to_metres(stance.at))?;
        (spot.point.distance(stance.at) <= Stance::graze(stance.space)).then_some(spot.point)
    }

    /// It keeps to one exit for as long as that is one.
    fn exit(&mut self, space: &OpenSpace, at: DVec3) -> Option<Vec3> {
        let holds = |flight: &Flight| match flight.exit {
            Some(exit) => is_allowed(space, space.layout.to_voxels(exit.into())),
            None => !self.ticks.is_multiple_of(RETRY_TICKS),
        };
        let find = || Flight { exit: refuge(space, at).map(|exit| space.layout.to_metres(exit).into()) };
        let flight = self.flight.filter(holds).unwrap_or_else(find);
        self.flight = Some(flight);
        flight.exit
    }
}
