//! How soon a bot must brake for the corners ahead.
//!
//! A body that takes a turn of angle θ at speed v, and can accelerate by a, swings wide by (v sin θ)² / 2a. If
//! it may swing by s, it can take the turn at the speed from which it could stop within s / sin² θ. So a
//! corner counts as a full stop that much farther on, whatever the body's acceleration.

use glam::DVec3;

use super::{Stance, measured};
use crate::space::Waypoint;

/// A bot may swing wide by this share of its radius.
const SWING: f64 = 0.5;
/// A path rounds a wall's end in several small bends. Those within this many radii count as one turn.
const TURN_LENGTH: f64 = 2.0;
/// So many waypoints are looked at.
const LOOKAHEAD: usize = 8;

/// The distance past the first waypoint within which the bot must be able to stop, in voxels. It is infinite
/// if nothing but the end of the path calls for that.
pub fn braking_room(stance: &Stance, waypoints: &[Waypoint]) -> f64 {
    let radius = f64::from(stance.space.radius().max(1));
    let waypoints = &waypoints[..waypoints.len().min(LOOKAHEAD)];
    let (mut room, mut so_far, mut before) = (f64::INFINITY, 0.0, stance.at);
    for (index, waypoint) in waypoints.iter().enumerate() {
        let corner = stance.voxels(waypoint.position);
        let way_in = measured(stance.space, corner - before);
        if index > 0 {
            so_far += way_in.length();
        }
        if so_far >= room {
            break;
        }
        if waypoint.door.is_some() || waypoint.traversal.is_some() {
            return so_far;
        }
        let mut way_out = DVec3::ZERO;
        for later in &waypoints[index + 1..] {
            way_out = measured(stance.space, stance.voxels(later.position) - corner);
            if way_out.length() >= TURN_LENGTH * radius {
                break;
            }
        }
        if let (Some(way_in), Some(way_out)) = (way_in.try_normalize(), way_out.try_normalize()) {
            let cosine = way_in.dot(way_out).clamp(0.0, 1.0);
            room = room.min(so_far + SWING * radius / (1.0 - cosine * cosine));
        }
        before = corner;
    }
    room
}
