//! Finds the objects whose removal would restore a route.
//!
//! Taking an object away changes free space only around it. So each suspect is left out of a bake of just
//! that box, which tells which of the level's components it keeps apart.

use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::kernels::bounding_voxels;
use navbake_core::sets::DisjointSets;
use navbake_runtime::{AgentId, Change, ComponentId, DoorState, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocker::Blocker;
use super::needed::only_needed;
use super::{Subject, states};
use crate::bake::{BakeOptions, NodeKind, Progress, SourceNode, bake};
use crate::import::Level;
use crate::scene::{Part, Scene, Triangle};
use crate::survey::AgentSpace;

/// The search ends with this many remedies, or once it has baked this many blocks.
const REMEDIES: usize = 4;
pub const BLOCKS: u64 = 6000;

/// Pairs of components that become one.
type Joins = Vec<[ComponentId; 2]>;

/// Sets of objects, mostly of one, that each keep two components apart. The likeliest comes first.
pub fn remedies(subject: &Subject, space: AgentSpace, ends: [ComponentId; 2]) -> Vec<Vec<Blocker>> {
    let suspects = subject.nodes.iter().filter(|node| is_between(space, node.span, ends));
    let mut suspects: Vec<_> =
        suspects.filter_map(|node| Some((Blocker::of(subject, space.world, node)?, node))).collect();
    suspects.sort_by_key(|(blocker, _)| blocker.rank());
    let mut found = Vec::new();
    // The objects that join something when they are gone, but not the ends.
    let mut partial = Vec::<(Blocker, Joins)>::new();
    let mut blocks = 0;
    for (blocker, node) in suspects {
        let is_static = node.kind == NodeKind::Static;
        let is_spent = blocks > BLOCKS || found.len() >= REMEDIES;
        // An obstacle is removed without a bake, so a few more of those are tried.
        if is_spent && (is_static || found.len() >= 2 * REMEDIES) {
            continue;
        }
        blocks += space.around(node.span).blocks().volume();
        let joins = joins_without(subject, space, &[node]).unwrap_or_default();
        if connects(joins.iter(), ends) {
            found.push(vec![blocker]);
        } else if found.is_empty() && !joins.is_empty() {
            partial.push((blocker, joins));
            found.extend(together(&partial, ends));
        }
    }
    found
}

/// Whether taking all these nodes away at once connects the two components.
pub fn is_remedy(
    subject: &Subject,
    space: AgentSpace,
    nodes: &[&SourceNode],
    ends: [ComponentId; 2],
) -> bool {
    !nodes.is_empty()
        && is_between(space, span_of(nodes), ends)
        && joins_without(subject, space, nodes).is_some_and(|joins| connects(joins.iter(), ends))
}

pub fn span_of(nodes: &[&SourceNode]) -> Span {
    nodes.iter().map(|node| node.span).fold(Span::EMPTY, Span::union)
}

/// Whether one of the two components, and any other that is no pocket, come up to a solid in `span`.
fn is_between(space: AgentSpace, span: Span, ends: [ComponentId; 2]) -> bool {
    let mut first = None;
    let (mut has_two, mut has_end) = (false, false);
    for part in space.parts_in(space.around(span)) {
        let is_end = ends.contains(&part.component);
        has_end |= is_end;
        if is_end || part.sector.is_some() {
            has_two |= *first.get_or_insert(part.component) != part.component;
        }
        if has_two && has_end {
            return true;
        }
    }
    false
}

/// Those of several objects that are needed to connect the ends, if all of them do.
fn together(partial: &[(Blocker, Joins)], ends: [ComponentId; 2]) -> Option<Vec<Blocker>> {
    let work = |set: &[&(Blocker, Joins)]| connects(set.iter().flat_map(|(_, joins)| joins), ends);
    let all = Vec::from_iter(partial);
    if !work(&all) {
        return None;
    }
    Some(only_needed(all, work).into_iter().map(|(blocker, _)| blocker.clone()).collect())
}

fn connects<'a>(joins: impl Iterator<Item = &'a [ComponentId; 2]>, ends: [ComponentId; 2]) -> bool {
    let mut numbers = FxHashMap::from_iter([(ends[0], 0), (ends[1], 1)]);
    let mut number = |component| {
        let next = numbers.len() as u32;
        *numbers.entry(component).or_insert(next)
    };
    let joins: Vec<_> = joins.map(|pair| pair.map(&mut number)).collect();
    let mut sets = DisjointSets::new(numbers.len().max(2));
    for [a, b] in joins {
        sets.join(a, b);
    }
    sets.root(0) == sets.root(1)
}

/// Which components meet once these nodes are gone. `None` if that cannot be tried.
fn joins_without(subject: &Subject, space: AgentSpace, nodes: &[&SourceNode]) -> Option<Joins> {
    let around = space.around(span_of(nodes));
    let (statics, obstacles): (Vec<_>, Vec<_>) =
        nodes.iter().copied().partition(|node| node.kind == NodeKind::Static);
    let (mut world, agent) = if statics.is_empty() {
        (space.world.clone(), space.agent)
    } else {
        (bake_without(subject, space, &statics, around)?, AgentId::default())
    };
    for node in obstacles {
        let id = world.map().obstacle(node.name)?;
        // A closed leaf is opened, as a player would, and so stands somewhere else.
        let is_closed = world.door_state(id) == Some(DoorState::Closed);
        let change = if is_closed { Change::Open(id) } else { Change::Remove(id) };
        world.apply([change]).ok()?;
    }
    let after = AgentSpace::new(&world, agent);
    // For each component of the changed world, the first old one that was found in it.
    let mut firsts = FxHashMap::default();
    let mut joins = Joins::new();
    // The pairs of a new and an old component that were found to overlap.
    let mut known = FxHashSet::default();
    for part in space.parts_in(around) {
        // Most parts lie where nothing new can be learnt, and then their boxes need no look-up.
        let blocks = space.spans(&part).fold(Span::EMPTY, Span::union).blocks();
        let mut there = after.parts_in(blocks.scaled(BLOCK_SHIFT));
        if there.all(|merged| known.contains(&(merged.component, part.component))) {
            continue;
        }
        for span in space.spans(&part) {
            let middle = Span::unit(span.centre().floor().as_ivec3());
            let Some(merged) = after.parts_in(middle).next() else { continue };
            known.insert((merged.component, part.component));
            let first = *firsts.entry(merged.component).or_insert(part.component);
            if first != part.component {
                joins.push([first, part.component]);
            }
        }
    }
    joins.sort_unstable();
    joins.dedup();
    Some(joins)
}

/// The voxels `around` some static nodes, baked without them for this agent alone.
fn bake_without(subject: &Subject, space: AgentSpace, nodes: &[&SourceNode], around: Span) -> Option<World> {
    let (scene, layout) = (subject.scene()?, space.layout);
    let crop = around.grown(2).intersection(layout.bounds);
    let near = crop.grown(space.influence.size().max_element());
    let is_near = |triangle: &&Triangle| bounding_voxels(&layout.triangle_to_voxels(triangle)).overlaps(near);
    let parts = scene
        .statics
        .iter()
        .zip(&subject.nodes)
        .filter(|(_, other)| other.span.overlaps(near) && !nodes.contains(other));
    let statics = parts.map(|(part, _)| Part {
        name: part.name.clone(),
        triangles: part.triangles.iter().filter(is_near).copied().collect(),
    });
    let obstacles = scene.obstacles.iter().zip(subject.nodes.iter().skip(scene.statics.len()));
    let obstacles =
        obstacles.filter(|(_, other)| other.span.overlaps(near)).map(|(obstacle, _)| obstacle.clone());
    let scene = Scene {
        statics: statics.collect(),
        nofloor: scene.nofloor.clone(),
        obstacles: obstacles.collect(),
        ..Scene::default()
    };
    let bounds = [crop.min, crop.max].map(|corner| (corner.as_dvec3() * layout.voxel_size).into());
    let mut options = BakeOptions::new().voxel_size(layout.voxel_size).bounds(bounds);
    options.agents.extend(subject.config.settings.bake.agents.get(space.agent.index()).cloned());
    states::alike(&bake(&Level::Scene(scene), &options, &Progress::hidden()).ok()?.map, space.world)
}
