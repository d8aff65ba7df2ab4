//! Turns the points of a line into waypoints, naming each door that must be opened just before it.

use glam::{DVec3, Vec3Swizzles};
use navbake_formats::records::Gate;

use crate::space::{OpenSpace, Sight, Stand, Waypoint};

/// How far a door's waypoint lies before the space that its closed leaf takes, in voxels.
const STAND_OFF: f64 = 0.5;

/// Adds the waypoints after the first of one segment, and returns the number of boxes that it crossed.
pub fn add_segment(space: &OpenSpace, from: DVec3, to: DVec3, waypoints: &mut Vec<Waypoint>) -> u32 {
    let boxes = if space.filter.opens_any_door() { add_stops(space, from, to, waypoints) } else { 0 };
    waypoints.push(Waypoint::at(space.layout.to_metres(to)));
    boxes
}

/// Adds a waypoint before each closed door on the segment that no earlier one names.
fn add_stops(space: &OpenSpace, from: DVec3, to: DVec3, waypoints: &mut Vec<Waypoint>) -> u32 {
    let (mut boxes, mut last) = (0, from);
    let crossed = for_each_gated_box(space, from, to, &mut |gates, fraction| {
        for gate in gates
            .iter()
            .filter(|gate| !gate.is_area() && !gate.is_open_pose() && space.would_open(gate.door()))
        {
            let door = space.map.obstacle_id(gate.door());
            if waypoints.iter().any(|waypoint| waypoint.door == door) {
                continue;
            }
            let mut stop = from.move_towards(to, from.distance(to) * fraction - STAND_OFF);
            if let Some(gait) = space.gait() {
                stop = space.walk_towards(gait, from, stop).unwrap_or(last);
            }
            let stop = space.rounded(stop);
            // Rounding moves the stop off the line, so both parts are tested again. If either fails, the
            // door is opened from the last point.
            let is_ahead = (stop - last).dot(to - from) > 0.0;
            if is_ahead
                && space.sees_counting(last, stop, &mut boxes)
                && space.sees_counting(stop, to, &mut boxes)
            {
                last = stop;
            }
            let position = space.layout.to_metres(last);
            match waypoints.last_mut() {
                Some(waypoint) if *waypoint == Waypoint::at(position) => waypoint.door = door,
                _ => waypoints.push(Waypoint { door, ..Waypoint::at(position) }),
            }
        }
    });
    boxes + crossed
}

/// `enter` hears the gates of each box on the segment that has any, and the fraction at which it is entered.
/// Returns the number of all its boxes.
fn for_each_gated_box(space: &OpenSpace, from: DVec3, to: DVec3, enter: &mut dyn FnMut(&[Gate], f64)) -> u32 {
    let Some(gait) = space.gait() else {
        let mut allowance = u32::MAX;
        Sight::new(from, to).walk_past_gates(space, &mut allowance, enter);
        return u32::MAX - allowance;
    };
    let mut boxes = 0;
    if let Some(start) = space.stand_at(gait, from) {
        // The segment is known to be clear.
        _ = space.stride(gait, start, [from.xz(), to.xz()], |Stand { piece, .. }, [entered, _]| {
            boxes += 1;
            enter(piece.cell.gates(piece.piece), entered);
        });
    }
    boxes
}
