//! The velocity nearest to a bot's aim that meets no neighbour, and leads into no wall and off no ledge.

use glam::Vec3;

use super::{Situation, VELOCITY_LAG};
use crate::crowd::avoidance::{HORIZON, Limit, PARTING, Solver, is_entangled, limit_for};
use crate::crowd::nearby::{Neighbour, Presence, Role};

/// It turns away from at most so many walls.
const MOST_WALLS: usize = 3;
/// A bot that stands moves only for a body that overlaps it by this share of their radii.
const OVERLAP: f32 = 0.01;

pub struct Dodge {
    pub velocity: Vec3,
    /// The normal of the first wall that was in the way.
    pub wall: Option<Vec3>,
    /// Whether any neighbour had a say.
    pub is_among_others: bool,
}

/// `clear` is a velocity known to meet none.
#[inline]
pub fn dodge(
    situation: &Situation,
    own: &Presence,
    aim: Vec3,
    clear: Option<Vec3>,
    heeds_walls: bool,
    solver: &mut Solver,
) -> Dodge {
    let (space, options) = (situation.moment.space, situation.options);
    let (keeps_still, horizon) = (own.keeps_still(), horizon(own, options.speed));
    solver.begin(aim);
    let mut is_among_others = false;
    // The later limits win: those of the nearest, and then of bodies that will not dodge.
    let mut heed = |other: Neighbour| {
        if is_entangled(&other) {
            solver.push(own.shape.movable(other.way) * (other.gap() / PARTING));
            is_among_others = true;
        } else if (!keeps_still || other.gap() < -OVERLAP * other.radii)
            && let Some(limit) = limit_for(own, aim, &other, horizon)
        {
            solver.add(limit);
            is_among_others = true;
        }
    };
    let mut has_unsteered = false;
    for wants_unsteered in [false, true] {
        for other in situation.near.iter().rev() {
            let is_unsteered = other.presence.role == Role::Unsteered;
            has_unsteered |= is_unsteered;
            if is_unsteered == wants_unsteered {
                heed(other);
            }
        }
        if !has_unsteered {
            break;
        }
    }
    let (mut chosen, mut first_wall) = (solver.solve(options.speed), None);
    if Some(chosen) == clear || !heeds_walls {
        return Dodge { velocity: chosen, wall: None, is_among_others };
    }
    for _ in 0..MOST_WALLS {
        let (way, speed) = chosen.normalize_and_length();
        if speed == 0.0 {
            break;
        }
        // It looks twice as far as it needs to stop, and may use up the room that it finds in that time.
        let time = speed / options.acceleration + VELOCITY_LAG + situation.interval;
        let reach = space.layout.length_in_voxels(speed * time);
        let (room, Some(normal)) = situation.room(way, reach) else { break };
        let normal = normal.as_vec3();
        first_wall.get_or_insert(normal);
        solver.add(Limit { normal, least: way.dot(normal) * (room * space.layout.voxel_size) as f32 / time });
        chosen = solver.solve(options.speed);
    }
    Dodge { velocity: chosen, wall: first_wall, is_among_others }
}

/// How many seconds ahead it foresees meetings.
#[inline]
fn horizon(own: &Presence, speed: f32) -> f32 {
    if own.role.stands() || own.role == Role::Entering {
        // It must get close to others.
        HORIZON / 2.0
    } else if own.remaining < HORIZON * speed {
        // What lies past its target is not in its way.
        (own.remaining / speed).max(HORIZON / 4.0)
    } else {
        HORIZON
    }
}
