//! Places that an agent can get into and never leave.
//!
//! Islands and the traversals between them make a small directed graph. A trap is one of its strongly connected
//! parts that the start leads to, and that leads neither back nor to a goal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Direction, Hop, PathRequest, Placer};
use crate::map::TraversalId;
use crate::world::World;

/// A place with no way back, and a traversal that leads into it. See [`World::traps`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Trap {
    /// The traversal, which may be a found one such as [`TraversalId::DROP`].
    pub entry: TraversalId,
    /// Where it starts, in metres.
    pub from: [f32; 3],
    /// Where it ends: a free point in the trap.
    pub to: [f32; 3],
}

/// For each island, those that one traversal leads to.
type Edges = FxHashMap<u32, Vec<u32>>;

impl World {
    /// The places that a request's agent can get into from its start, and from which it gets neither back nor to
    /// a goal. The request's doors, forbidden areas and traversals count. For no goal, give the start as that.
    ///
    /// Each is listed once, with one of the ways in. One that lies beyond another is listed too. Empty if the start
    /// is blocked. It takes no search.
    pub fn traps(&self, request: &PathRequest) -> Vec<Trap> {
        let mut placer = Placer::default();
        let (Some(geometry), Ok(ends)) = (self.geometry(request.agent), placer.ends(self, request)) else {
            return Vec::new();
        };
        let space = &geometry.filtered(request.filter());
        placer.spread(self, space, &ends.start);
        let Placer { connectivity, goals, .. } = &mut placer;
        let mut hops: Vec<Hop> = connectivity.bridges_taken().copied().collect();
        hops.sort_by_key(|hop| {
            (hop.id, [hop.from.position, hop.to.position].map(|end| end.map(f32::to_bits)))
        });

        let homes = goals.iter().map(|goal| &goal.spot).chain([&ends.start]);
        let homes: Vec<u32> = homes.filter_map(|spot| connectivity.of_spot(space, spot)).collect();
        connectivity.spread(homes, Direction::Backwards);
        hops.retain(|hop| !connectivity.reaches_spot(space, &hop.to));

        let islands_of =
            |hop: &Hop| [&hop.from, &hop.to].map(|end| connectivity.of_spot(space, end).unwrap_or_default());
        let parts = strong_parts(&Vec::from_iter(hops.iter().map(islands_of)));
        let mut listed = FxHashSet::default();
        hops.retain(|hop| {
            let [outside, inside] = islands_of(hop).map(|island| parts.get(&island));
            outside != inside && listed.insert(inside)
        });
        hops.iter().map(|hop| Trap { entry: hop.id, from: hop.from.position, to: hop.to.position }).collect()
    }
}

/// Gives the islands that all reach each other one number. This is Kosaraju's algorithm.
fn strong_parts(bridges: &[[u32; 2]]) -> FxHashMap<u32, u32> {
    let (mut forwards, mut backwards) = (Edges::default(), Edges::default());
    for &[from, to] in bridges {
        forwards.entry(from).or_default().push(to);
        backwards.entry(to).or_default().push(from);
    }
    let mut parts = FxHashMap::default();
    for first in in_order_of_finishing(bridges, forwards).into_iter().rev() {
        let mut stack = vec![first];
        while let Some(island) = stack.pop() {
            parts.entry(island).or_insert(first);
            stack.extend(backwards.remove(&island).unwrap_or_default());
        }
    }
    parts
}

/// The islands, in the order in which a depth-first search is done with them.
fn in_order_of_finishing(bridges: &[[u32; 2]], mut edges: Edges) -> Vec<u32> {
    let (mut seen, mut stack, mut order) = (FxHashSet::default(), Vec::new(), Vec::new());
    for &[root, _] in bridges {
        if seen.insert(root) {
            stack.push(root);
        }
        while let Some(&island) = stack.last() {
            match edges.get_mut(&island).and_then(Vec::pop) {
                Some(next) if seen.insert(next) => stack.push(next),
                Some(_) => {}
                None => order.extend(stack.pop()),
            }
        }
    }
    order
}
