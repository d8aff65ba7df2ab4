//! Optimal reciprocal collision avoidance, or ORCA (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! The relative velocities at which two bodies meet within some time form a cone with a rounded tip. The least
//! change that takes theirs out of it is shared between the two, and gives each a half-space to keep to.

use glam::Vec3;

use super::Limit;
use crate::crowd::nearby::{Neighbour, Presence, Pressure, Role};

/// Meetings are foreseen this many seconds ahead.
pub const HORIZON: f32 = 1.0;
/// Bodies that overlap part within about this many seconds.
pub const PARTING: f32 = 0.25;
/// They mean to pass at this many times the sum of their radii.
const BERTH: f32 = 1.08;
/// One that would stay more than this share of that sum away is left out.
const WARY: f32 = 0.7;
/// Of two bots that differ in priority, the higher does this share of the avoiding.
const PRIVILEGED_SHARE: f32 = 0.15;

/// A vector at right angles to the right of a heading. Two that meet head on get opposite ones.
#[inline]
pub fn right_of(heading: Vec3) -> Vec3 {
    heading.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X * heading.y.signum())
}

/// What a neighbour asks of the velocity of a bot that would like to go at `aim`.
#[inline]
pub fn limit_for(own: &Presence, aim: Vec3, other: &Neighbour, horizon: f32) -> Option<Limit> {
    // A flyer has more ways round a walker than the walker has round it.
    if own.shape.walks() && !other.presence.shape.walks() && other.presence.role != Role::Unsteered {
        return None;
    }
    let horizon = if other.presence.keeps_still() { horizon.min(HORIZON / 2.0) } else { horizon };
    let approach =
        aim.dot(other.way).max(own.velocity.dot(other.way)) - other.presence.velocity.dot(other.way);
    if other.gap() > approach * horizon + WARY * other.radii {
        return None;
    }
    let relative = own.velocity - other.presence.velocity;
    let (distance, closing) = (other.distance, relative.dot(other.way));
    let berth = (BERTH * other.radii).min(distance.max(other.radii));
    let (normal, change) = if distance <= berth {
        (-other.way, closing + (berth - distance) / PARTING)
    } else {
        let from_tip = relative - other.way * (distance / horizon);
        let (ahead, squared) = (from_tip.dot(other.way) * distance, from_tip.length_squared());
        // The tip would only slow it down before a body that will not step aside, so it first tries to go round.
        let goes_round = own.pressure == Pressure::Nobody
            && (other.presence.keeps_still() || other.presence.role == Role::Unsteered)
            && other.gap() < approach * horizon;
        if !goes_round && ahead < 0.0 && ahead * ahead > berth * berth * squared {
            let length = squared.sqrt();
            (from_tip * length.recip(), berth / horizon - length)
        } else {
            let aside =
                (relative - other.way * closing).try_normalize().unwrap_or_else(|| right_of(other.way));
            let sine = berth / distance;
            let normal = aside * (1.0 - sine * sine).sqrt() - other.way * sine;
            (normal, -relative.dot(normal))
        }
    };
    let least = normal.dot(own.velocity) + change * share(own, other, change);
    if normal.y != 0.0 && own.shape.walks() {
        let level = normal.with_y(0.0).try_normalize()?;
        return Some(Limit { normal: level, least: least / level.dot(normal).max(0.5) });
    }
    Some(Limit { normal, least })
}

/// The share of a change that falls to this bot. A negative change is room to spare.
#[inline]
fn share(own: &Presence, neighbour: &Neighbour, change: f32) -> f32 {
    let other = neighbour.presence;
    let keeps_still = other.keeps_still() && neighbour.gap() > 0.0;
    let share_by =
        |is_higher: bool| if is_higher == (change > 0.0) { PRIVILEGED_SHARE } else { 1.0 - PRIVILEGED_SHARE };
    if keeps_still || other.role == Role::Unsteered || (other.shape.walks() && !own.shape.walks()) {
        1.0
    } else if own.role == Role::Entering || other.role == Role::Entering {
        share_by(own.rank > other.rank)
    } else if own.priority == other.priority {
        0.5
    } else {
        share_by(own.priority > other.priority)
    }
}
