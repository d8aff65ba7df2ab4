//! An agent's regions: the parts of its free space that it cannot leave without opening a door.

use std::collections::{BTreeMap, BTreeSet};

use navbake_runtime::{ComponentId, FreePart};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::survey::AgentSpace;
use crate::view::voxels::Point;

/// A point counts for the region that comes within this many metres of it.
const POINT_RANGE: f32 = 2.0;

#[derive(Debug, Clone)]
pub struct Region {
    /// Equal for regions that open doors would join.
    pub group: u32,
    /// In cubic metres.
    pub volume: f32,
    /// A point well inside it.
    pub inside: Point,
    /// The sector of that point. `None` in a pocket.
    pub sector: Option<usize>,
}

/// A traversal from one region to another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bridge {
    pub regions: [usize; 2],
    /// As words for a sentence: "Ladder", or "a drop".
    pub name: String,
}

pub struct Regions {
    /// The largest first.
    pub all: Vec<Region>,
    /// For each sector, the region that has most of it. A doorway's own volume belongs to one side, so
    /// reaching some of a sector is not yet reaching it.
    pub owners: Vec<Option<usize>>,
    indices: FxHashMap<ComponentId, usize>,
}

/// What is known of a component so far. Parts go by their place in the list of all parts.
#[derive(Default)]
struct Tally {
    voxels: u64,
    first_part: usize,
    largest_part: usize,
    has_sector: bool,
}

impl Regions {
    /// A component that lies wholly in pockets is left out, unless one of the `kept` points is in it.
    pub fn new(space: &AgentSpace, kept: &[Point]) -> Self {
        let parts = space.measured_parts();
        let kept: Vec<_> = kept.iter().filter_map(|&point| space.component_at(point)).collect();
        let mut ranked: Vec<_> = tallies(&parts).into_iter().collect();
        ranked.retain(|(id, tally)| tally.has_sector || kept.contains(id));
        ranked.sort_unstable_by_key(|(_, tally)| std::cmp::Reverse((tally.voxels, tally.first_part)));

        let mut groups = FxHashMap::default();
        for (number, (part, _)) in (0..).zip(&parts) {
            groups.entry(part.component_through_doors).or_insert(number);
        }
        let volume_of = |voxels: u64| (voxels as f64 * space.layout.voxel_volume()) as f32;
        let all = ranked.iter().map(|(_, tally)| {
            let (largest, _) = &parts[tally.largest_part];
            Region {
                group: groups[&largest.component_through_doors],
                volume: volume_of(tally.voxels),
                inside: space.point_in(largest).unwrap_or_default(),
                sector: largest.sector.map(|sector| sector.index()),
            }
        });
        let indices = ranked.iter().map(|&(id, _)| id).zip(0..).collect();
        Self { all: all.collect(), owners: owners(space, &parts, &indices), indices }
    }

    pub fn index_of(&self, component: ComponentId) -> Option<usize> {
        self.indices.get(&component).copied()
    }

    /// The region in which a path from this point would begin.
    pub fn near(&self, space: &AgentSpace, point: Point) -> Option<usize> {
        self.index_of(space.component_at(settled(space, point)?)?)
    }

    /// The traversals that the agent could take between regions, each way once.
    pub fn bridges(&self, space: &AgentSpace) -> BTreeSet<Bridge> {
        let world = space.world;
        let agent = world.map().agents().find(|agent| agent.id == space.agent).map(|agent| agent.name);
        let mut ways = Vec::new();
        for (id, found) in world.traversals() {
            let is_allowed =
                found.agents.is_empty() || found.agents.iter().any(|name| Some(&**name) == agent);
            if is_allowed && world.is_traversal_on(id) {
                ways.push((found.name.clone(), [found.from, found.to]));
                ways.extend(found.both_ways.then(|| (found.name.clone(), [found.to, found.from])));
            }
        }
        for leap in world.leaps(space.agent) {
            let kind = world.traversal_kind(leap.id).unwrap_or_default();
            ways.push((format!("a {kind}"), [leap.from, leap.to]));
        }
        let bridges = ways.into_par_iter().filter_map(|(name, [from, to])| {
            let regions = [self.near(space, from)?, self.near(space, to)?];
            (regions[0] != regions[1]).then_some(Bridge { regions, name })
        });
        bridges.collect()
    }
}

/// Where the agent fits near a point.
pub fn settled(space: &AgentSpace, point: Point) -> Option<Point> {
    space.world.nearest_free(space.agent, point, POINT_RANGE)
}

fn tallies(parts: &[(FreePart, u64)]) -> FxHashMap<ComponentId, Tally> {
    let mut tallies = FxHashMap::default();
    for (index, (part, voxels)) in parts.iter().enumerate() {
        let new = Tally { first_part: index, largest_part: index, ..Tally::default() };
        let tally = tallies.entry(part.component).or_insert(new);
        tally.voxels += voxels;
        if *voxels >= parts[tally.largest_part].1 {
            tally.largest_part = index;
        }
        tally.has_sector |= part.sector.is_some();
    }
    tallies
}

fn owners(
    space: &AgentSpace,
    parts: &[(FreePart, u64)],
    indices: &FxHashMap<ComponentId, usize>,
) -> Vec<Option<usize>> {
    let mut shares = vec![BTreeMap::<usize, u64>::new(); space.world.map().sectors().len()];
    for (part, voxels) in parts {
        if let Some(shares) = part.sector.and_then(|sector| shares.get_mut(sector.index()))
            && let Some(&region) = indices.get(&part.component)
        {
            *shares.entry(region).or_default() += voxels;
        }
    }
    let greatest = |shares: BTreeMap<usize, u64>| shares.into_iter().max_by_key(|&(_, voxels)| voxels);
    shares.into_iter().map(|shares| greatest(shares).map(|(region, _)| region)).collect()
}
