//! Explains a route that is lost.

use navbake_runtime::{Change, DoorState, Doors, ObstacleId, ObstacleKind, Search, Status};
use serde_json::{Value, json};

use super::blocker::{Blocker, BlockerKind};
use super::changes::{self, NodeChange, centre, corners_of, diagonal, distance_to};
use super::needed::only_needed;
use super::routes::{End, with_ends};
use super::thinner::Thinner;
use super::{Failure, Subject, blockers, piles};
use crate::bake::NodeKind;
use crate::survey::{AgentSpace, of_kind, open_every_door};
use crate::text::{corners, number, point, position};
use crate::view::{Mark, MarkKind};

/// The most remedies that one failure lists.
const LISTED: usize = 6;

/// Objects whose removal, all at once, restores the route.
struct Remedy {
    blockers: Vec<Blocker>,
    /// Whether closed doors are in the way as well.
    needs_doors: bool,
}

/// The failure with no cause.
pub fn bare([from, to]: [&End; 2]) -> Failure {
    with_ends(Failure::new("unreachable", format!("{} is cut off from {}", to.name, from.name)), [from, to])
}

pub fn explain(subject: &Subject, space: AgentSpace, ends: [&End; 2], thinner: &mut Thinner) -> Failure {
    let mut failure = bare(ends);
    let points = ends.map(|end| end.snapped);
    let remedies = remedies(subject, space, points);
    let moved = moved_end(subject, space, ends);
    // A moved marker is the cause, and then every remedy is only a candidate.
    let first = if moved.is_none() { remedies.first() } else { None };
    let others = &remedies[usize::from(first.is_some())..];
    if let Some(marker) = moved {
        failure.message += &format!(", as {marker}");
        failure.marks.insert(0, marker.mark());
    } else if let Some(first) = first {
        failure.message += &format!(" by {}", first.text());
        failure.marks.splice(..0, first.blockers.iter().map(mark));
    } else {
        failure = with_dead_end(subject, space, points, failure);
    }
    if !others.is_empty() {
        let others: Vec<_> = others.iter().map(Remedy::text).collect();
        failure.details.push(format!("other candidates: {}", others.join("; ")));
    }
    let as_json = |remedy: &Remedy| remedy.blockers.iter().map(json).collect::<Value>();
    let failure = failure
        .fact("blockers", first.map_or(json!([]), as_json))
        .fact("needs_doors", first.is_some_and(|first| first.needs_doors))
        .fact("candidates", others.iter().map(as_json).collect::<Value>());
    with_radius(failure, space, thinner.largest(space, points))
}

/// The marker at one end, if the route would hold with it where it was at the bake.
fn moved_end<'a>(subject: &Subject<'a>, space: AgentSpace, [from, to]: [&End; 2]) -> Option<&'a NodeChange> {
    [[to, from], [from, to]].into_iter().find_map(|[end, other]| {
        let change = changes::of_node(subject.changes, (NodeKind::Marker, &end.name))?;
        space.world.is_reachable(&space.request(centre(change.old?), other.point)).then_some(change)
    })
}

/// The likeliest first.
fn remedies(subject: &Subject, space: AgentSpace, points: [[f32; 3]; 2]) -> Vec<Remedy> {
    let mut found = Vec::new();
    let doors = closed_doors(subject, space, points);
    let doors_suffice = doors.is_some();
    found.extend(doors.map(|blockers| Remedy { blockers, needs_doors: false }));
    for blockers in objects_between(subject, space, points) {
        found.push(Remedy { blockers, needs_doors: false });
    }
    let is_closed = |id| space.world.door_state(id) == Some(DoorState::Closed);
    if !doors_suffice && of_kind(subject.map, ObstacleKind::Door).any(is_closed) {
        let mut open = space.world.clone();
        open_every_door(&mut open);
        for blockers in objects_between(subject, space.in_world(&open, space.agent), points) {
            found.push(with_stuck_doors(Remedy { blockers, needs_doors: true }, space, points));
        }
    }
    found.sort_by_key(|remedy| remedy.blockers.iter().map(Blocker::rank).max());
    let mut kept = Vec::<Remedy>::new();
    for remedy in found {
        let is_same = |other: &Remedy| {
            other.blockers.len() == remedy.blockers.len()
                && other.blockers.iter().all(|one| remedy.blockers.contains(one))
        };
        if !kept.iter().any(is_same) {
            kept.push(remedy);
        }
    }
    kept.truncate(LISTED);
    kept
}

/// The sets of objects that each keep two points apart.
fn objects_between(subject: &Subject, space: AgentSpace, points: [[f32; 3]; 2]) -> Vec<Vec<Blocker>> {
    let components = points.map(|point| space.component_at(space.snapped(point).ok()?));
    let [Some(from), Some(to)] = components else { return Vec::new() };
    if from == to {
        return Vec::new();
    }
    let mut found = blockers::remedies(subject, space, [from, to]);
    found.extend(piles::find(subject, space, [from, to], &found));
    found
}

/// Marks the doors of a remedy that the rule has closed, and that were found in the way once opened.
fn with_stuck_doors(mut remedy: Remedy, space: AgentSpace, [from, to]: [[f32; 3]; 2]) -> Remedy {
    let mut removals = Vec::new();
    for blocker in remedy.blockers.iter_mut().filter(|blocker| blocker.kind == BlockerKind::OpenDoor) {
        let door = space.world.map().obstacle(&blocker.name);
        if let Some(door) = door.filter(|&id| space.world.door_state(id) == Some(DoorState::Closed)) {
            blocker.kind = BlockerKind::StuckDoor;
            removals.push(Change::Remove(door));
        }
    }
    if removals.len() == remedy.blockers.len() {
        let mut world = space.world.clone();
        remedy.needs_doors = world.apply(removals).is_err() || !world.is_reachable(&space.request(from, to));
    }
    remedy
}

/// The doors to open, if that is all it takes. None of them is needless.
fn closed_doors(subject: &Subject, space: AgentSpace, [from, to]: [[f32; 3]; 2]) -> Option<Vec<Blocker>> {
    let mut search = Search::new();
    let request = space.request(from, to);
    if search.run(space.world, &request.clone().doors(Doors::all())) != Status::Found {
        return None;
    }
    let suffice = |doors: &[ObstacleId]| {
        let mut world = space.world.clone();
        world.apply(doors.iter().copied().map(Change::Open)).is_ok() && world.is_reachable(&request)
    };
    let doors = search.path().waypoints().iter().filter_map(|corner| corner.door).collect::<Vec<_>>();
    if doors.is_empty() || !suffice(&doors) {
        return None;
    }
    let blocker = |door| {
        let key = (NodeKind::Obstacle, subject.map.obstacle_info(door)?.name);
        let index = subject.nodes.binary_search_by_key(&key, |node| node.key()).ok()?;
        Blocker::of(subject, space.world, &subject.nodes[index])
    };
    only_needed(doors, suffice).into_iter().map(blocker).collect()
}

/// Where the way ends, for when nothing stands in it: a floor or a stair may be gone.
fn with_dead_end(
    subject: &Subject,
    space: AgentSpace,
    [from, to]: [[f32; 3]; 2],
    mut failure: Failure,
) -> Failure {
    failure.details.push("no object was found whose removal restores it".into());
    if space.walks
        && let [Some(start), Some(goal)] = [from, to].map(|feet| under(subject, feet))
    {
        // A point above a table drops onto the table.
        let [from, to] = [from, to].map(position);
        failure.details.push(format!("the start is on {start} at {from}, and the goal on {goal} at {to}"));
    }
    let (path, _) = space.path(&space.request(from, to).closest(true));
    let Some(&end) = path.last() else { return failure };
    failure.details.push(format!("the nearest reachable place is {}", position(end)));
    let distance = |corners| distance_to(corners, end).to_bits();
    let changes = subject.changes.iter().filter(|change| change.is_solid());
    let nearest = changes.min_by_key(|change| change.old.into_iter().chain(change.new).map(distance).min());
    failure.details.extend(nearest.map(|change| format!("the nearest change: {change}")));
    failure.fact("nearest", point(end)).mark(MarkKind::Blocker, "as far as it gets", &path)
}

/// The smallest solid whose box a walker's feet touch.
pub fn under<'a>(subject: &Subject<'a>, feet: [f32; 3]) -> Option<&'a str> {
    let solids =
        subject.nodes.iter().filter(|node| matches!(node.kind, NodeKind::Static | NodeKind::Obstacle));
    let boxes = solids.map(|node| (corners_of(subject.map, node), node.name));
    let near = boxes.filter(|&(corners, _)| distance_to(corners, feet) <= subject.map.voxel_size());
    near.min_by_key(|&(corners, _)| diagonal(corners).to_bits()).map(|(_, name)| name)
}

fn with_radius(failure: Failure, space: AgentSpace, largest: Option<(f32, Vec<[f32; 3]>)>) -> Failure {
    let failure = failure.fact("largest_radius", largest.as_ref().map(|&(radius, _)| number(radius)));
    let Some((radius, path)) = largest else {
        return failure.detail("no radius would pass, not even 0".into());
    };
    // The thinner agent's path leaves the start's component for the last time at the tight spot.
    let pinch = path
        .first()
        .and_then(|&start| space.component_at(start))
        .and_then(|home| space.last_point_in(home, &path, space.world.map().voxel_size() / 2.0));
    let place = pinch.map(|at| format!("; the way narrows at {}", position(at))).unwrap_or_default();
    let failure = failure.detail(format!("the largest radius that passes is {radius} m{place}"));
    match pinch {
        Some(at) => failure.mark(MarkKind::Narrow, &format!("narrow: a radius of {radius} m passes"), &[at]),
        None => failure,
    }
}

impl Remedy {
    fn text(&self) -> String {
        let one = |blocker: &Blocker| {
            let Blocker { name, kind, .. } = blocker;
            let stuck =
                if *kind == BlockerKind::StuckDoor { ", which blocks the way even when open" } else { "" };
            let kind =
                if *kind == BlockerKind::Static { String::new() } else { format!("the {} ", kind.noun()) };
            let change = blocker.change.map(|verb| format!(", {verb} since the bake")).unwrap_or_default();
            format!("{kind}{name} at {}{change}{stuck}", position(centre(blocker.corners)))
        };
        let doors = self.needs_doors.then(|| "closed doors".to_owned());
        let has_clauses =
            self.blockers.iter().any(|one| one.change.is_some() || one.kind == BlockerKind::StuckDoor);
        let parts: Vec<_> = self.blockers.iter().map(one).chain(doors).collect();
        parts.join(if has_clauses { ", and " } else { " and " })
    }
}

fn json(blocker: &Blocker) -> Value {
    json!({
        "name": blocker.name,
        "kind": blocker.kind.noun().replace(' ', "_"),
        "position": point(centre(blocker.corners)),
        "bounds": corners(blocker.corners),
        "change": blocker.change,
    })
}

fn mark(blocker: &Blocker) -> Mark {
    Mark {
        label: blocker.name.clone(),
        kind: MarkKind::Blocker,
        points: Vec::new(),
        boxes: vec![blocker.corners],
    }
}
