//! A bot at a traversal, or on it. Only the game moves it then, and the others see a body that is not steered.

use glam::Vec3;

use super::member::Member;
use super::mind::{Decision, Moment};
use super::narrows::{Ride, Turn};
use super::nearby::Presence;
use super::terms::Motion;
use crate::pilot::PilotState;

/// A pilot counts its wait at a traversal in ticks, of which a second has so many.
const PILOT_TICKS: f32 = 60.0;

impl Member {
    /// Stands at the start of a traversal, from where only the game moves it.
    #[cold]
    pub(super) fn board(&mut self, seconds: f32, own: &mut Presence) {
        self.mind.pilot.board();
        self.ride = Ride::Ready;
        self.mind.state = PilotState::Queuing;
        if self.mind.queuing.turn == Turn::Needless {
            self.clear_to_ride();
        }
        self.hold_still(seconds, own);
    }

    fn hold_still(&mut self, seconds: f32, own: &mut Presence) {
        self.answer = self.answer.move_towards(Vec3::ZERO, self.options.acceleration * seconds);
        if self.options.motion == Motion::Crowd {
            self.body.velocity = self.answer;
        }
        self.show(own);
    }

    /// A tick at a traversal, or on it.
    #[cold]
    pub(super) fn be_carried(&mut self, moment: &Moment, own: &mut Presence) {
        let (tick, position) = (moment.tick, self.body.shape.position);
        let (costs, _) = self.mind.permits(&self.options, tick.fields);
        let space = moment.space.filtered(moment.space.filter.with_costs(costs));
        self.mind.heed_target();
        match self.mind.pilot.cross(tick.world, &space, position, tick.seconds * PILOT_TICKS) {
            Some(crossing) => {
                let [start, end] = crossing.passage.ends;
                if crossing.has_left && self.ride == Ride::Cleared {
                    self.ride = Ride::UnderWay;
                }
                if let Some(ahead) = self.body.shape.movable(end - start).try_normalize() {
                    self.body.turn(ahead, self.options.turn_rate.to_radians() * tick.seconds);
                }
            }
            // It moves from the next tick on, when its stand-in is gone.
            None => {
                self.mind.land();
                self.end_ride();
                self.body.anchor = None;
                self.body.is_adrift = true;
            }
        }
        self.hold_still(tick.seconds, own);
    }

    /// Tells the game to carry it.
    pub fn clear_to_ride(&mut self) {
        self.ride = Ride::Cleared;
        self.mind.queuing.has_forfeited = false;
        self.mind.pilot.restart_wait();
        if let Some(crossing) = self.mind.pilot.crossing() {
            self.mind.state = crossing.passage.state();
        }
    }

    /// Sends it from the start of its traversal to the back of the queue.
    pub fn forfeit_ride(&mut self, now: f64) {
        self.mind.pilot.step_back();
        self.mind.queuing.turn = Turn::Asked { since: now };
        self.mind.queuing.has_forfeited = true;
        self.mind.state = PilotState::Queuing;
        self.end_ride();
    }

    fn end_ride(&mut self) {
        self.ride = Ride::None;
        self.decision = Decision::default();
        self.must_decide = true;
    }

    /// The seconds for which it has not moved at a traversal, or on it.
    pub fn waited_to_ride(&self) -> f32 {
        self.mind.pilot.crossing().map_or(0.0, |crossing| crossing.rested / PILOT_TICKS)
    }
}
