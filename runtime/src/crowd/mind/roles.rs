//! Whether a bot goes on or stands, and whom it leaves in peace.

use super::gathering::{Approach, Place};
use super::{Mind, STALL, Scratch, Situation};
use crate::crowd::narrows::Turn;
use crate::crowd::nearby::{Presence, Role, Spares};
use crate::pilot::PilotState;

/// A way that is longer than the straight line by this many radii leads round a corner.
const DETOUR: f32 = 0.3;

impl Mind {
    /// Whether it goes on, has gathered or queues. Those two also change its state.
    #[inline]
    pub(super) fn role(
        &mut self,
        situation: &Situation,
        own: &Presence,
        place: Place,
        elapsed: f32,
        scratch: &mut Scratch,
    ) -> Role {
        let (tick, stuck) = (situation.moment.tick, self.progress.waited);
        if self.evasion.target().is_some() {
            self.insistence.keep_insisting();
            self.queuing.leave();
            return Role::Moving;
        }
        let stays_aside = self.aside.waits(situation, own, elapsed) && !self.insistence.insists();
        match self.state {
            PilotState::Direct | PilotState::Following | PilotState::Approaching => {}
            PilotState::Arrived | PilotState::CutOff | PilotState::GaveUp => {
                self.gathering.arrive(own.target);
                self.queuing.leave();
                return Role::Settled;
            }
            PilotState::Escaping => return Role::Moving,
            PilotState::Fleeing => {
                self.queuing.leave();
                return Role::Moving;
            }
            PilotState::AtTraversal { .. } => {
                self.queuing.expect(self.pilot.passage());
                self.queuing.look(situation, own, &self.pilot, &mut scratch.stretch);
                // A bot of no size is in nobody's way, and takes no turns.
                if !matches!(self.queuing.turn, Turn::Granted { .. } | Turn::Needless) {
                    self.state = PilotState::Queuing;
                }
                return self.queuing.role(situation, own);
            }
            state => {
                // It keeps its turn while it waits a moment for a path or a door.
                if state == PilotState::Idle || self.queuing.is_stale(tick.now) {
                    self.queuing.leave();
                }
                if matches!(state, PilotState::AtDoor { .. }) {
                    self.gathering.arrive(own.target);
                    return Role::Settled;
                }
                return Role::Idle;
            }
        }
        let approach = Approach { place, sees_target: self.state == PilotState::Direct, stuck };
        if self.gathering.settles(situation, own, approach, elapsed) {
            self.state = match self.state {
                _ if place == Place::Door => PilotState::Queuing,
                PilotState::Approaching => PilotState::CutOff,
                _ => PilotState::Arrived,
            };
            self.queuing.leave();
            return Role::Settled;
        }
        let is_blocked = self.rivalry.waits(situation, own, self.insistence.hindrance, elapsed);
        if stays_aside || is_blocked {
            self.state = PilotState::Queuing;
            self.queuing.leave();
            return if is_blocked { Role::Blocked } else { Role::Idle };
        }
        self.queuing.look(situation, own, &self.pilot, &mut scratch.stretch);
        self.queuing.forfeit_if_stuck(stuck, tick.now);
        let role = if self.insistence.insists() { Role::Moving } else { self.queuing.role(situation, own) };
        if role == Role::Queuing {
            self.state = PilotState::Queuing;
        }
        role
    }

    /// Who need not make way for it.
    #[inline]
    pub(super) fn spares(&self, own: &Presence, place: Place) -> Spares {
        // It has not arrived behind a wall, whoever stands at that wall's end.
        let is_held_at_corner = || {
            self.progress.waited > STALL / 2.0
                && own.remaining > own.shape.position.distance(own.target) + DETOUR * own.shape.radius
        };
        match place {
            _ if self.rivalry.has_given_in() => Spares::Rivals,
            Place::BeyondNarrows => Spares::Nobody,
            Place::Open if is_held_at_corner() => Spares::Nobody,
            Place::Open | Place::Narrows | Place::Door => Spares::Fellows,
        }
    }
}
