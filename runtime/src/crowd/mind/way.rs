//! Right of way: who steps aside when avoidance alone gets nobody through.
//!
//! A bot that is held up *presses*. Those of a lower rank in the lane ahead of it step out of that lane, or go
//! ahead of it where there is no room to. They take on its rank and press in turn, so a whole knot gives way to
//! one bot. This is priority inheritance, as in PIBT (Okumura, Machida, Défago and Tamura, 2019).

use glam::Vec3;

use super::Situation;
use crate::crowd::avoidance::right_of;
use crate::crowd::nearby::{Neighbour, Presence, Pressure, Role, Spares, WARNING};

/// A request to make way is passed on through at most so many bots.
const MOST_RELAYS: u8 = 6;
/// A bot's lane is this many times the sum of the two radii to each side: for getting in, and for getting out.
const LANE_WIDTH: [f32; 2] = [1.0, 1.15];
/// It reaches to a gap of this many times that sum: for a bot's own lane, and for one that is making way.
const LANE_LENGTH: [f32; 2] = [1.5, 0.4];
/// The lane of a body that is not steered is this many times as wide, and as long.
const UNSTEERED_LANE: [f32; 2] = [1.1, 2.0];
/// A bot within this share of that sum of the lane's middle steps to its own right.
const CENTRED: f32 = 0.01;
/// It leaves the lane at no less than this share of its top speed.
const LEAST_HASTE: f32 = 0.25;
/// One that goes ahead edges to its side by the angle with this tangent, and so finds any niche there.
const EDGING: f32 = 0.2;
/// It gets out from under a body that reaches into it by more than this share of that sum.
const INTRUDES: f32 = 0.025;
/// What a rank loses each time that it is passed on.
const RELAY_COST: f32 = 0.01;

/// A bot that must be made way for.
pub struct Demand {
    pub from: u32,
    /// The unit vector to go along.
    pub heading: Vec3,
    /// The share of its top speed to go at.
    pub haste: f32,
    /// Whether it goes ahead of the other, for want of room beside it.
    pub leads: bool,
    pub rank: f32,
    pub relays: u8,
    pub spares: Spares,
}

/// Whom a bot must make way for, and how. `last` is whom it did in the last tick.
#[inline]
pub fn demand(situation: &Situation, own: &Presence, last: Option<u32>) -> Option<Demand> {
    let mut highest: Option<Neighbour> = None;
    for other in situation.near.iter() {
        if other.presence.role == Role::Unsteered
            && other.gap() < -INTRUDES * other.radii
            && other.presence.heading == Vec3::ZERO
        {
            return Some(way_from_under(own, &other));
        }
        if presses(&other, (own, situation.moment.index), last == Some(other.index))
            && highest.is_none_or(|highest| other.presence.rank > highest.presence.rank)
        {
            highest = Some(other);
        }
    }
    Some(way_out(situation, own, &highest?))
}

#[inline]
fn presses(neighbour: &Neighbour, (own, index): (&Presence, u32), did_before: bool) -> bool {
    let other = neighbour.presence;
    let needed = match (own.role, other.role) {
        (Role::Queuing, Role::Joining) if other.relays == 0 => return false,
        (role, _) if role.stands() => Pressure::Standing,
        _ => Pressure::Everyone,
    };
    // It keeps making way for one that it has freed, unless that one only follows it.
    let goes_on = did_before && (own.role.stands() || own.heading.dot(other.heading) < 0.0);
    if !(other.pressure >= needed || goes_on) || (other.rank, index) <= (own.rank, neighbour.index) {
        return false;
    }
    if is_spared(own, other) {
        return false;
    }
    let ahead = -neighbour.way.dot(other.heading) * neighbour.distance;
    let mut width = LANE_WIDTH[usize::from(did_before)] * neighbour.radii;
    let is_relayed = other.relays > 0;
    let mut length = LANE_LENGTH[usize::from(is_relayed)] * neighbour.radii;
    // A body that is not steered will not slow down, so its lane is larger.
    if other.role == Role::Unsteered {
        let closing = (own.velocity - other.velocity).dot(neighbour.way);
        width *= UNSTEERED_LANE[0];
        length = (length * UNSTEERED_LANE[1]).max(closing * WARNING);
    }
    other.relays < MOST_RELAYS
        && ahead > 0.0
        && (is_relayed || ahead < other.remaining + neighbour.radii)
        && neighbour.gap() < length
        && neighbour.distance * neighbour.distance - ahead * ahead < width * width
}

/// Whether a bot may stay in the lane of one that presses.
fn is_spared(own: &Presence, other: &Presence) -> bool {
    let holds_its_place = match other.spares {
        Spares::Nobody => false,
        // Latecomers go round those who have gathered, or they would plough them outwards.
        Spares::Fellows => own.role == Role::Settled && own.shares_target_with(other),
        Spares::Rivals => own.holds_its_place(),
    };
    holds_its_place || (other.relays == 0 && other.role != Role::Unsteered && other.follows(&own.shape))
}

/// Straight away from a body that has no lane, such as the stand-in at a landing. Those behind make way in turn.
#[cold]
fn way_from_under(own: &Presence, other: &Neighbour) -> Demand {
    Demand {
        from: other.index,
        heading: own.shape.movable(-other.way).normalize_or(Vec3::X),
        haste: (LEAST_HASTE - 2.0 * other.gap() / other.radii).min(1.0),
        leads: false,
        rank: other.presence.rank - RELAY_COST,
        relays: 1,
        spares: Spares::Nobody,
    }
}

/// To the nearer side of the lane if there is room, else to the other, and else along it.
fn way_out(situation: &Situation, own: &Presence, other: &Neighbour) -> Demand {
    let (space, lane) = (situation.moment.space, other.presence.heading);
    let along = own.shape.movable(lane).normalize_or_zero();
    let aside = own.shape.movable((-other.way * other.distance).reject_from_normalized(lane));
    let side = if aside.length() > CENTRED * other.radii { aside.normalize() } else { -right_of(lane) };
    let has_room = |way: Vec3, metres: f32| {
        let (_, wall) = situation.room(way, space.layout.length_in_voxels(metres.max(0.0)));
        wall.is_none()
    };
    let scale = if other.presence.role == Role::Unsteered { UNSTEERED_LANE[0] } else { 1.0 };
    let width = LANE_WIDTH[1] * scale * other.radii;
    let mut demand = Demand {
        from: other.index,
        heading: side,
        haste: 1.0,
        leads: false,
        // A little less, so that the bot which it came from need not make way in turn.
        rank: other.presence.rank - RELAY_COST,
        relays: other.presence.relays + 1,
        spares: other.presence.spares,
    };
    if has_room(side, width - aside.length()) {
        // It slows as it gets out, so that it does not overshoot.
        demand.haste = (LEAST_HASTE + 2.0 * (1.0 - aside.length() / width)).min(1.0);
    } else if has_room(-side, width + aside.length()) {
        demand.heading = (along - side).normalize_or_zero();
    } else {
        demand.heading = (along + side * EDGING).normalize_or(side);
        demand.leads = true;
        // In a bend, the way that it came by may be the only one.
        let back = -own.heading;
        if back.dot(other.way) < 0.0 && !has_room(along, own.shape.radius / 2.0) {
            demand.heading = back;
        }
    }
    // It passes that on only among fellows who can go round each other.
    if demand.spares == Spares::Fellows && (demand.leads || !own.shares_target_with(other.presence)) {
        demand.spares = Spares::Nobody;
    }
    demand
}
