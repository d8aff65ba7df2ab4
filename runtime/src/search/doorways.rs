//! Turns the points of a path into waypoints, naming each door that must be opened just before it.

use glam::DVec3;

use super::shortcut::rounded;
use crate::space::{OpenSpace, Opens, Sight, Waypoint};

/// How far before a closed door's reach its waypoint lies, in voxels.
const STAND_OFF: f64 = 0.5;

/// Adds the waypoints after the first of one segment, and returns the number of boxes that it crossed.
pub fn add_segment(space: &OpenSpace, from: DVec3, to: DVec3, waypoints: &mut Vec<Waypoint>) -> u32 {
    let (mut boxes, mut steps) = (0, u32::MAX);
    if !matches!(space.filter.opens, Opens::None) {
        let mut last = from;
        Sight::new(from, to).walk_past_gates(space, &mut steps, &mut |gates, fraction| {
            for &gate in gates.iter().filter(|&&gate| !gate.is_open_pose() && space.would_open(gate.door())) {
                let door = space.map.obstacle_id(gate.door());
                if waypoints.iter().any(|waypoint| waypoint.door == door) {
                    continue;
                }
                let stop =
                    rounded(space.layout, from.move_towards(to, from.distance(to) * fraction - STAND_OFF));
                // Rounding moves the stop off the line, so both parts are tested again.
                let is_ahead = (stop - last).dot(to - from) > 0.0;
                if is_ahead
                    && [(last, stop), (stop, to)].iter().all(|&(a, b)| space.sees_counting(a, b, &mut boxes))
                {
                    last = stop;
                }
                let position = space.layout.to_metres(last);
                match waypoints.last_mut() {
                    Some(waypoint) if *waypoint == Waypoint::at(position) => waypoint.door = door,
                    _ => waypoints.push(Waypoint { position, door }),
                }
            }
        });
    }
    waypoints.push(Waypoint::at(space.layout.to_metres(to)));
    boxes + (u32::MAX - steps)
}
