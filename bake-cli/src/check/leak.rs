//! Explains a route that should not exist.

use glam::Vec3;
use navbake_runtime::{Search, Sector, Traversals, World};
use serde_json::Value;

use super::changes::{corners_of, diagonal, distance_to};
use super::routes::{End, with_ends};
use super::{Failure, Subject};
use crate::bake::NodeKind;
use crate::session::lookup::traversal_name;
use crate::survey::{AgentSpace, samples};
use crate::text::{number, point, position, some_of};
use crate::view::MarkKind;

/// The most changed nodes that a leak lists.
const LISTED_CHANGES: usize = 5;
/// The most sectors or corners of a path that are put in words. JSON has every corner.
const LISTED_POINTS: usize = 20;
/// A node within this many metres of a gap is beside it.
const NEARBY: f32 = 0.5;

/// Where a path passes from one sector into another.
struct Crossing<'a> {
    sectors: [Sector<'a>; 2],
    at: [f32; 3],
    door: Option<&'a str>,
}

pub fn explain(subject: &Subject, space: AgentSpace, from: &End, to: &End) -> Failure {
    let world = space.world;
    let (path, length) = space.path(&space.request(from.point, to.point));
    let crossings = crossings(world, &path);
    let exit = way_out(subject, &crossings);
    let traversal = needed_traversal(space, from, to);
    let (at, door, through) = match traversal {
        Some((name, at)) => (at, None, format!("the traversal {name}")),
        None => {
            let at = exit.map(|exit| exit.at).or_else(|| tightest(world, &path)).unwrap_or(from.point);
            let door = exit.and_then(|exit| exit.door);
            (at, door, door.map_or_else(|| gap_text(subject, at), |door| format!("{door}, which is open")))
        }
    };
    let message = format!(
        "{} is not sealed from {}: it leaks at {} through {through}",
        to.name,
        from.name,
        position(at)
    );
    let mut failure = Failure::new("leak", message)
        .fact("position", point(at))
        .fact("door", door)
        .fact("traversal", traversal.map(|(name, _)| name))
        .fact("length", number(length));
    let changes = subject
        .changes
        .iter()
        .filter(|change| change.is_solid() && change.old.is_some_and(|old| is_by(old, at)));
    failure.details.extend(changes.take(LISTED_CHANGES).map(|change| format!("since the bake, {change}")));
    let failure = failure.mark(MarkKind::Leak, &format!("leaks through {through}"), &[at]);
    with_ends(with_way(failure, world, &path, MarkKind::Leak), [from, to])
}

/// The name and the start of the traversal that first takes the way out of where the agent gets without any.
fn needed_traversal<'a>(space: AgentSpace<'a>, from: &End, to: &End) -> Option<(&'a str, [f32; 3])> {
    let needs_none =
        |goal| space.world.is_reachable(&space.request(from.point, goal).may_use(Traversals::none()));
    if needs_none(to.point) {
        return None;
    }
    let mut search = Search::new();
    let _ = search.run(space.world, &space.request(from.point, to.point));
    let legs = search.path().waypoints().windows(2);
    let way_out = legs.filter(|leg| leg[0].traversal.is_some()).find(|leg| !needs_none(leg[1].position))?[0];
    Some((traversal_name(space.world, way_out.traversal?), way_out.position))
}

/// Adds a path to a failure: its sectors, its corners and its line.
pub fn with_way(mut failure: Failure, world: &World, path: &[[f32; 3]], kind: MarkKind) -> Failure {
    let crossings = crossings(world, path);
    if let Some(first) = crossings.first() {
        let names = crossings.iter().map(|Crossing { sectors: [_, next], door, .. }| match door {
            Some(door) => format!("{} by {door}", next.name),
            None => next.name.to_owned(),
        });
        let names: Vec<_> = [first.sectors[0].name.to_owned()].into_iter().chain(names).collect();
        failure.details.push(format!("sectors: {}", some_of(&names, LISTED_POINTS)));
    }
    let corners: Vec<_> = path.iter().copied().map(position).collect();
    failure
        .detail(format!("path: {}", some_of(&corners, LISTED_POINTS)))
        .fact("path", path.iter().copied().map(point).collect::<Value>())
        .mark(kind, "", path)
}

fn crossings<'a>(world: &'a World, path: &[[f32; 3]]) -> Vec<Crossing<'a>> {
    let map = world.map();
    let along = samples(path, map.voxel_size() / 2.0);
    let along: Vec<_> = along.filter_map(|at| Some((map.sector_info(world.sector_at(at)?)?, at))).collect();
    let changes = along.windows(2).filter(|pair| pair[0].0.id != pair[1].0.id);
    let crossings = changes.map(|pair| {
        let [(before, from), (after, to)] = [pair[0], pair[1]];
        let sectors = [before, after];
        let at = Vec3::from(from).midpoint(to.into());
        let openings =
            map.openings_of(sectors[0].id).filter(|opening| opening.sectors.contains(&sectors[1].id));
        let nearest = openings.min_by_key(|opening| {
            let (middle, half) = (Vec3::from(opening.position), Vec3::from(opening.size) / 2.0);
            distance_to([(middle - half).into(), (middle + half).into()], at.into()).to_bits()
        });
        let door = nearest.and_then(|opening| map.obstacle_info(opening.door?)).map(|door| door.name);
        Crossing { sectors, at: at.into(), door }
    });
    crossings.filter(|crossing| !crossing.sectors.iter().all(|side| side.outdoors && !side.named)).collect()
}

/// The crossing to blame: where the last bake had a solid, else a gap to the outdoors, else the way out of the
/// smaller of the two end rooms.
fn way_out<'a>(subject: &Subject, crossings: &'a [Crossing<'a>]) -> Option<&'a Crossing<'a>> {
    let (first, last) = (crossings.first()?, crossings.last()?);
    let was_solid = |crossing: &&Crossing| {
        let solids = subject.changes.iter().filter(|change| change.is_solid());
        solids.filter_map(|change| change.old).any(|old| is_by(old, crossing.at))
    };
    let gaps = || crossings.iter().filter(|crossing| crossing.door.is_none());
    let size = |sector: &Sector| (sector.outdoors, sector.volume);
    let by_size = if size(&first.sectors[0]) < size(&last.sectors[1]) { first } else { last };
    let outdoors = || gaps().find(|crossing| crossing.sectors[0].outdoors != crossing.sectors[1].outdoors);
    gaps().find(was_solid).or_else(outdoors).or(Some(by_size))
}

fn is_by(corners: [[f32; 3]; 2], point: [f32; 3]) -> bool {
    distance_to(corners, point) < NEARBY
}

/// For a path that stays in one sector: where the solids on all sides come closest.
fn tightest(world: &World, path: &[[f32; 3]]) -> Option<[f32; 3]> {
    // In metres. Anything wider is open space.
    const FAR: f32 = 8.0;
    let clearance = |at: [f32; 3], way: Vec3| {
        world.ray_cast(at, (Vec3::from(at) + way * FAR).into()).map_or(FAR, |hit| hit.distance)
    };
    let cross_section = |&at: &[f32; 3]| {
        let mut widths = Vec3::AXES.map(|axis| clearance(at, axis) + clearance(at, -axis));
        widths.sort_unstable_by(f32::total_cmp);
        (widths[0] * widths[1]).to_bits()
    };
    samples(path, world.map().voxel_size()).min_by_key(cross_section)
}

/// Names the static nodes around a gap.
fn gap_text(subject: &Subject, at: [f32; 3]) -> String {
    let statics = subject.nodes.iter().filter(|node| node.kind == NodeKind::Static);
    let mut near: Vec<_> = statics.map(|node| (corners_of(subject.map, node), node.name)).collect();
    near.retain(|&(corners, _)| is_by(corners, at));
    near.sort_by_key(|&(corners, _)| (distance_to(corners, at).to_bits(), diagonal(corners).to_bits()));
    let names: Vec<_> = near.into_iter().take(2).map(|(_, name)| name).collect();
    if names.is_empty() { "a gap".into() } else { format!("a gap by {}", names.join(" and ")) }
}
