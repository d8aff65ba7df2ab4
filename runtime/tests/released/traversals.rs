//! Traversals, leaps and traps. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn(&str, Point, Point) -> Traversal = Traversal::new;
const _: [fn(Traversal, &str) -> Traversal; 2] = [Traversal::name, Traversal::agent];
const _: fn(Traversal, bool) -> Traversal = Traversal::both_ways;
const _: fn(Traversal, f32) -> Traversal = Traversal::cost;

const _: [TraversalId; 3] = [TraversalId::DROP, TraversalId::CLIMB, TraversalId::JUMP];
const _: fn(TraversalId) -> u64 = TraversalId::to_bits;
const _: fn(u64) -> TraversalId = TraversalId::from_bits;

const _: [fn() -> Traversals; 2] = [Traversals::none, Traversals::all];
const _: fn(&Traversals) -> bool = Traversals::is_empty;

const _: fn(&Map) -> Vec<(TraversalId, Traversal)> = Map::traversals;
const _: fn(&Map, &str) -> Option<TraversalId> = Map::traversal;

const _: fn(&mut World, Traversal) -> Result<TraversalId, WorldError> = World::add_traversal;
const _: fn(&mut World, TraversalId) -> Result<(), WorldError> = World::remove_traversal;
const _: fn(&mut World, TraversalId, bool) -> Result<(), WorldError> = World::switch_traversal;
const _: fn(&World, TraversalId) -> Option<&Traversal> = World::traversal;
const _: fn(&World, TraversalId) -> Option<&str> = World::traversal_kind;
const _: fn(&World, TraversalId) -> bool = World::is_traversal_on;
const _: fn(&World, AgentId) -> Vec<Leap> = World::leaps;
const _: fn(&World, &PathRequest) -> Vec<Trap> = World::traps;
const _: WorldError = WorldError::InvalidTraversal;

/// A limit can rise.
const _: () = assert!(Traversal::MAX_COST >= 1e9_f32);

fn iterators<'a>(world: &'a World, names: impl IntoIterator<Item = impl AsRef<str>>) {
    fn counted<T>(_: impl ExactSizeIterator<Item = T> + Send + Sync) {}
    counted::<(TraversalId, &'a Traversal)>(World::traversals(world));
    is::<Traversals>(Traversals::only(names));
}

fn answers(walker: Walker, leap: Leap, trap: Trap, waypoint: Waypoint, error: WorldError) {
    is::<[f32; 3]>([walker.drop, walker.climb, walker.jump]);
    is::<(TraversalId, Point, Point)>((leap.id, leap.from, leap.to));
    is::<(TraversalId, Point, Point)>((trap.entry, trap.from, trap.to));
    is::<Option<TraversalId>>(waypoint.traversal);
    match error {
        WorldError::UnknownAgent { name, .. } => is::<String>(name),
        WorldError::StaleTraversal { id, .. } => is::<TraversalId>(id),
        _ => {}
    }
}

#[test]
fn the_defaults_hold() {
    let Traversal { name, kind, from, to, both_ways, cost, agents, .. } =
        Traversal::new("lift", [1.0; 3], [2.0; 3]);
    assert_eq!([name, kind], [String::from("lift"), String::from("lift")]);
    assert_eq!((from, to, both_ways), ([1_f32; 3], [2_f32; 3], false));
    assert_eq!((cost, agents), (None::<f32>, Vec::<String>::new()));
    assert_eq!(Traversals::default(), Traversals::none());
}
