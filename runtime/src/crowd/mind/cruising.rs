//! When a bot can skip its next decision.

use glam::Vec3;

use super::Situation;
use crate::crowd::terms::{BotOptions, Motion};
use crate::pilot::Steering;

/// The velocity that it chose is within this share of its top speed of the one that it has.
const STEADY: f32 = 0.2;
/// And within this share of the one that it would like.
const CONTENT: f32 = 0.4;

/// Whether it goes steadily on, and could for two intervals with one to spare before it must brake or turn.
/// The game may knock a body of its own off course at any time.
#[inline]
pub fn cruises(situation: &Situation, steering: &Steering, [present, wish]: [Vec3; 2], chosen: Vec3) -> bool {
    let BotOptions { speed, acceleration, motion, .. } = *situation.options;
    motion == Motion::Crowd
        && chosen.distance(present) < STEADY * speed
        && chosen.distance(wish) < CONTENT * speed
        && steering.distance > speed * (3.0 * situation.interval + speed / acceleration)
}
