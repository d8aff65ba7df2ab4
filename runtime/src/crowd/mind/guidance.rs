//! Asks a bot's pilot the way: to a point, down a field, or ahead of another bot.

use glam::Vec3;

use super::gathering::Place;
use super::rank::Insistence;
use super::{Mind, Moment, RETRY, Scratch, Situation};
use crate::crowd::nearby::Presence;
use crate::crowd::terms::Target;
use crate::pilot::{PilotState, Stance, Steering};

/// A target that moves by at most this many radii at a time is chased, and not replaced.
const CHASED_STEP: f32 = 4.0;
/// A walker's polygons leave out a rim of its ground, which is up to this many voxels wide. Its body keeps to the
/// polygons, but a target, a door's stop or the start of a traversal can lie in the rim.
const RIM: f64 = 2.0;
/// It stands against the edge of the polygons if it has less room than this, and moves less, in voxels.
const AGAINST_EDGE: f64 = 0.1;

/// Whether a walker has come to rest at the edge of its polygons, with its next point just beyond that.
#[inline]
fn is_held_by_mesh(situation: &Situation, stance: &Stance, steering: &Steering) -> bool {
    let space = stance.space;
    if stance.pace > AGAINST_EDGE || steering.distance <= 0.0 || space.gait().is_none() {
        return false;
    }
    let ahead = Vec3::from(steering.heading).with_y(0.0).as_dvec3()
        * space.layout.length_in_voxels(steering.distance);
    ahead.length() < RIM && situation.anchor.room(space, ahead.normalize_or_zero(), AGAINST_EDGE).1.is_some()
}

impl Mind {
    #[inline]
    pub(super) fn steer(&mut self, situation: &Situation, own: &Presence, scratch: &mut Scratch) -> Steering {
        let Moment { tick, space, .. } = *situation.moment;
        // One that others hold up a hair short of a door, or of its path's end, has reached that.
        let is_held_up = self.progress.waited > RETRY && self.insistence.hindrance > 0.0;
        let least_pace = if is_held_up { own.shape.radius } else { 0.0 };
        let stance = Stance {
            world: tick.world,
            space,
            costs: situation.permits.0,
            may_use: situation.permits.1,
            position: own.shape.position,
            at: situation.anchor.point,
            free_box: situation.anchor.free_box(),
            pace: space.layout.length_in_voxels(least_pace.max(own.velocity.length() * situation.interval)),
            slack: space.radius().into(),
            shortfall: 0.0,
        };
        if let Some(target) = self.evasion.target() {
            self.pilot.set_target(target.into());
            let steering = self.pilot.steer(&stance);
            if self.evasion.goes_on(situation, &own.shape, &steering) {
                self.state = PilotState::Queuing;
                return steering;
            }
            self.forget_way();
            self.insistence = Insistence::default();
        }
        match self.target {
            Target::None => {}
            Target::Point(point) => {
                let step = self.heeded.distance_squared(point.into());
                if step > 0.0 {
                    let longest = CHASED_STEP * own.shape.radius;
                    self.is_chasing = step <= longest * longest;
                }
                self.heeded = point.into();
                self.pilot.set_target(point);
            }
            Target::Field(id) => match tick.fields.get(id.0) {
                Some(field) => self.downhill.lead(tick, &stance, field, &mut self.pilot, &mut scratch.points),
                None => _ = self.set_target(Target::None, 0.0),
            },
        }
        let mut steering = self.pilot.steer(&stance);
        if is_held_by_mesh(situation, &stance, &steering) {
            steering = self.pilot.steer(&Stance { shortfall: RIM, ..stance });
        }
        self.state = match self.target {
            Target::Field(_) => self.downhill.state(steering.state, steering.remaining),
            _ => steering.state,
        };
        steering
    }

    /// Shows the others where it stops next, and tells what kind of place that is.
    #[inline]
    pub(super) fn show_way(&self, situation: &Situation, steering: &Steering, own: &mut Presence) -> Place {
        own.heading = steering.heading.into();
        if let Some(door) = self.pilot.shut_door(situation.moment.tick.world, own.shape.position) {
            own.remaining = door.distance.min(steering.remaining);
            own.target = door.middle;
            own.is_chasing = false;
            return Place::Door;
        }
        own.remaining = steering.remaining;
        own.target = self.pilot.destination().unwrap_or(own.shape.position);
        own.is_chasing = self.is_chasing;
        self.queuing.place()
    }
}
