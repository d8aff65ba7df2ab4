//! Joins the waypoints of a path's legs at the traversals between them.

use super::itinerary::Leg;
use crate::query::Hop;
use crate::space::Waypoint;

/// A leg of no length has its one point twice.
pub fn drop_repeated_end(waypoints: &mut Vec<Waypoint>) {
    if matches!(waypoints[..], [.., before, last] if before == last) {
        waypoints.pop();
    }
}

/// Ends a leg's waypoints exactly at the start of a hop, with one that names it.
pub fn start_traversal(waypoints: &mut Vec<Waypoint>, hop: &Hop) {
    drop_repeated_end(waypoints);
    let start = Waypoint { traversal: Some(hop.id), ..Waypoint::at(hop.from.position) };
    match waypoints.last_mut() {
        Some(last) if *last == Waypoint::at(start.position) => *last = start,
        _ => waypoints.push(start),
    }
}

/// A walker's leg can start a little aside from where its hop ends, if that is in a nook. The end is then put in.
pub fn pin_landings(waypoints: &mut Vec<Waypoint>, legs: &[Leg]) {
    let (mut hops, mut index) = (legs.iter().filter_map(|leg| leg.hop), 1);
    while index < waypoints.len() {
        if waypoints[index - 1].traversal.is_some()
            && let Some(hop) = hops.next().filter(|hop| hop.to.position != waypoints[index].position)
        {
            waypoints.insert(index, Waypoint::at(hop.to.position));
        }
        index += 1;
    }
}
