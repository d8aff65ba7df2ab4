//! Which pieces one query's agent gets between.
//!
//! A world keeps components for the doors as they stand, and for an agent that opens them all. Here they are
//! joined into *islands*: across the doors that the agent lists, and through the areas that it does not forbid.
//! Traversals lead from island to island, perhaps one way only, so what the agent reaches is found by a walk over
//! that small graph. Nothing here floods the free space.

use std::sync::Arc;

use navbake_core::cells::PieceId;
use navbake_core::sets::SparseSets;
use navbake_formats::records::NONE;
use rustc_hash::FxHashSet;

use super::zones::{Zones, is_in_area};
use super::{Hop, Spot};
use crate::map::Cluster;
use crate::space::{Clusters, Components, Filter, ObstacleState, OpenPiece, OpenSpace, Opens};
use crate::world::World;

/// Listed doors are looked at one by one, unless there are more than this many to a region that has doors. A walk
/// over all the clusters of those regions is then quicker.
const DOORS_PER_REGION: usize = 2;
/// This many clusters take about as long as one door.
const CLUSTERS_PER_DOOR: u32 = 16;

/// Which way traversals are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// To where the agent gets from the seeds.
    Forwards,
    /// To where it gets to the seeds from.
    Backwards,
}

/// Reusable from query to query.
#[derive(Default)]
pub struct Connectivity {
    components: Option<Arc<Components>>,
    zones: Option<Arc<Zones>>,
    /// The components and zones that make one island.
    joined: SparseSets,
    seen: FxHashSet<PieceId>,
    stack: Vec<PieceId>,
    clusters: Clusters,
    /// Of the baked obstacles, were the listed doors out of the way.
    states: Vec<ObstacleState>,
    /// The traversals that join two islands, each with those.
    bridges: Vec<([u32; 2], Hop)>,
    /// The islands that [`Self::spread`] came to, as a set and in that order.
    reached: FxHashSet<u32>,
    queue: Vec<u32>,
}

impl Connectivity {
    /// Whether two spots are in one component, which settles most queries at once. If not, they may be connected
    /// all the same.
    #[inline]
    pub fn share_a_component(world: &World, space: &OpenSpace, spots: [&Spot; 2]) -> bool {
        let components = world.components(space, matches!(space.filter.opens, Opens::All));
        let component = |spot: &Spot| {
            space.open_piece(spot.piece).filter(|piece| !is_in_area(piece)).map(|piece| components.of(&piece))
        };
        if component(spots[0]).is_some_and(|first| Some(first) == component(spots[1])) {
            return true;
        }
        // Costs alone cut nothing off, and the plain free space has no zones to join.
        if !space.is_painted() || space.filter.forbids_any_area() {
            return false;
        }
        let plain = &space.filtered(Filter::default());
        let components = world.components(plain, false);
        let component = |spot: &Spot| plain.piece_at(spot.point).map(|piece| components.of(&piece));
        component(spots[0]).is_some_and(|first| Some(first) == component(spots[1]))
    }

    /// Finds the islands of a view of `world`, and the traversals between them. Returns how many doors, borders and
    /// traversals that took looking at.
    pub fn begin(&mut self, world: &World, space: &OpenSpace) -> u32 {
        let opens_all = matches!(space.filter.opens, Opens::All);
        let closed = &space.filtered(space.filter.opening_nothing());
        self.components = Some(world.components(space, opens_all).clone());
        self.zones = space.is_painted().then(|| world.zones(space));
        self.joined.clear();
        self.bridges.clear();
        self.reached.clear();
        let mut work =
            self.join_zones(if opens_all { space } else { closed }) + self.join_doors(closed, space);
        let Some(allowed) = space.filter.may_use else { return work };
        let (named, leaps) =
            (world.named_hops(space), allowed.allows_leaps().then(|| world.crossing_leaps(space)));
        for hop in named.allowed(space).chain(leaps.iter().flat_map(|leaps| leaps.allowed(space))) {
            work += 1;
            if let [Some(from), Some(to)] = [&hop.from, &hop.to].map(|end| self.of_spot(space, end))
                && from != to
            {
                self.bridges.push(([from, to], *hop));
            }
        }
        work
    }

    /// Lets go of the world's components, which it would otherwise have to copy to change.
    pub fn release(&mut self) {
        self.components = None;
        self.zones = None;
    }

    /// The island of a piece. The agent gets between the pieces of one, both ways.
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        let zone = self.zones.as_ref().and_then(|zones| zones.number(piece.id));
        self.joined.root(zone.unwrap_or_else(|| self.components.as_ref().map_or(0, |own| own.of(piece))))
    }

    pub fn of_spot(&self, space: &OpenSpace, spot: &Spot) -> Option<u32> {
        space.open_piece(spot.piece).map(|piece| self.of(&piece))
    }

    /// Settles what [`Self::reaches`] answers: the islands `seeds`, and those that traversals join them to.
    pub fn spread(&mut self, seeds: impl IntoIterator<Item = u32>, direction: Direction) {
        let near = usize::from(direction == Direction::Backwards);
        self.bridges.sort_unstable_by_key(|(islands, _)| islands[near]);
        self.reached.clear();
        self.queue.clear();
        self.queue.extend(seeds.into_iter().filter(|&seed| self.reached.insert(seed)));
        while let Some(island) = self.queue.pop() {
            let first = self.bridges.partition_point(|(islands, _)| islands[near] < island);
            for (islands, _) in
                self.bridges[first..].iter().take_while(|(islands, _)| islands[near] == island)
            {
                if self.reached.insert(islands[1 - near]) {
                    self.queue.push(islands[1 - near]);
                }
            }
        }
    }

    /// Spreads from one spot.
    pub fn spread_from(&mut self, space: &OpenSpace, spot: &Spot, direction: Direction) {
        self.spread(self.of_spot(space, spot), direction);
    }

    pub fn reaches(&self, piece: &OpenPiece) -> bool {
        self.reached.contains(&self.of(piece))
    }

    pub fn reaches_spot(&self, space: &OpenSpace, spot: &Spot) -> bool {
        space.open_piece(spot.piece).is_some_and(|piece| self.reaches(&piece))
    }

    /// The traversals that lead from a reached island to another island, in no fixed order.
    pub fn bridges_taken(&self) -> impl Iterator<Item = &Hop> {
        self.bridges.iter().filter(|([from, _], _)| self.reached.contains(from)).map(|(_, hop)| hop)
    }

    /// `space` opens the doors that the components do.
    fn join_zones(&mut self, space: &OpenSpace) -> u32 {
        let Some(zones) = self.zones.clone() else { return 0 };
        for border in &zones.borders {
            if let [Some(a), Some(b)] = border.map(|piece| space.open_piece(piece)) {
                self.joined.join(self.of(&a), self.of(&b));
            }
        }
        zones.borders.len() as u32
    }

    /// Joins what lies on the sides of each door that `open` lists, and returns how many it lists.
    ///
    /// `closed` has the doors as they stand.
    fn join_doors(&mut self, closed: &OpenSpace, open: &OpenSpace) -> u32 {
        let Opens::Only(doors) = open.filter.opens else { return 0 };
        if doors.len() > DOORS_PER_REGION * open.map.regions_with_doors().len() {
            // Looking each door up in a long list would take longer than the whole walk.
            let mut states = std::mem::take(&mut self.states);
            closed.obstacles.states_without(doors, &mut states);
            let mut opened = *closed;
            opened.geometry.obstacles.states = &states;
            let clusters = self.join_clusters(closed, &opened);
            self.states = states;
            return clusters.div_ceil(CLUSTERS_PER_DOOR);
        }
        let mut count = 0;
        self.seen.clear();
        for (index, _) in doors.iter().filter_map(|&door| closed.map.obstacle_record(door)) {
            count += 1;
            closed.for_each_piece_of_door(index, |cell, piece| {
                let is_freed = open.is_open(&cell, piece) && !closed.is_open(&cell, piece);
                if is_freed && self.seen.insert(cell.piece_id(piece)) {
                    self.join_around(closed, open, cell.piece_id(piece));
                }
            });
        }
        count
    }

    /// Floods the regions that have doors, and joins all the components that each fill comes to. Returns how many
    /// clusters those regions have.
    fn join_clusters(&mut self, closed: &OpenSpace, open: &OpenSpace) -> u32 {
        let mut clusters = std::mem::take(&mut self.clusters);
        for &(region, _) in open.map.regions_with_doors() {
            clusters.enter(open, region);
        }
        // No door leads on from a cluster of another region, so its component stands for all beyond it.
        let count = clusters.marks.len() as u32;
        self.joined.reserve(count as usize);
        self.queue.clear();
        for seed in 0..count {
            if clusters.marks[seed as usize] != NONE {
                continue;
            }
            clusters.marks[seed as usize] = seed;
            self.queue.push(seed);
            let mut island = None;
            while let Some(number) = self.queue.pop() {
                if let Some(own) =
                    clusters.open_cluster(closed, number).map(|cluster| self.of_cluster(cluster))
                {
                    island = Some(island.map_or(own, |island| self.joined.join(island, own)));
                }
                if number < count {
                    clusters.for_each_neighbour(
                        open,
                        number,
                        #[inline(always)]
                        |next| {
                            if *next.mark != seed && next.is_open(open) {
                                *next.mark = seed;
                                self.queue.push(next.number);
                            }
                        },
                    );
                }
            }
        }
        clusters.clear();
        self.clusters = clusters;
        count
    }

    /// The zone or the component of a cluster's root.
    fn of_cluster(&self, cluster: &Cluster) -> u32 {
        let zone = self.zones.as_ref().and_then(|zones| zones.number(cluster.root));
        zone.unwrap_or_else(|| self.components.as_ref().map_or(0, |own| own.of_cluster(cluster)))
    }

    /// Floods the pieces that only open doors free, and joins all the components that they touch.
    fn join_around(&mut self, closed: &OpenSpace, open: &OpenSpace, seed: PieceId) {
        let mut first = None;
        self.stack.push(seed);
        while let Some(piece) = self.stack.pop().and_then(|id| open.open_piece(id)) {
            for (_, next) in open.neighbours(&piece) {
                if closed.is_open(&next.cell, next.id.index) {
                    let component = self.of(&next);
                    self.joined.join(*first.get_or_insert(component), component);
                } else if self.seen.insert(next.id) {
                    self.stack.push(next.id);
                }
            }
        }
    }
}
