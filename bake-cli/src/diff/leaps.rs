//! The drops, climbs and jumps that a walker has gained or lost.
//!
//! A ledge has many, and a small edit shifts them along it. So one counts only if the other map has no short way
//! between the same two places, and those that lie together are told as one.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use navbake_core::grid::Span;
use navbake_runtime::{AgentId, Leap, PathRequest, Search, Status, Traversals, World};
use rustc_hash::FxHashSet;

use super::blame::Suspects;
use super::{Difference, NEW, OLD};
use crate::text::{count, leap_limits, position};

/// How far an end may have shifted, in metres.
const SHIFT: f32 = 0.5;
/// A way that is up to this many metres longer than a leap makes up for it.
const DETOUR: f32 = 6.0;
/// Plenty for so short a way.
const MAX_NODES: u32 = 2000;
/// Leaps lie together if they start in touching cubes of this many metres.
const CUBE: f32 = 3.0;

pub fn differences(
    worlds: &[World; 2],
    agents: [AgentId; 2],
    agent: &str,
    suspects: &Suspects,
) -> Vec<Difference> {
    let limits = [OLD, NEW].map(|side| {
        let agent = worlds[side].map().agents().nth(agents[side].index());
        Vec::from_iter(agent.iter().flat_map(leap_limits))
    });
    // Where a limit has changed, that is told as a change of the agent.
    let kinds: Vec<_> =
        limits[NEW].iter().filter(|limit| limits[OLD].contains(limit)).map(|&(kind, _)| kind).collect();
    if kinds.is_empty() {
        return Vec::new();
    }
    let leaps = [OLD, NEW].map(|side| worlds[side].leaps(agents[side]));
    let key = |leap: &Leap| (leap.id, [leap.from, leap.to].map(|end| end.map(f32::to_bits)));
    let (mut found, mut search) = (Vec::new(), Search::new());
    for (side, word, verb) in [(OLD, "traversal_removed", "lost"), (NEW, "traversal_added", "gained")] {
        let (other, twins) = (1 - side, FxHashSet::from_iter(leaps[1 - side].iter().map(key)));
        for &kind in &kinds {
            let may_use = Traversals::only([kind]);
            let alone = leaps[side].iter().filter(|leap| {
                let request = || PathRequest::new(agents[other], leap.from, leap.to).may_use(may_use.clone());
                worlds[side].traversal_kind(leap.id) == Some(kind)
                    && !twins.contains(&key(leap))
                    && !has_short_way(&worlds[other], request(), &mut search)
            });
            for group in groups_of(alone) {
                let middle = group[group.len() / 2];
                let mut what = format!("{} {verb} for {agent}", count(group.len(), kind));
                let (from, to) = (Vec3::from(middle.from), Vec3::from(middle.to));
                let causes = suspects.for_room([from.min(to).into(), from.max(to).into()], middle.from);
                // With causes, the message has only their places, and one node can be a whole level.
                if !causes.is_empty() {
                    what += &format!(" near {}", position(middle.from));
                }
                found.push(Difference { causes, ..Difference::new(word, &[kind], what, Some(middle.from)) });
            }
        }
    }
    found
}

fn has_short_way(world: &World, request: PathRequest, search: &mut Search) -> bool {
    let straight = Vec3::from(request.from).distance(request.to.into());
    let status = search.run(world, &request.max_nodes(MAX_NODES));
    let path = search.path();
    status == Status::Found
        && path.start_snapped().max(path.goal_snapped()) <= SHIFT
        && path.length() <= straight + DETOUR
}

fn groups_of<'a>(leaps: impl Iterator<Item = &'a Leap>) -> Vec<Vec<&'a Leap>> {
    let mut cubes = BTreeMap::<[i32; 3], Vec<&Leap>>::new();
    for leap in leaps {
        // A damaged map's end can be anywhere.
        let cube = (Vec3::from(leap.from) / CUBE).floor().as_ivec3().clamp(IVec3::MIN / 2, IVec3::MAX / 2);
        cubes.entry(cube.into()).or_default().push(leap);
    }
    let mut groups = Vec::new();
    while let Some(first) = cubes.pop_first() {
        let (mut group, mut stack) = (Vec::new(), vec![first]);
        while let Some((cube, leaps)) = stack.pop() {
            group.extend(leaps);
            let touching = Span::unit(cube.into()).grown(1).points();
            stack.extend(touching.filter_map(|next| cubes.remove_entry(&next.to_array())));
        }
        groups.push(group);
    }
    groups
}
