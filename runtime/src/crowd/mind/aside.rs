//! A bot that has left its target to make way waits for a lull before it goes back. Otherwise it would step
//! aside anew for everyone in a stream.

use glam::Vec3;

use super::Situation;
use crate::crowd::nearby::Presence;

/// A lull is this many seconds in which nobody passes.
const LULL: f32 = 1.5;
/// Those within a gap of this many times the sum of the radii count as passing.
const PASSING: f32 = 3.0;
/// Unless they go at under this share of its own speed.
const CREEPING: f32 = 0.05;

#[derive(Default)]
pub struct Aside {
    /// The target that it left.
    from: Option<Vec3>,
    /// The seconds since anybody passed.
    calm: f32,
}

impl Aside {
    pub fn step(&mut self, target: Vec3) {
        self.from = Some(target);
        self.calm = 0.0;
    }

    /// Whether it still waits, `seconds` after it was last asked.
    #[inline]
    pub fn waits(&mut self, situation: &Situation, own: &Presence, seconds: f32) -> bool {
        let Some(from) = self.from else { return false };
        let is_busy = situation.near.iter().any(|other| {
            !other.presence.role.stands()
                && other.presence.velocity.length() > CREEPING * situation.options.speed
                && other.gap() < PASSING * other.radii
        });
        self.calm = if is_busy { 0.0 } else { self.calm + seconds };
        if self.calm > LULL || from.distance(own.target) > own.shape.radius {
            self.from = None;
        }
        self.from.is_some()
    }
}
