//! Traversals
//!
//! A traversal is a way between two points that the game animates. Only an agent whose filter allows it takes it.

use std::ffi::c_char;

use navbake_runtime::{Traversal, TraversalId};

use crate::axes::Frame;
use crate::boundary::{InfoOut, List, Out, growing, init, items, options, read, text};
use crate::ids::{NbAgent, NbTraversal, NbWorld};
use crate::objects::WorldObject;
use crate::results::{Failure, NbResult, Outcome, call, found};
use crate::values::{NB_AUTO, NbBool, NbHeader, NbVec3};

/// A traversal to add.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbTraversalOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// Its start, which is snapped for each agent.
    pub from: NbVec3,
    /// Its end.
    pub to: NbVec3,
    /// Taking it costs as much as going this far. By default NB_AUTO: the distance between its ends.
    pub cost: f32,
    /// Whether it also leads from its end to its start. By default false.
    pub both_ways: NbBool,
    /// The length of `agents`. By default 0: every agent may use it.
    pub agent_count: i32,
    /// The names of the agents that may use it.
    pub agents: *const *const c_char,
    /// Such as "ladder". A filter can allow all of one kind.
    pub kind: *const c_char,
    /// A filter can allow it by this too. By default null: the same as its kind.
    pub name: *const c_char,
}

options!(NbTraversalOptions, name);

impl Default for NbTraversalOptions {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            from: NbVec3::default(),
            to: NbVec3::default(),
            cost: NB_AUTO,
            both_ways: 0,
            agent_count: 0,
            agents: std::ptr::null(),
            kind: std::ptr::null(),
            name: std::ptr::null(),
        }
    }
}

pub(super) unsafe fn traversal_in(frame: Frame, options: *const NbTraversalOptions) -> Outcome<Traversal> {
    let options = read(options, "options")?;
    let mut traversal =
        Traversal::new(text(options.kind, "kind")?, frame.point_in(options.from), frame.point_in(options.to));
    if !options.name.is_null() {
        traversal.name = text(options.name, "name")?.to_owned();
    }
    traversal.cost = frame.optional_in(options.cost, "cost")?;
    traversal.both_ways = options.both_ways != 0;
    for &agent in items(options.agents, options.agent_count, "agents")? {
        traversal.agents.push(text(agent, "agents")?.to_owned());
    }
    Ok(traversal)
}

/// A traversal as it is now.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbTraversalInfo {
    /// What paths and changes call it.
    pub id: NbTraversal,
    /// Its name.
    pub name: *const c_char,
    /// What to animate. navbake's own are "drop", "climb" and "jump".
    pub kind: *const c_char,
    /// Its start.
    pub from: NbVec3,
    /// Its end.
    pub to: NbVec3,
    /// As it was given, or NB_AUTO.
    pub cost: f32,
    /// Whether it also leads from its end to its start.
    pub both_ways: NbBool,
    /// Whether it is switched on.
    pub is_on: NbBool,
}

growing!(NbTraversalInfo, is_on);

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_traversal_options_init(options: *mut NbTraversalOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Adds a traversal, switched on.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_add_traversal(
    world: NbWorld,
    options: *const NbTraversalOptions,
    traversal: *mut NbTraversal,
) -> NbResult {
    call(|| {
        let traversal = Out::new(traversal, "traversal")?;
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        traversal.put(scope.traversal_out(world.add_traversal(traversal_in(scope.frame, options)?)?))
    })
}

/// Removes a tagged or added traversal.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_remove_traversal(world: NbWorld, traversal: NbTraversal) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.remove_traversal(scope.traversal_in(traversal)?)?)
    })
}

/// Switches a tagged or added traversal on or off.
///
/// Threads: needs `world` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_world_switch_traversal(
    world: NbWorld,
    traversal: NbTraversal,
    is_on: NbBool,
) -> NbResult {
    call(|| {
        let WorldObject { world, scope, .. } = &mut *world.alone()?;
        Ok(world.switch_traversal(scope.traversal_in(traversal)?, is_on != 0)?)
    })
}

/// Lists the tagged and the added traversals.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_traversals(
    world: NbWorld,
    traversals: *mut NbTraversalInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let traversals = List::of_infos(traversals, size, capacity, count, "traversals")?;
        let world = world.shared()?;
        traversals.fill(world.world.traversals().map(|(id, traversal)| describe(&world, id, traversal)))
    })
}

/// Lists the drops, climbs and jumps that a walker has now.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_leaps(
    world: NbWorld,
    agent: NbAgent,
    leaps: *mut NbTraversalInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let leaps = List::of_infos(leaps, size, capacity, count, "leaps")?;
        let world = world.shared()?;
        leaps.fill(world.world.leaps(world.map.agent_in(agent)?).into_iter().map(|leap| {
            let kind = world.world.traversal_kind(leap.id).unwrap_or_default();
            describe(&world, leap.id, &Traversal::new(kind, leap.from, leap.to))
        }))
    })
}

/// Finds a tagged traversal by its name.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_find_traversal(
    world: NbWorld,
    name: *const c_char,
    traversal: *mut NbTraversal,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let traversal = Out::new(traversal, "traversal")?;
        let world = world.shared()?;
        traversal.put(world.scope.traversal_out(found(world.map.map.traversal(name), "traversal", name)?))
    })
}

/// Describes any traversal. Since all the leaps of a kind share one id, the ends of that are all zeros.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_traversal_info(
    world: NbWorld,
    traversal: NbTraversal,
    info: *mut NbTraversalInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let world = world.shared()?;
        let id = world.scope.traversal_in(traversal)?;
        info.put(match (world.world.traversal(id), world.world.traversal_kind(id)) {
            (Some(traversal), _) => describe(&world, id, traversal),
            (None, Some(kind)) => describe(&world, id, &Traversal::new(kind, [0.0; 3], [0.0; 3])),
            (None, None) => {
                return Err(Failure::new(NbResult::StaleId, "the traversal was removed, or never added"));
            }
        })
    })
}

fn describe(world: &WorldObject, id: TraversalId, traversal: &Traversal) -> NbTraversalInfo {
    let frame = world.frame();
    NbTraversalInfo {
        id: world.scope.traversal_out(id),
        name: world.names.get(&traversal.name),
        kind: world.names.get(&traversal.kind),
        from: frame.point_out(traversal.from),
        to: frame.point_out(traversal.to),
        cost: traversal.cost.map_or(NB_AUTO, |cost| frame.length_out(cost)),
        both_ways: traversal.both_ways.into(),
        is_on: world.world.is_traversal_on(id).into(),
    }
}
